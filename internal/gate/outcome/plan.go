// Package outcome is a unit of work: its plan, and the basis on which an operator approved it.
package outcome

import (
	"cmp"
	"fmt"
	"time"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/gate/matrix"
	"github.com/writ/writ/internal/gate/packet"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/verify/format"
)

const defaultTimeout = "10m"

// A Plan is what an outcome's file says.
type Plan struct {
	ID       string           `yaml:"id" json:"id"`
	Goal     string           `yaml:"goal" json:"goal"`
	Route    []string         `yaml:"route,omitempty" json:"route,omitempty"` // the steps, as a guide
	Scope    []string         `yaml:"scope" json:"scope"`                     // globs for what may change
	Deferred []Putoff         `yaml:"deferred,omitempty" json:"deferred,omitempty"`
	Criteria []string         `yaml:"criteria,omitempty" json:"criteria,omitempty"` // each is judged by a reviewer
	Checks   []Check          `yaml:"checks" json:"checks"`
	Advances []matrix.Advance `yaml:"advances,omitempty" json:"advances,omitempty"`
}

// A Putoff is work that must not be done yet. With paths it is checked, and without them judged.
type Putoff struct {
	What  string   `yaml:"what" json:"what"`
	Paths []string `yaml:"paths,omitempty" json:"paths,omitempty"`
}

// A Check is a command that must succeed.
type Check struct {
	Name    string `yaml:"name" json:"name"`
	Run     string `yaml:"run" json:"run"`
	Timeout string `yaml:"timeout,omitempty" json:"timeout,omitempty"`
}

// Limit is how long the check may run, or zero if its timeout is not a time.
func (c Check) Limit() time.Duration {
	limit, _ := time.ParseDuration(cmp.Or(c.Timeout, defaultTimeout))
	return limit
}

// UnmarshalYAML also takes a bare string.
func (p *Putoff) UnmarshalYAML(decode func(any) error) error {
	if decode(&p.What) == nil {
		return nil
	}
	type plain Putoff
	return decode((*plain)(p))
}

// Digest names the plan's exact content.
func (p Plan) Digest() (string, error) {
	data, err := canon.Marshal(p)
	return string(format.PlanDigest.Digest(data)), err
}

func (c Check) String() string { return c.Name + ": " + c.Run }

// ScopeOf returns the paths that a governing outcome may change, or nil if there is none.
func ScopeOf(o *Outcome, err error) (*action.Scope, error) {
	if o == nil {
		return nil, err
	}
	scope := &action.Scope{Within: o.Basis.Plan.Scope}
	for _, putoff := range o.Basis.Plan.Deferred {
		scope.Except = append(scope.Except, putoff.Paths...)
	}
	return scope, nil
}

// Questions returns what a reviewer must judge of this plan.
func (p Plan) Questions() (questions []packet.Question) {
	for i, criterion := range p.Criteria {
		questions = append(questions, packet.Question{ID: fmt.Sprint("criterion/", i+1), Text: criterion, Criterion: true})
	}
	for i, putoff := range p.Deferred {
		if len(putoff.Paths) == 0 {
			questions = append(questions, packet.Question{ID: fmt.Sprint("deferred/", i+1), Text: "This is put off until later, and the change must not do it: " + putoff.What})
		}
	}
	return questions
}
