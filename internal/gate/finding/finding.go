// Package finding is what every kind of check gives the gate.
package finding

import (
	"fmt"
	"strings"

	"github.com/writ/writ/internal/evidence/canon"
)

// A Result is a gate's verdict, or one finding's part in it.
type Result string

// The results.
const (
	Pass           Result = "pass"
	ReviewRequired Result = "review_required" // Writ cannot tell, or a person must decide
	Fail           Result = "fail"
)

// A Finding is one reason why work is not clear.
type Finding struct {
	Rule    string `json:"rule"` // a standing rule's id, or a name such as "out-of-scope"
	Result  Result `json:"result"`
	File    string `json:"file,omitempty"` // from the top of the workspace, with slashes
	Line    int    `json:"line,omitzero"`
	Message string `json:"message"`          // one sentence
	Detail  string `json:"detail,omitempty"` // more lines, such as the end of a check's output

	// Waiver is set if an operator may waive the finding. See [WaiverFor].
	Waiver string `json:"waiver,omitempty"`
	Waived bool   `json:"waived,omitzero"`
}

// Place is the file and line, as an editor takes them, or "".
func (f Finding) Place() string {
	if f.Line > 0 {
		return fmt.Sprint(f.File, ":", f.Line)
	}
	return f.File
}

func (f Finding) String() string {
	return strings.TrimPrefix(fmt.Sprintf("%s: %s [%s]", f.Place(), f.Message, f.Rule), ": ")
}

// WaiverFor returns the id under which a finding can be waived. A waiver lasts
// for as long as the facts do, so they must hold all that the operator would be
// accepting, and nothing, such as a line's number, that an unrelated edit moves.
func WaiverFor(facts ...string) string {
	return canon.Digest("writ/waiver", []byte(strings.Join(facts, "\x00")))[:20]
}

// Worst returns the result of a gate that made these findings.
func Worst(findings []Finding) Result {
	worst := Pass
	for _, f := range findings {
		if f.Waived {
			continue
		} else if f.Result == Fail {
			return Fail
		}
		worst = ReviewRequired
	}
	return worst
}
