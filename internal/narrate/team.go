package narrate

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/words"
	"github.com/writ/writ/verify/format"
)

func init() { maps.Copy(lines, teamLines) }

var teamLines = map[string]func([]byte) (Line, error){
	"statement": lineFor(func(r struct {
		Statement struct {
			Body format.Body `json:"body"`
		} `json:"statement"`
	}) Line {
		return Line{Label: "adopt", Text: Statement(r.Statement.Body)}
	}),
	"join": lineFor(func(r mandate.JoinRecord) Line {
		return Line{Text: fmt.Sprintf("%s at %s, as %s's machine %s", r.Enrolment.Tenant, r.URL, r.Enrolment.Owner, r.Enrolment.Machine)}
	}),
	"leave": lineFor(func(r mandate.LeaveRecord) Line {
		return Line{Text: fmt.Sprintf("the rules of %s no longer hold", r.Team)}
	}),
	"reservation": lineFor(func(r mandate.ReservationRecord) Line {
		return Line{Label: "reserve", Text: fmt.Sprintf("%.8s: %s%s", r.Reservation.ID, mandate.Describe(r.Reservation.Draw), with(" for ", r.Reservation.Machine))}
	}),
	"settle": lineFor(func(r mandate.SettleRecord) Line {
		return Line{Text: fmt.Sprintf("%.8s: %s", r.ID, map[bool]string{true: "spent", false: "released"}[r.Spent])}
	}),
	"conflict": lineFor(func(r struct {
		mandate.ConflictRecord
		Index uint64 `json:"index"`
	}) Line {
		return Line{Text: fmt.Sprintf("%.16s, %s: %s against %s", r.Reservation.ConflictAt(r.Index), r.State, mandate.Describe(r.Reservation.Draw), List(r.Constraints))}
	}),
	"vote": lineFor(func(r approval.VoteRecord) Line { return Line{Text: vote(r.Vote)} }),
	"team": lineFor(func(e teamEvent) Line {
		text := e.What + with(" ", string(e.Person)) + with(" as ", e.Role) + with(", machine ", string(e.Machine)) + with(", to ", e.Host)
		if e.What == "role" && e.Role == "" {
			text += " taken away"
		} else if e.Vote != nil {
			return Line{Label: "vote", Text: fmt.Sprintf("%s, on machine %s", vote(*e.Vote), e.Machine)}
		}
		return Line{Text: text + with(", by ", e.By)}
	}),
}

// A teamEvent is what is told of a hub's note. The hub's own type cannot be named here, as the hub narrates too.
type teamEvent struct {
	What    string        `json:"event"`
	By      string        `json:"by"`
	Person  format.Person `json:"person"`
	Role    string        `json:"role"`
	Machine format.Name   `json:"machine"`
	Host    string        `json:"host"`
	Vote    *format.Vote  `json:"vote"`
}

// with is a text and what leads up to it, or nothing if there is no text.
func with(lead, text string) string {
	if text == "" {
		return ""
	}
	return lead + text
}

func vote(v format.Vote) string {
	return fmt.Sprintf("%s: %s from %s%s", v.Request, map[bool]string{true: "yes", false: "no"}[v.Yes], v.Person, with(": ", words.Shorten(v.Note, maxBrief)))
}

// List joins names with commas.
func List[T ~string](names []T) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = string(name)
	}
	return strings.Join(texts, ", ")
}

// Statement names a statement in one line.
func Statement(b format.Body) string {
	switch {
	case b.Registry != nil:
		return fmt.Sprintf("registry %d of %s, with %s and %s", b.Registry.Serial, b.Tenant,
			words.Plural(len(b.Registry.Roots), "root"), words.Plural(len(b.Registry.Constraints), "constraint"))
	case b.Policy != nil:
		return fmt.Sprintf("policy %d of %s, with %s", b.Policy.Serial, b.Tenant, words.Plural(len(b.Policy.Sources), "file"))
	case b.Mandate != nil:
		return fmt.Sprintf("mandate %.16s for %s: %s", b.ID(), words.Shorten(b.Mandate.Holder, maxBrief), cmp.Or(words.Shorten(List(b.Mandate.Kinds), maxBrief), "nothing"))
	case b.Revocation != nil:
		return fmt.Sprintf("the revocation of mandate %.16s", b.Revocation.Mandate)
	case b.Resolution != nil:
		return fmt.Sprintf("the resolution that %s conflict %.16s", map[bool]string{true: "allows", false: "refuses"}[b.Resolution.Allow], b.Resolution.Conflict)
	}
	return "an empty statement"
}

// Quorum says whom a rule demands, or "" if the machine's own operator will do.
func Quorum(q policy.Quorum) string {
	if q.Approvers == 0 {
		return ""
	}
	text := words.Plural(q.Approvers, "approver") + " at the team's hub"
	if q.Independent {
		text += ", other than the person who runs the agent"
	}
	return text
}

// Needs says whom a request waits for and who has said yes, or "" if it has no quorum and no vote.
func Needs(r approval.Request) string {
	if r.Approvers == 0 {
		return with("yes so far from ", List(r.People()))
	}
	return Quorum(r.Quorum) + "; " + cmp.Or(with("yes so far from ", List(r.People())), "no yes so far")
}
