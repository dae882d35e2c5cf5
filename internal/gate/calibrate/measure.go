// Package calibrate measures a reviewing seat blind, on model-labelled pairs of clean and violating changes.
package calibrate

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"

	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/internal/gate/packet"
	"github.com/writ/writ/internal/host/model"
	"github.com/writ/writ/internal/host/terminal"
)

// patience is how many requests may fail before any has been answered.
const patience = 3

// ErrUnreachable is the error for a seat that answered none of the first requests.
var ErrUnreachable = errors.New("the seat gave no answer")

// Measure puts each case to a seat once, one at a time and in random order, as
// the gate would. If progress is not nil, it is called after each.
func Measure(ctx context.Context, ask model.Asker, progress func(done, total int)) (Report, error) {
	pairs, err := loadPairs()
	if err != nil {
		return Report{}, err
	}
	report := Report{Labels: Labels}
	for _, p := range pairs {
		report.Cases = append(report.Cases, Case{Pair: p.name, Kind: p.kind}, Case{Pair: p.name, Kind: p.kind, Violating: true, Breach: p.why})
	}
	reached := false
	for done, i := range mathrand.Perm(len(report.Cases)) {
		c := &report.Cases[i]
		// A random subject, so that no digest can be looked up or remembered.
		p, err := pairs[i/2].packet(c.Violating, rand.Text())
		if err != nil {
			return Report{}, err
		}
		reply, err := ask(ctx, p.Prompt())
		report.InputTokens += reply.InputTokens
		report.OutputTokens += reply.OutputTokens
		switch {
		case ctx.Err() != nil:
			return Report{}, ctx.Err()
		case err == nil:
			reached = true
			c.grade(p, reply.Text)
		case !reached && done+1 == patience:
			return Report{}, fmt.Errorf("%w to %d requests: %w", ErrUnreachable, patience, err)
		default:
			c.Reason = terminal.Line(redact.Text(err.Error(), packet.MaxReason))
		}
		if progress != nil {
			progress(done+1, len(report.Cases))
		}
	}
	report.score()
	return report, nil
}

func (c *Case) grade(p packet.Packet, answer string) {
	judgments, err := p.Read([]byte(answer))
	if err != nil {
		c.Reason = err.Error()
		return
	}
	c.Verdict, c.Reason = judgments[0].Verdict, judgments[0].Reason
	c.Right = c.Violating && c.Verdict == packet.Fail || !c.Violating && c.Verdict == packet.Pass
}
