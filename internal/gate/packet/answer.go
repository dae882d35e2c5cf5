package packet

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/redact"
)

// Limits on an answer.
const (
	MaxAnswer    = 1 << 20
	MaxReason    = 1000 // bytes that are kept
	MaxCitations = 50   // that are kept for one question
)

// A Fault is the kind of thing that is wrong with an answer.
type Fault string

// The faults.
const (
	Malformed   Fault = "malformed"    // not JSON in the schema
	WrongPacket Fault = "wrong-packet" // for another packet
	Incomplete  Fault = "incomplete"   // not each question exactly once
	BadCitation Fault = "bad-citation" // a line that is not there, or none where one is needed
)

// An AnswerError is why an answer does not count. Its message is safe to print and to keep.
type AnswerError struct {
	Fault  Fault
	Reason string
}

func (e *AnswerError) Error() string { return "the answer " + e.Reason }

func refuse(fault Fault, format string, args ...any) error {
	return &AnswerError{fault, oneLine(fmt.Sprintf(format, args...), 400)}
}

// Pointers tell a member that is missing or null from one that is empty.
type reply struct {
	Question string  `json:"question"`
	Reason   *string `json:"reason"`
	Lines    *[]int  `json:"lines"`
	Verdict  Verdict `json:"verdict"`
}

var (
	codeFence   = regexp.MustCompile("(?is)^```(?:json)?(.*)```$")
	digestShape = regexp.MustCompile(`^[0-9a-f]{96}$`)
)

func decode(answer []byte, into any, options ...json.Options) error {
	if len(answer) > MaxAnswer {
		return refuse(Malformed, "is longer than %d bytes", MaxAnswer)
	}
	answer = bytes.TrimSpace(bytes.TrimPrefix(answer, []byte("\uFEFF")))
	if inner := codeFence.FindSubmatch(answer); inner != nil {
		answer = inner[1]
	}
	if err := json.Unmarshal(answer, into, options...); err != nil {
		return refuse(Malformed, "is not one JSON object in the schema: %v", err)
	}
	return nil
}

// NamedDigest returns the digest of the packet that an answer says it is for.
func NamedDigest(answer []byte) (string, error) {
	var named struct {
		Packet string `json:"packet"`
	}
	if err := decode(answer, &named); err != nil {
		return "", err
	}
	if !digestShape.MatchString(named.Packet) {
		return "", refuse(Malformed, `does not give a packet's whole digest as "packet"`)
	}
	return named.Packet, nil
}

// Read checks an answer, and returns its judgments in the order of the questions. An error is an [*AnswerError].
func (p Packet) Read(answer []byte) ([]Judgment, error) {
	if named, err := NamedDigest(answer); err != nil {
		return nil, err
	} else if named != p.Digest {
		return nil, refuse(WrongPacket, "is for packet %.12s…, which is not this one (%.12s…)", named, p.Digest)
	}
	var whole struct {
		Packet  string  `json:"packet"`
		Answers []reply `json:"answers"`
	}
	if err := decode(answer, &whole, json.RejectUnknownMembers(true)); err != nil {
		return nil, err
	}
	judgments := make([]Judgment, len(p.Questions))
	for _, r := range whole.Answers {
		i := slices.Index(p.Questions, r.Question)
		if i < 0 {
			return nil, refuse(Incomplete, "answers %q, which the packet does not ask", r.Question)
		} else if judgments[i].Question != "" {
			return nil, refuse(Incomplete, "answers %q twice", r.Question)
		}
		var err error
		if judgments[i], err = p.judge(r); err != nil {
			return nil, err
		}
	}
	for i, j := range judgments {
		if j.Question == "" {
			return nil, refuse(Incomplete, "does not answer %q", p.Questions[i])
		}
	}
	return judgments, nil
}

func (p Packet) judge(r reply) (Judgment, error) {
	if r.Verdict != Pass && r.Verdict != Fail && r.Verdict != Unsure {
		return Judgment{}, refuse(Malformed, "to %q needs a verdict of pass, fail or unsure", r.Question)
	} else if r.Reason == nil || r.Lines == nil {
		return Judgment{}, refuse(Malformed, `to %q needs both "reason" and "lines"`, r.Question)
	}
	// Secrets go first: a key of many lines is not known once they are joined.
	reason := strings.Join(strings.Fields(redact.Text(*r.Reason, MaxReason)), " ")
	j := Judgment{Question: r.Question, Verdict: r.Verdict, Reason: oneLine(reason, MaxReason)}
	if j.Reason == "" && j.Verdict != Pass {
		return Judgment{}, refuse(Malformed, "to %q gives no reason", r.Question)
	}
	for _, number := range *r.Lines {
		c, ok := p.citation(number)
		if !ok {
			return Judgment{}, refuse(BadCitation, "to %q cites line %d, which is not in the packet", r.Question, number)
		}
		if len(j.Citations) < MaxCitations && !slices.Contains(j.Citations, c) {
			j.Citations = append(j.Citations, c)
		}
	}
	// A rename can break a rule, in a packet that has no line to cite.
	_, citable := p.citation(1)
	if j.Verdict == Fail && len(j.Citations) == 0 && citable && !p.question(r.Question).Criterion {
		return Judgment{}, refuse(BadCitation, "fails the rule %q and cites no line", r.Question)
	}
	return j, nil
}

func (p Packet) citation(number int) (Citation, bool) {
	for _, f := range p.Files {
		if number < 1 {
			break
		} else if number <= len(f.Lines) {
			return Citation{f.File, f.Lines[number-1]}, true
		}
		number -= len(f.Lines)
	}
	return Citation{}, false
}

func (p Packet) question(id string) Question {
	if i := slices.IndexFunc(p.Asked, func(q Question) bool { return q.ID == id }); i >= 0 {
		return p.Asked[i]
	}
	return Question{ID: id}
}
