package verify

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/writ/writ/verify/format"
)

// A SignedCheckpoint is a package's second line.
type SignedCheckpoint struct {
	format.Checkpoint
	Signature []byte
}

// SignedBy reports whether the signature is this key's.
func (c SignedCheckpoint) SignedBy(key format.InstanceKey) bool {
	return key.Signed(format.CheckpointLabel, c.Checkpoint, c.Signature)
}

// File returns the checkpoint as a file, which is also how a package starts.
func (c SignedCheckpoint) File() []byte {
	return []byte(format.VersionLine + "\n" + string(format.Line(format.CheckpointTag, c.Checkpoint, c.Signature)) + "\n")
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
	for n := 0; n < checkpointLine && scanner.Scan(); n++ {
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
	return &v.checkpoint, nil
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
