package calibrate

import (
	"fmt"
	"math"

	"github.com/writ/writ/internal/gate/packet"
)

// Labels says where the right answers come from. Print it with any figure.
const Labels = "model-labelled"

// A Report is how a seat did. Only the right verdict earns credit: an unsure or unusable answer does not.
type Report struct {
	Labels       string `json:"labels"`
	Caught       Rate   `json:"caught"`     // violating changes that it failed
	Passed       Rate   `json:"passed"`     // clean changes that it passed
	BothRight    Rate   `json:"both_right"` // pairs; always giving one verdict scores none
	Unsure       Rate   `json:"unsure"`     // of all cases
	Unusable     Rate   `json:"unusable"`   // of all cases: no answer, or one that the gate would refuse
	InputTokens  int    `json:"input_tokens"`
	OutputTokens int    `json:"output_tokens"`
	Cases        []Case `json:"cases"` // by pair, the clean one first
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

// A Rate is a count out of a total, with its 95% Wilson interval in thousandths, rounded outward.
type Rate struct {
	Count int `json:"count"`
	Of    int `json:"of"`
	Low   int `json:"low_permille"`
	High  int `json:"high_permille"`
}

func (r Rate) String() string {
	return fmt.Sprintf("%d of %d (95%% interval %.1f%% to %.1f%%)", r.Count, r.Of, float64(r.Low)/10, float64(r.High)/10)
}

func wilson(count, of int) Rate {
	const z = 1.959964
	const slack = 1e-9 // so that an exact 0 or 1 is not rounded past itself
	k, n := float64(count), float64(of)
	centre := (k + z*z/2) / (n + z*z)
	half := z * math.Sqrt(k*(n-k)/n+z*z/4) / (n + z*z)
	return Rate{count, of, int(math.Floor((centre-half)*1000 + slack)), int(math.Ceil((centre+half)*1000 - slack))}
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
	r.Caught, r.Passed, r.BothRight = wilson(caught, pairs), wilson(passed, pairs), wilson(both, pairs)
	r.Unsure, r.Unusable = wilson(unsure, len(r.Cases)), wilson(unusable, len(r.Cases))
}
