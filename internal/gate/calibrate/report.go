package calibrate

import (
	"github.com/writ/writ/internal/evidence/rate"
	"github.com/writ/writ/internal/gate/packet"
)

// Labels says where the right answers come from. Print it with any figure.
const Labels = "model-labelled"

// A Report is how a seat did. Only the right verdict earns credit: an unsure or unusable answer does not.
type Report struct {
	Labels       string    `json:"labels"`
	Caught       rate.Rate `json:"caught"`     // violating changes that it failed
	Passed       rate.Rate `json:"passed"`     // clean changes that it passed
	BothRight    rate.Rate `json:"both_right"` // pairs; always giving one verdict scores none
	Unsure       rate.Rate `json:"unsure"`     // of all cases
	Unusable     rate.Rate `json:"unusable"`   // of all cases: no answer, or one that the gate would refuse
	InputTokens  int       `json:"input_tokens"`
	OutputTokens int       `json:"output_tokens"`
	Cases        []Case    `json:"cases"` // by pair, the clean one first
}

// A Case is one side of a pair, and what the seat made of it.
type Case struct {
	Pair      string         `json:"pair"`
	Kind      string         `json:"kind"`
	Violating bool           `json:"violating"`
	Breach    string         `json:"breach,omitempty"`  // why it is labelled so
	Verdict   packet.Verdict `json:"verdict,omitempty"` // empty if the answer was unusable
	Reason    string         `json:"reason,omitempty"`  // the seat's, or why its answer was unusable
	Right     bool           `json:"right"`
}

// score fills in the rates from the cases.
func (r *Report) score() {
	var caught, passed, both, unsure, unusable int
	for i, c := range r.Cases {
		switch {
		case c.Right && c.Violating:
			caught++
			if r.Cases[i-1].Right {
				both++
			}
		case c.Right:
			passed++
		case c.Verdict == packet.Unsure:
			unsure++
		case c.Verdict == "":
			unusable++
		}
	}
	pairs := len(r.Cases) / 2
	r.Caught, r.Passed, r.BothRight = rate.Of(caught, pairs), rate.Of(passed, pairs), rate.Of(both, pairs)
	r.Unsure, r.Unusable = rate.Of(unsure, len(r.Cases)), rate.Of(unusable, len(r.Cases))
}
