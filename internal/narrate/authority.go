package narrate

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/words"
	"github.com/writ/writ/verify/format"
)

// An AuthorityLine is one fact about who signs the ledger. With no label it goes on from the last.
type AuthorityLine struct {
	Label, Text string
	Tone        AuthorityTone
}

// An AuthorityTone says what a line asks of the operator. Most ask nothing, and have none.
type AuthorityTone string

// The tones.
const (
	Stopped AuthorityTone = "stopped"
	Remedy  AuthorityTone = "remedy"
	Due     AuthorityTone = "due"
)

// Signing says in a line or two whether the ledger is being signed.
func Signing(s authority.Summary, now time.Time) (all []AuthorityLine) {
	add := func(label, text string, tone AuthorityTone) { all = append(all, AuthorityLine{label, text, tone}) }
	switch c := s.Commission; {
	case s.Hold != nil:
		add("held", "every call is refused, as "+s.Hold.Why, Stopped)
		add("", s.Hold.Fix, Remedy)
	case c == nil && s.Request == "":
		add("signed", "not yet: `writ init` makes a root", Due)
	case c == nil:
	default:
		if s.Checkpoint != nil {
			add("signed", fmt.Sprintf("%s, under a root in %s custody", words.Plural(int(s.Checkpoint.Size), "record"), c.Custody), "")
		}
		if authority.NeedsReminder(c.Custody, c.NotAfter, now) {
			add("", fmt.Sprintf("every call will be refused from %.10s, unless you run `writ authority renew`", c.NotAfter), Due)
		}
	}
	if s.Request != "" {
		add("request", s.Request+" waits for its commission, which `writ authority install FILE` takes", Due)
	}
	return all
}

// Commission says whose the ledger is, and for how long.
func Commission(s authority.Summary) []AuthorityLine {
	c := s.Commission
	if c == nil {
		return nil
	}
	return []AuthorityLine{
		{Label: "ledger", Text: fmt.Sprintf("%s, of tenant %s", c.Ledger, c.Tenant)},
		{Label: "valid", Text: fmt.Sprintf("from %.10s to %.10s, as commission %d", c.NotBefore, c.NotAfter, c.Serial)},
	}
}

// Programs names those that are commissioned, and those that run if they are others.
func Programs(s authority.Summary) []AuthorityLine {
	c := s.Commission
	if c == nil {
		return nil
	}
	all := append([]AuthorityLine{{Label: "product", Text: fmt.Sprintf("%s %s", c.Product.Name, c.Product.Version)}}, codeLines("code", c.Code)...)
	if !maps.Equal(c.Code, s.Running.Code) {
		all = append(all, codeLines("running", s.Running.Code)...)
	}
	return all
}

func codeLines(label string, code format.Code) (all []AuthorityLine) {
	for _, program := range slices.Sorted(maps.Keys(code)) {
		all = append(all, AuthorityLine{Label: label, Text: fmt.Sprintf("%.16s  %s", code[program], program)})
	}
	return all
}

// Keys says what has become of each root and instance key.
func Keys(s authority.Summary) (all []AuthorityLine) {
	for _, key := range s.Keys {
		all = append(all, AuthorityLine{Label: key.Kind, Text: fmt.Sprintf("%.16s  %s", key.ID, key.State)})
	}
	return all
}

var custodies = map[format.Custody]string{
	format.File:       "The root is a plain file in Writ's folder, so the commission renews itself. `writ authority rotate --custody passphrase` makes one that is encrypted.",
	format.Passphrase: "The root is an encrypted file in Writ's folder. Each new commission takes its passphrase.",
	format.Offline:    "The root is on another machine. Each new commission takes a request carried there.",
}

// Custody says where a root is kept.
func Custody(custody format.Custody) string { return custodies[custody] }
