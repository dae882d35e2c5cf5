// Package sitting is what one meeting of the council produced, stage by stage.
// Every text in it that a model wrote has had its secrets removed, and is otherwise not to be trusted.
package sitting

import (
	"slices"
	"time"

	"github.com/writ/writ/internal/evidence/rate"
)

// A Sitting is one question put to the council, or one comparison of checkers.
type Sitting struct {
	ID       string       `json:"id"`
	Began    time.Time    `json:"began"`
	Status   Status       `json:"status"`
	Question string       `json:"question"`
	Context  []Attachment `json:"context"`
	Budget   int          `json:"budget"` // in tokens
	Seats    []Seat       `json:"seats"`

	Answers   []Answer   `json:"answers"`
	Critiques []Critique `json:"critiques"`
	Ranking   []Standing `json:"ranking"` // best first
	Claims    []Claim    `json:"claims"`
	Conflicts []Conflict `json:"conflicts"`
	Synthesis *Synthesis `json:"synthesis,omitempty"`

	Comparison *Comparison `json:"comparison,omitempty"` // in place of the stages

	Flags    []Flag    `json:"flags"`
	Failures []Failure `json:"failures"`
}

// A Status is how far a sitting got.
type Status string

// The statuses. The first two are final, and so is a sitting that no seat answered.
const (
	Answered    Status = "answered"
	Flagged     Status = "flagged"     // it has a result, which a person should look at
	Unanswered  Status = "unanswered"  // no seat answered
	Incomplete  Status = "incomplete"  // some stage got nothing usable from any seat
	OverBudget  Status = "over_budget" // the next call would not have fitted
	Interrupted Status = "interrupted"
	Running     Status = "running"
)

// Final reports whether there is nothing left to resume.
func (s Status) Final() bool { return s == Answered || s == Flagged || s == Unanswered }

// A Stage is one step of a sitting.
type Stage string

// The stages.
const (
	Answering    Stage = "answers"
	Critiquing   Stage = "critiques"
	Extracting   Stage = "claims"
	Merging      Stage = "merge" // shown with the claims
	Checking     Stage = "checks"
	Synthesizing Stage = "synthesis"
)

// An Attachment is a file or a diff that the seats saw with the question.
type Attachment struct {
	Name   string `json:"name"`
	Bytes  int    `json:"bytes"`
	Digest string `json:"digest"`          // keyed
	Masked bool   `json:"masked,omitzero"` // a secret was taken out of it
}

// A Seat is one model of the sitting, and what it used.
type Seat struct {
	Name  string `json:"name"`
	Maker string `json:"maker"`
	Model string `json:"model,omitempty"`
	Usage
}

// Usage counts calls and their tokens.
type Usage struct {
	Calls        int  `json:"calls,omitzero"`
	InputTokens  int  `json:"input_tokens,omitzero"`
	OutputTokens int  `json:"output_tokens,omitzero"`
	Estimated    bool `json:"estimated,omitzero"` // some call reported no count, so its length stands in
}

// Tokens is what counts against the budget.
func (u Usage) Tokens() int { return u.InputTokens + u.OutputTokens }

// Add counts more.
func (u *Usage) Add(more Usage) {
	*u = Usage{u.Calls + more.Calls, u.InputTokens + more.InputTokens, u.OutputTokens + more.OutputTokens, u.Estimated || more.Estimated}
}

// Spent is the usage of all the seats.
func (s *Sitting) Spent() (all Usage) {
	for _, seat := range s.Seats {
		all.Add(seat.Usage)
	}
	return all
}

// An Answer is what one seat said alone.
type Answer struct {
	Seat      string `json:"seat"`
	Text      string `json:"text"`
	Extractor string `json:"extractor,omitempty"` // the seat that listed its claims, if any could
	Omitted   int    `json:"omitted,omitzero"`    // claims past the limit, which were not checked
}

// A Critique is one seat's opinion of the others' answers, whose authors it was not told.
type Critique struct {
	Seat    string   `json:"seat"`
	Reviews []Review `json:"reviews"` // best first
}

// A Review is about one answer.
type Review struct {
	Of     string `json:"of"`     // its seat
	Rating int    `json:"rating"` // from 1 to 5; a model's judgment, and no measure of correctness
	Text   string `json:"text"`
}

// A Standing is how the critics placed an answer. Answers that tie share a place.
type Standing struct {
	Seat    string `json:"seat"`
	Place   int    `json:"place"`
	Ranks   []int  `json:"ranks"` // from each critic, with 1 the best
	Ratings []int  `json:"ratings"`
}

// A Synthesis is the council's answer.
type Synthesis struct {
	Seat          string      `json:"seat"`
	Statements    []Statement `json:"statements"`
	Disagreements []Statement `json:"disagreements"`    // these may name any claim
	Struck        []Statement `json:"struck,omitempty"` // taken out by Writ, each with a Fault
}

// A Statement is a sentence or a paragraph. One that cites no claim was not checked.
type Statement struct {
	Text     string   `json:"text"`
	RestsOn  []string `json:"rests_on"`           // claims, by id; none is refuted
	Corrects []string `json:"corrects,omitempty"` // claims whose correction it carries
	Fault    string   `json:"fault,omitempty"`
}

// A Flag is a reason for a person to look.
type Flag struct {
	Kind   FlagKind `json:"kind"`
	Text   string   `json:"text"` // Writ's own words
	Claims []string `json:"claims,omitempty"`
}

// A FlagKind names such a reason.
type FlagKind string

// The kinds.
const (
	Tie           FlagKind = "tie"
	WidelyRefuted FlagKind = "widely_refuted"
	Unchecked     FlagKind = "unchecked"
	Struck        FlagKind = "struck"
)

// A Failure is a call that gave nothing usable.
type Failure struct {
	Stage Stage  `json:"stage"`
	Seat  string `json:"seat"`
	About string `json:"about,omitempty"` // a claim's id, or the seat whose answer was being read
	Cause Cause  `json:"cause"`
	Text  string `json:"text"`
}

// A Cause is the kind of a failure.
type Cause string

// The causes.
const (
	NoKey       Cause = "no_key"
	TimedOut    Cause = "timed_out"
	RateLimited Cause = "rate_limited"
	Refused     Cause = "refused"
	CutOff      Cause = "cut_off"
	TooLong     Cause = "too_long"
	Unparsable  Cause = "unparsable"
	Failed      Cause = "failed" // it could not be reached, or what came back was no answer
)

// A Comparison is the same claims checked twice: by their author's maker, and by another.
type Comparison struct {
	Pairs    []Pair    `json:"pairs"`
	Changed  rate.Rate `json:"changed"`  // of the pairs in which both checks came back usable
	Stricter int       `json:"stricter"` // changes in which the other maker gave less credit
	Laxer    int       `json:"laxer"`
	Unusable int       `json:"unusable"` // pairs left out, as a check failed or was not made
}

// A Pair is one claim's two checks. Own is self-checked.
type Pair struct {
	ID     string `json:"id"`
	Text   string `json:"text"`
	Author string `json:"author"`
	Own    *Check `json:"own,omitempty"`
	Other  *Check `json:"other,omitempty"`
}

// Claim returns the claim with an id, or nil.
func (s *Sitting) Claim(id string) *Claim {
	if i := slices.IndexFunc(s.Claims, func(c Claim) bool { return c.ID == id }); i >= 0 {
		return &s.Claims[i]
	}
	return nil
}
