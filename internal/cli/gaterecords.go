package cli

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/writ/writ/internal/gate/outcome"
)

func init() { maps.Copy(recordLines, gateLines) }

// about starts a line with the outcome's id.
func about(a outcome.About, label, form string, args ...any) logLine {
	id, _, _ := strings.Cut(a.Outcome, "@")
	return logLine{label: label, text: strings.TrimSuffix(id+": "+fmt.Sprintf(form, args...), ": ")}
}

func answered(r outcome.JudgmentRecord, label string) logLine {
	return about(r.About, label, "%.12s, by %s: %d of %d pass", r.Packet, cmp.Or(outcome.Names(r.Panel), r.Reviewer.String()), len(r.Passed), len(r.Judgments))
}

var gateLines = map[string]func([]byte) (logLine, error){
	"outcome": lineFor(func(r outcome.ProposalRecord) logLine {
		return about(r.About, "", "version %d, proposed by the %s", r.Version, r.By)
	}),
	"basis": lineFor(func(r outcome.BasisRecord) logLine {
		return about(r.About, "", "version %d approved, from %.12s on %s", r.Terms.Version, r.Terms.Base, r.Terms.Branch)
	}),
	"abandon": lineFor(func(r outcome.AbandonRecord) logLine { return about(r.About, "", "%s", r.Note) }),
	"check": lineFor(func(r outcome.CheckRecord) logLine {
		return about(r.About, "", "%s, status %d after %d ms%s", r.Name, r.ExitCode, r.DurationMS, map[bool]string{false: ", uncontained"}[r.Boxed])
	}),
	"packet": lineFor(func(r outcome.PacketRecord) logLine {
		return about(r.About, "", "%.12s asks %s", r.Packet, strings.Join(r.Questions, " "))
	}),
	"opinion":  lineFor(func(r outcome.JudgmentRecord) logLine { return answered(r, "") }),
	"judgment": lineFor(func(r outcome.JudgmentRecord) logLine { return answered(r, "judged") }),
	"waiver":   lineFor(func(r outcome.WaiverRecord) logLine { return about(r.About, "", "%s", r.Waiver) }),
	"gate": lineFor(func(r outcome.GateRecord) logLine {
		var results []string
		for name, gate := range r.Gates.All {
			results = append(results, name+" "+string(gate.Result))
		}
		return about(r.About, "", "%s, on %.12s", strings.Join(results, ", "), r.Tree)
	}),
	"completion": lineFor(func(r outcome.CompletionRecord) logLine {
		return about(r.About, "done", "%.12s on %s", r.Commit, r.Branch)
	}),
	"refusal": lineFor(func(r outcome.RefusalRecord) logLine { return about(r.About, "refused", "the %s, as %s", r.Of, r.Why) }),
	"sendback": lineFor(func(r outcome.SendbackRecord) logLine {
		return about(r.About, "back", "the agent was sent back to work")
	}),
	"matrix": lineFor(func(r outcome.MatrixRecord) logLine { return logLine{text: "the operator set that of " + r.Workspace} }),
}
