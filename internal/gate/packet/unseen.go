package packet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/writ/writ/internal/gate/finding"
)

// NotReviewed is the rule of a finding about files that no reviewer could be shown.
const NotReviewed = "not-reviewed"

const noRoom = "the change is too large"

// unseen gathers what a question concerns and no reviewer is shown, for a person to decide.
type unseen struct {
	key      []byte
	found    []finding.Finding
	overflow []*view
}

func (u *unseen) file(v *view) {
	switch {
	case v.withheld == noRoom:
		u.overflow = append(u.overflow, v)
	case v.withheld != "":
		u.add(NotReviewed, "No reviewer was shown this file: "+v.withheld+".", "", v)
	case v.hidesCode:
		u.add(NotReviewed, "Added text that looks like a secret, and could be code, was hidden from the reviewer.", "", v)
	}
}

func (u *unseen) question(q Question, why string, views []*view) {
	u.add(q.ID, "No reviewer was asked this: "+why+".", q.digest(), views...)
}

func (u *unseen) criterion(q Question, left []*view) {
	left = slices.DeleteFunc(slices.Clone(left), func(v *view) bool { return !q.concerns(v.Difference) })
	if len(left) > 0 {
		u.add(q.ID, "The change does not fit in one packet, so this criterion is judged without all of it.", q.digest(), left...)
	}
}

// add makes a finding whose waiver lasts while the files stay as they are.
func (u *unseen) add(rule, message, question string, views ...*view) {
	const maxListed = 20
	facts := []string{NotReviewed, string(u.key), message, question}
	var names []string
	for i, v := range views {
		facts = append(facts, v.From, v.To, v.base.digest, v.head.digest)
		if i < maxListed {
			names = append(names, oneLine(v.Path(), 200))
		} else if i == maxListed {
			names = append(names, fmt.Sprintf("and %d more", len(views)-i))
		}
	}
	f := finding.Finding{Rule: rule, Result: finding.ReviewRequired, Message: message, Waiver: finding.WaiverFor(facts...)}
	if len(views) == 1 {
		f.File = views[0].name()
	} else {
		f.Detail = strings.Join(names, "\n")
	}
	u.found = append(u.found, f)
}

func (u *unseen) findings() []finding.Finding {
	if len(u.overflow) > 0 {
		slices.SortFunc(u.overflow, func(a, b *view) int { return strings.Compare(a.Path(), b.Path()) })
		u.add(NotReviewed, fmt.Sprintf("The change needs more than %d packets, so no reviewer was shown all of it.", MaxPackets), "", slices.Compact(u.overflow)...)
	}
	return u.found
}
