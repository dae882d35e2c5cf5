package daemon

import (
	"fmt"
	"strings"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/host/terminal"
	"github.com/writ/writ/internal/words"
)

// maxReasons and maxQuoted keep an answer short: it is spent from the model's context.
const (
	maxReasons = 3
	maxQuoted  = 160
)

// advice is for the denials that come from a team's statements, and not from policy.
var advice = map[string]string{
	mandate.NoMandate:        "Do not look for another way to the same end: tell the user.",
	mandate.OverMandate:      "Do not split it, or look for another way to the same end: tell the user.",
	mandate.InConflict:       "Do not split it, or look for another way to the same end: tell the user, who can see it with `writ conflict list`.",
	mandate.UnreadableAmount: "Make the call again in that form.",
	mandate.NotReserved:      "Nothing was drawn. The same call may work later: tell the user.",
}

// explain words a ruling for the model. A bare refusal sends it looking for a
// worse way, so each one says why, and what will work.
func explain(r guard.Ruling, m agent.Message) agent.Answer {
	switch {
	// The agent's own prompts, for leaving a plan or acting during one, are not Writ's to skip.
	case r.Permits() && (m.Action.Op == action.Inert{} || m.Planning && r.Ticket == "" && !guard.OnlyReads(r.Effects)):
		return agent.Answer{Decision: agent.Abstain}
	case r.Verdict == policy.Allow:
		return agent.Answer{Decision: agent.Permit, Text: "Writ allows this."}
	case r.Verdict == policy.Contain:
		return agent.Answer{Decision: agent.Permit, Text: "Writ runs this in its box."}
	case r.Permits():
		return agent.Answer{Decision: agent.Permit, Text: "The operator approved this through Writ."}
	case r.Verdict == policy.Deny && len(r.Reasons) > 0 && r.Reasons[0].Rule == guard.ToolHeld:
		return agent.Answer{Text: "Writ refused this call: " + r.Reasons[0].Message + " in their own terminal. Tell them."}
	case r.Verdict == policy.Deny && len(r.Reasons) > 0 && r.Reasons[0].Rule == "unreadable-call":
		return agent.Answer{Text: "Writ denied this call, as it cannot read it. " + reasons(r) + " Correct it, or else tell the user."}
	case r.Verdict == policy.Deny && len(r.Reasons) > 0 && advice[r.Reasons[0].Rule] != "":
		return agent.Answer{Text: "Writ refused this call: " + terminal.Line(r.Reasons[0].Message) + ". " + advice[r.Reasons[0].Rule]}
	case r.Verdict == policy.Deny:
		return agent.Answer{Text: "Writ denied this call. " + reasons(r) +
			" No approval can lift this. Do not look for another way to the same end: tell the user."}
	case r.Route == guard.Rejected:
		return agent.Answer{Text: fmt.Sprintf("The operator rejected this call (Writ request %s).%s Do not try it again in another form.",
			r.Request, note(r.Note))}
	case r.Approvers > 0:
		return agent.Answer{Text: fmt.Sprintf("Writ is holding this call for %s at the team's hub, as request %s (%s risk). %s "+
			"Tell the user. Once it is approved the same call, unchanged, will run once. Meanwhile you can go on with other work.",
			words.Plural(r.Approvers, "approver"), r.Request, r.Risk, reasons(r))}
	case r.Route == guard.Prompted:
		return agent.Answer{Decision: agent.Ask, Text: fmt.Sprintf("Writ: %s risk. %s%s `writ approve %s` can also allow it.", r.Risk, reasons(r), unboxed(r), r.Request)}
	}
	return agent.Answer{Text: fmt.Sprintf("Writ is holding this call for a person, as request %[1]s (%[2]s risk). %[3]s "+
		"Ask the user to run `writ approve %[1]s` in their own terminal. The same call, unchanged, will then run once. "+
		"Meanwhile you can go on with other work.", r.Request, r.Risk, reasons(r))}
}

func unboxed(r guard.Ruling) string {
	if r.Shell && !r.Boxed {
		return " It would have no box, and so all of your user's powers."
	}
	return ""
}

func reasons(r guard.Ruling) string {
	var sentences []string
	for _, reason := range r.Reasons[:min(len(r.Reasons), maxReasons)] {
		source := "rule " + reason.Rule
		if reason.Part != "" {
			source += ": " + shorten(reason.Part)
		}
		if len(reason.Effects) > 0 && r.Effects[reason.Effects[0]].Note != "" {
			source += "; " + shorten(r.Effects[reason.Effects[0]].Note)
		}
		sentences = append(sentences, strings.TrimSpace(reason.Message+" ["+source+"]"))
	}
	return terminal.Line(strings.Join(sentences, " "))
}

// report tells a run of the answers that came while it was at other work.
func report(news []*approval.Request) string {
	var lines []string
	for _, r := range news {
		what := fmt.Sprintf("Writ request %s (%s %s)", r.ID, r.Tool, shorten(r.Summary))
		if r.State == approval.Rejected {
			lines = append(lines, terminal.Line("The operator rejected "+what+"."+note(r.Note)))
		} else {
			lines = append(lines, terminal.Line("The operator approved "+what+". The same call, unchanged, will now run."+note(r.Note)))
		}
	}
	return strings.Join(lines, "\n")
}

func note(text string) string {
	if text == "" {
		return ""
	}
	return " Their note: “" + text + "”"
}

func shorten(text string) string { return words.Shorten(text, maxQuoted) }
