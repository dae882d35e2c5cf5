package console

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/gate"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/gate/packet"
)

// Packets are those of the last gate.
func (o shownOutcome) Packets() []outcome.Issued {
	if o.Round == nil || o.Round.Review == nil {
		return nil
	}
	return o.Round.Review.Packets
}

// A judgedCriterion has a verdict from each packet that asked about it and was answered.
type judgedCriterion struct {
	packet.Question
	Verdicts []packet.Verdict
}

func (o shownOutcome) Criteria() (criteria []judgedCriterion) {
	for _, q := range o.Plan.Questions() {
		if !q.Criterion {
			continue
		}
		c := judgedCriterion{Question: q}
		for _, issued := range o.Packets() {
			for _, j := range issued.Judgments {
				if j.Question == q.ID && !slices.Contains(c.Verdicts, j.Verdict) {
					c.Verdicts = append(c.Verdicts, j.Verdict)
				}
			}
		}
		criteria = append(criteria, c)
	}
	return criteria
}

type packetPage struct {
	shownOutcome
	Packet  packet.Packet
	Issued  *outcome.Issued
	Replies []typedReply
}

// A typedReply is one question's fields in the form.
type typedReply struct{ ID, Text, Verdict, Reason, Lines string }

func (v *visit) typedReply(question string) typedReply {
	return typedReply{ID: question, Verdict: v.FormValue("verdict/" + question), Reason: v.FormValue("reason/" + question), Lines: v.FormValue("lines/" + question)}
}

func (packetPage) Verdicts() []packet.Verdict {
	return []packet.Verdict{packet.Pass, packet.Fail, packet.Unsure}
}

// Lines colours the change. Only Writ starts a line of a packet with a number and a sign.
func (p packetPage) Lines() (spans []span) {
	for line := range strings.Lines(p.Packet.Text) {
		lead, _, _ := strings.Cut(line, "|")
		class := ""
		if sign := strings.TrimLeft(lead, "0123456789"); sign != lead && len(sign) == 2 {
			class = diffClasses[sign[1]]
		}
		spans = append(spans, span{class, line})
	}
	return spans
}

func (v *visit) packetPage() (any, error) {
	_, errand, err := v.aboutOutcome()
	if err != nil {
		return nil, err
	}
	var page packetPage
	if page.Packet, err = v.console.Gate.Packet(errand, v.FormValue("packet")); err != nil {
		return nil, err
	} else if page.Outcome, err = outcome.Find(v.console.Guard.Ledger, errand.Workspace, errand.ID); err != nil {
		return nil, err
	}
	if page.Issued = cmp.Or(page.Round, &outcome.Round{}).Review.Find(page.Packet.Digest); page.Issued == nil {
		return nil, refusal("A newer gate has replaced this packet.")
	}
	brief, err := outcome.BriefOf(page.Basis.Plan, page.Basis.Sources)
	for _, id := range page.Packet.Questions {
		reply := v.typedReply(id)
		if i := slices.IndexFunc(brief.Questions, func(q packet.Question) bool { return q.ID == id }); i >= 0 {
			reply.Text = brief.Questions[i].Text
		}
		page.Replies = append(page.Replies, reply)
	}
	return page, err
}

// answerPacket sends an answer that does not count back to its form, with all that was typed, while the packet waits.
func (v *visit) answerPacket(errand gate.Errand) error {
	answer, err := v.typedAnswer()
	if err == nil {
		_, err = v.console.Gate.Answer(v.console.Life, errand, answer)
	}
	if _, gone := v.console.Gate.Packet(errand, v.PostFormValue("packet")); err != nil && gone == nil {
		v.Form.Set("back", "outcome/packet?"+v.PostForm.Encode())
	}
	return err
}

// typedAnswer is the form as a reviewer would have written it.
func (v *visit) typedAnswer() ([]byte, error) {
	var answers []map[string]any
	for _, question := range v.PostForm["question"] {
		reply, lines := v.typedReply(question), []int{}
		for word := range strings.FieldsSeq(strings.ReplaceAll(reply.Lines, ",", " ")) {
			number, err := strconv.Atoi(word)
			if err != nil {
				return nil, gate.Refusal(fmt.Sprintf("%.20q is not the number of a line: cite lines like this: 3, 4", word))
			}
			lines = append(lines, number)
		}
		answers = append(answers, map[string]any{"question": question, "verdict": reply.Verdict, "reason": reply.Reason, "lines": lines})
	}
	return json.Marshal(map[string]any{"packet": v.PostFormValue("packet"), "answers": answers})
}
