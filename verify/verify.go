// Package verify tells whether a package of Writ's evidence supports its claim.
// It follows docs/format.md, and imports nothing of Writ's from outside this folder.
package verify

import (
	"crypto/sha3"
	"errors"
	"io"
	"time"

	"github.com/writ/writ/verify/canonical"
	"github.com/writ/writ/verify/format"
	"github.com/writ/writ/verify/replay"
)

// Options are what the verifier's user brings. Only the first two are needed.
type Options struct {
	Anchor *format.Anchor
	At     time.Time // the time to judge by

	MaxAge  time.Duration
	Earlier *SignedCheckpoint
	Tenant  format.Name
	Custody []format.Custody
	Code    format.Hash
	Scope   string
}

// Package verifies or refuses a package. The error is for one that could not be read.
func Package(r io.Reader, options Options) (Report, error) {
	v := &verifier{Options: options, lines: newLines(r)}
	return v.conclude(v.run(v.checkClaim, v.lines.end))
}

// Derive makes every check on a package that does not have its claim yet, and
// returns the claim that the evidence supports, if the report verifies.
func Derive(r io.Reader, options Options) (format.Claim, Report, error) {
	v := &verifier{Options: options, lines: newLines(r), unclaimed: true}
	report, err := v.conclude(v.run())
	if !report.Verified {
		return format.Claim{}, report, err
	}
	return v.derivedClaim(), report, err
}

type verifier struct {
	Options
	lines     *lines
	unclaimed bool

	checkpoint  SignedCheckpoint
	commissions commissions
	scope       string
	selection   *sha3.SHA3

	tree    *tree
	records uint64
	replay  *replay.Replay
	refused error // by replay, which counts only once the records are known to be the signed ones
	claim   canonical.Value
}

// run makes the checks in the specification's order.
func (v *verifier) run(more ...func() error) error {
	for _, check := range append([]func() error{
		v.readCheckpoint, v.readCommissions, v.checkCheckpoint, v.checkRequirements, v.readRecords, v.checkHistory, v.endReplay, v.checkWitness,
	}, more...) {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

// A misplaced refusal is about another line than the one just read.
type misplaced struct {
	error
	line uint64
}

func (m misplaced) Unwrap() error { return m.error }

func atLine(line uint64, err error) error {
	if err == nil {
		return nil
	}
	return misplaced{err, line}
}

func (v *verifier) conclude(err error) (Report, error) {
	if err == nil {
		return v.verified(), nil
	}
	result, refused := errors.AsType[format.Result](err)
	if !refused {
		return Report{}, err
	}
	line := v.lines.number
	if m, ok := errors.AsType[misplaced](err); ok {
		line = m.line
	}
	return v.refusal(result, line), nil
}

func (v *verifier) derivedClaim() format.Claim {
	return format.Claim{Checkpoint: v.checkpoint.ID(), Records: v.records, Selection: format.HashOf(v.selection.Sum(nil)), Zeros: v.replay.Zeros}
}

func (v *verifier) checkClaim() error {
	var claim format.Claim
	var signature []byte
	switch derived := v.derivedClaim(); {
	case format.DecodeLine(v.claim, format.ClaimTag, &claim, &signature) != nil:
		return format.MalformedLine
	case !v.commissions.last.Key.Signed(format.ClaimLabel, claim, signature) && !v.replay.Joined.Signed(format.ClaimLabel, claim, signature):
		return format.BadClaimSignature
	case claim.Checkpoint != derived.Checkpoint || claim.Selection != derived.Selection:
		return format.ForeignClaim
	case claim != derived:
		return format.FalseClaim
	}
	return nil
}
