package gate

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/gate/packet"
)

func storedPacket(db ledger.State, digest string) (p packet.Packet, err error) {
	var body []byte
	if err := db.Row("SELECT body FROM packets WHERE digest = ?", digest).Scan(&body); err != nil {
		return p, err
	}
	return p, json.Unmarshal(body, &p)
}

// Packet returns the packet of the last gate whose digest starts so or, with no start, the first that has no answer.
func (g *Gate) Packet(r Errand, start string) (packet.Packet, error) {
	o, err := outcome.Find(g.Guard.Ledger, r.Workspace, r.ID)
	if err != nil {
		return packet.Packet{}, err
	}
	if o.Round != nil && o.Round.Review != nil {
		for _, issued := range o.Round.Review.Packets {
			if strings.HasPrefix(issued.Digest, start) && (start != "" || issued.Reviewer == nil) {
				return storedPacket(g.Guard.Ledger, issued.Digest)
			}
		}
	}
	return packet.Packet{}, refuse("no such packet waits: `writ gate` issues them, once no other gate fails")
}

// Answer takes the operator's own answer to a packet. One that does not count is recorded as refused.
func (g *Gate) Answer(ctx context.Context, r Errand, answer []byte) ([]packet.Judgment, error) {
	return onOpen(ctx, g, r, func(d *desk, o *outcome.Outcome) ([]packet.Judgment, error) {
		judgments, err := g.answer(ctx, d, o, r, answer)
		_, malformed := errors.AsType[*packet.AnswerError](err)
		if _, refused := errors.AsType[Refusal](err); !refused && !malformed {
			return judgments, err
		}
		if err := g.save(o, outcome.RefusalRecord{About: o.About(), Of: "answer", Why: err.Error()}); err != nil {
			return nil, err
		}
		return nil, refuse("the answer does not count: %v", err)
	})
}

func (g *Gate) answer(ctx context.Context, d *desk, o *outcome.Outcome, r Errand, answer []byte) ([]packet.Judgment, error) {
	digest, err := packet.NamedDigest(answer)
	if err != nil {
		return nil, err
	}
	if o.Round == nil || o.Round.Review.Find(digest) == nil {
		return nil, refuse("it is not for a packet of this outcome's last gate")
	} else if o.Round.Review.Find(digest).Reviewer != nil {
		return nil, refuse("that packet has had its one answer")
	}
	x, err := g.observe(ctx, d, r, o.Basis)
	if err != nil {
		return nil, err
	} else if x.capture.Tree != o.Round.Tree {
		return nil, refuse("the tree has changed since the packet was made")
	}
	p, err := storedPacket(g.Guard.Ledger, digest)
	if err != nil {
		return nil, err
	}
	judgments, err := p.Read(answer)
	if err != nil {
		return nil, err
	}
	t := &trial{exam: x, outcome: o}
	return judgments, t.judge(p, outcome.JudgmentRecord{Reviewer: outcome.Reviewer{Name: outcome.ByOperator}, Judgments: judgments})
}

const shortestWaiver = 8

// Waive accepts findings of the last gate, by the start of their ids, for as long as their facts and the basis stay the same.
func (g *Gate) Waive(ctx context.Context, r Errand, ids []string, note string) ([]outcome.Waiver, error) {
	return onOpen(ctx, g, r, func(_ *desk, o *outcome.Outcome) (waivers []outcome.Waiver, err error) {
		var records []ledger.Fact
		for _, id := range ids {
			record, found := waiverOf(o, id)
			if !found {
				return nil, refuse("the last gate has no finding %s that can be waived: `writ gate` shows their ids", id)
			}
			if record.Waiver.Note = redact.Text(note, maxNote); !slices.ContainsFunc(o.Waivers, func(w outcome.Waiver) bool { return w.ID == record.Waiver.ID }) {
				o.Waivers, records = append(o.Waivers, record.Waiver), append(records, record)
			}
			waivers = append(waivers, record.Waiver)
		}
		if records == nil {
			return waivers, nil
		}
		return waivers, g.save(o, records...)
	})
}

func waiverOf(o *outcome.Outcome, id string) (record outcome.WaiverRecord, found bool) {
	if o.Round == nil || o.Round.Report == nil || len(id) < shortestWaiver {
		return record, false
	}
	for name, gate := range o.Round.Report.Gates.All {
		for _, f := range gate.Findings {
			if !strings.HasPrefix(f.Waiver, id) {
				continue
			}
			record = outcome.WaiverRecord{About: o.About(), Basis: o.Basis.ID, Waiver: outcome.Waiver{ID: f.Waiver, Rule: f.Rule, File: f.File}}
			// A file that no reviewer could be shown may be all that any question is about.
			if all := slices.Concat(o.Basis.Terms.Rules, o.Basis.Terms.Criteria); name == "semantic" && slices.Contains(all, f.Rule) {
				record.Questions = []string{f.Rule}
			} else if name == "semantic" {
				record.Questions = all
			}
			return record, true
		}
	}
	return record, false
}
