package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/gate/packet"
	"github.com/writ/writ/internal/gate/rule"
)

const maxClaims = 20

// review gives the semantic gate's findings. If the work is worth it, it issues the packets and asks a seat.
func (t *trial) review(ctx context.Context, worthIt bool) ([]finding.Finding, error) {
	round := t.outcome.Round
	if len(t.brief.Questions) == 0 {
		return nil, nil
	}
	var hindrances map[string]string
	if worthIt && !t.onlyLooks {
		if err := t.issuePackets(); err != nil {
			return nil, err
		}
		var err error
		if hindrances, err = t.askSeats(ctx); err != nil {
			return nil, err
		}
	}
	findings := slices.Clone(round.Objections)
	if round.Review == nil {
		if finding.Worst(t.waived(findings)) != finding.Fail {
			findings = append(findings, doubt("not-asked", "", "No reviewer is asked while another gate fails."))
		}
		return findings, nil
	}
	for _, issued := range round.Review.Packets {
		if issued.Reviewer == nil {
			findings = append(findings, doubt("no-answer", "", "The packet %.12s %s. %s", issued.Digest, lack(issued), cmp.Or(hindrances[issued.Digest], "Another gate fails.")))
		}
	}
	return append(findings, round.Review.Unviewable...), nil
}

func (t *trial) issuePackets() error {
	o := t.outcome
	if o.Round.Review != nil {
		return nil
	}
	if err := t.compare(); err != nil {
		return err
	}
	material := packet.Material{
		Subject: fmt.Sprintf("%s, basis %s, tree %s, round %d", o.Key(), t.basis.ID, o.Round.Tree, o.Round.Number),
		Goal:    t.basis.Plan.Goal, Questions: t.brief.Questions, Change: t.change, Key: t.Guard.Key.Hash("writ/packet-key").Sum(nil),
	}
	for _, result := range o.Round.Checks {
		if result.Passed {
			material.Facts = append(material.Facts, fmt.Sprintf("Writ ran the check %q on this tree, and it passed.", result.Name))
		}
	}
	material.Claims, _ = t.desk.repository().Messages(t.basis.Terms.Base, t.head, maxClaims) // a reviewer can do without
	built, err := packet.Build(material)
	if err != nil {
		return err
	}
	o.Round.Review = &outcome.Review{Untouched: built.Untouched, Unviewable: built.Findings}
	if len(built.Packets) == 0 {
		return nil // the gate's own record stores the review
	}
	return t.write(o.Workspace, func(tx *ledger.Tx) error {
		if err := tx.Exec("DELETE FROM packets WHERE outcome = ?", o.Key()); err != nil {
			return err
		}
		var records []ledger.Fact
		for _, p := range built.Packets {
			body, err := canon.Marshal(p)
			if err = errors.Join(err, tx.Exec("INSERT INTO packets VALUES (?, ?, ?)", p.Digest, o.Key(), body)); err != nil {
				return err
			}
			o.Round.Review.Packets = append(o.Round.Review.Packets, outcome.Issued{Digest: p.Digest, Questions: p.Questions, Seats: p.Seats})
			records = append(records, outcome.PacketRecord{InRound: o.InRound(), Packet: p.Digest, Questions: p.Questions})
		}
		return o.Save(tx, records...)
	})
}

// maxObjections are remembered, which is more than one round can have. The oldest go first.
const maxObjections = 2000 * rule.MaxSeats

// judge takes a checked answer to a packet of the present round. What a seat has objected to stays.
func (t *trial) judge(p packet.Packet, record outcome.JudgmentRecord) error {
	return t.object(p.Objections(record.Judgments), t.settle(p, record))
}

// settle gives a packet its one answer, and returns the record of that.
func (t *trial) settle(p packet.Packet, record outcome.JudgmentRecord) outcome.JudgmentRecord {
	issued := t.outcome.Round.Review.Find(p.Digest)
	issued.Reviewer, issued.Judgments = &record.Reviewer, record.Judgments
	return t.filledIn(p, record)
}

func (t *trial) filledIn(p packet.Packet, record outcome.JudgmentRecord) outcome.JudgmentRecord {
	record.InRound, record.Packet = t.outcome.InRound(), p.Digest
	for _, judgment := range record.Judgments {
		if judgment.Verdict == packet.Pass {
			record.Passed = append(record.Passed, judgment.Question)
		}
	}
	return record
}

// object stores objections, with the records of the answers that made them.
func (t *trial) object(objections []packet.Objection, records ...ledger.Fact) error {
	o := t.outcome
	o.Objections = append(o.Objections[max(len(o.Objections)-maxObjections, 0):], objections...)
	if err := t.weighObjections(); err != nil {
		return err
	}
	return t.save(o, records...)
}

// weighObjections finds those, of this round and all before it, that stand against the tree.
func (t *trial) weighObjections() error {
	if err := t.compare(); err != nil {
		return err
	}
	round := t.outcome.Round
	round.Objections = nil
	for _, objection := range t.outcome.Objections {
		f, stands, err := objection.Stands(t.change)
		if err != nil {
			return err
		}
		if !stands && round.Review.Find(objection.Packet) != nil {
			// It was made of this very tree, so it stands whatever its lines say.
			f, stands = objection.Finding(), true
			f.Waiver = cmp.Or(objection.Waiver, finding.WaiverFor(objection.Packet, objection.Question, objection.Seat))
		}
		if stands && !slices.ContainsFunc(round.Objections, func(other finding.Finding) bool { return other.Waiver == f.Waiver && other.Result == f.Result }) {
			round.Objections = append(round.Objections, f)
		}
	}
	return nil
}
