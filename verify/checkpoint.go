package verify

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/writ/writ/verify/format"
)

// A SignedCheckpoint is a package's second line.
type SignedCheckpoint struct {
	format.Checkpoint
	Signature []byte
	Witness   *SignedWitness `json:",omitzero"` // a checkpoint file may have one, and a package never does
}

// A SignedWitness is the third line of a checkpoint file that a hub has countersigned.
type SignedWitness struct {
	format.Witness
	Signature []byte
}

// SignedBy reports whether the signature is this key's.
func (c SignedCheckpoint) SignedBy(key format.InstanceKey) bool {
	return key.Signed(format.CheckpointLabel, c.Checkpoint, c.Signature)
}

// File returns the checkpoint as a file, which without a witness is also how a package starts.
func (c SignedCheckpoint) File() []byte {
	file := fmt.Appendf(nil, "%s\n%s\n", format.VersionLine, format.Line(format.CheckpointTag, c.Checkpoint, c.Signature))
	if w := c.Witness; w != nil {
		file = fmt.Appendf(file, "%s\n", format.Line(format.WitnessTag, w.Witness, w.Signature))
	}
	return file
}

func (v *verifier) readCheckpoint() error {
	line, err := v.lines.next()
	switch {
	case err != nil:
		return err
	case !line.First().Is(format.VersionTag):
		return format.NotAPackage
	case string(line) != format.VersionLine:
		return format.UnknownVersion
	}
	if line, err = v.lines.next(); err != nil {
		return err
	}
	if format.DecodeLine(line, format.CheckpointTag, &v.checkpoint.Checkpoint, &v.checkpoint.Signature) != nil {
		return format.MalformedLine
	}
	return nil
}

// ReadCheckpoint reads the checkpoint of a checkpoint file or a package, as a
// person may have saved it. It checks no signature.
func ReadCheckpoint(r io.Reader) (*SignedCheckpoint, error) {
	var start []byte
	scanner := bufio.NewScanner(r)
	scanner.Buffer(nil, format.MaxLine)
	n := 0
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if n == checkpointLine && !bytes.HasPrefix(data, witnessStart) && (atEOF || len(data) >= len(witnessStart)) {
			return 0, nil, bufio.ErrFinalToken // however long that line is
		}
		return bufio.ScanLines(data, atEOF)
	})
	for ; n <= checkpointLine && scanner.Scan(); n++ {
		start = append(append(start, scanner.Bytes()...), '\n')
	}
	if err := scanner.Err(); err != nil {
		return nil, err
	}
	v := verifier{lines: newLines(bytes.NewReader(bytes.TrimPrefix(start, []byte(format.ByteOrderMark))))}
	switch err := v.readCheckpoint(); {
	case errors.Is(err, format.ConvertedText):
		return nil, errors.New("it was converted as text: save it as UTF-8")
	case errors.Is(err, format.UnknownVersion):
		return nil, errors.New("it has a version that this verifier does not know")
	case err != nil:
		return nil, errors.New("it does not start as a checkpoint file or a package does")
	}
	if n > checkpointLine {
		w := new(SignedWitness)
		if line, err := v.lines.next(); err != nil || format.DecodeLine(line, format.WitnessTag, &w.Witness, &w.Signature) != nil {
			return nil, errors.New("its third line is not a whole witness: get the file from the hub again")
		}
		v.checkpoint.Witness = w
	}
	return &v.checkpoint, nil
}

var witnessStart = []byte(`["` + format.WitnessTag + `",`)

func (v *verifier) checkWitness() error {
	if v.Earlier == nil || v.Earlier.Witness == nil {
		return nil
	}
	if w := v.Earlier.Witness; w.Checkpoint != v.Earlier.ID() || !v.replay.Joined.Signed(format.WitnessLabel, w.Witness, w.Signature) {
		return atLine(0, format.BadWitness)
	}
	return nil
}

func (v *verifier) checkHistory() error {
	for _, c := range v.commissions.all {
		if err := v.tree.reaches(c.head, format.HistoryRewritten); err != nil {
			return atLine(c.line, err)
		}
	}
	return atLine(0, v.checkEarlier())
}

func (v *verifier) checkEarlier() error {
	switch earlier := v.Earlier; {
	case earlier == nil:
		return nil
	case earlier.Ledger != v.checkpoint.Ledger:
		return format.OtherLedger
	case earlier.Size > v.checkpoint.Size:
		return format.RolledBack
	case v.commissions.earlierKey == nil:
		return format.Forked
	case !earlier.SignedBy(v.commissions.earlierKey):
		return format.BadEarlierCheckpoint
	}
	return v.tree.reaches(v.Earlier.Head, format.Forked)
}
