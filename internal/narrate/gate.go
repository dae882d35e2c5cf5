package narrate

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/writ/writ/internal/gate/outcome"
)

func init() { maps.Copy(lines, gateLines) }

// about starts a line with the outcome's id.
func about(a outcome.About, label, form string, args ...any) Line {
	id, _, _ := strings.Cut(a.Outcome, "@")
	return Line{Label: label, Text: strings.TrimSuffix(id+": "+fmt.Sprintf(form, args...), ": ")}
}

func answered(r outcome.JudgmentRecord, label string) Line {
	return about(r.About, label, "%.12s, by %s: %d of %d pass", r.Packet, cmp.Or(outcome.Names(r.Panel), r.Reviewer.String()), len(r.Passed), len(r.Judgments))
}

var gateLines = map[string]func([]byte) (Line, error){
	"outcome": lineFor(func(r outcome.ProposalRecord) Line {
		return about(r.About, "", "version %d, proposed by the %s", r.Version, r.By)
	}),
	"basis": lineFor(func(r outcome.BasisRecord) Line {
		return about(r.About, "", "version %d approved, from %.12s on %s", r.Terms.Version, r.Terms.Base, r.Terms.Branch)
	}),
	"abandon": lineFor(func(r outcome.AbandonRecord) Line { return about(r.About, "", "%s", r.Note) }),
	"check": lineFor(func(r outcome.CheckRecord) Line {
		return about(r.About, "", "%s, status %d after %d ms%s", r.Name, r.ExitCode, r.DurationMS, map[bool]string{false: ", uncontained"}[r.Boxed])
	}),
	"packet": lineFor(func(r outcome.PacketRecord) Line {
		return about(r.About, "", "%.12s asks %s", r.Packet, strings.Join(r.Questions, " "))
	}),
	"opinion":  lineFor(func(r outcome.JudgmentRecord) Line { return answered(r, "") }),
	"judgment": lineFor(func(r outcome.JudgmentRecord) Line { return answered(r, "judged") }),
	"waiver":   lineFor(func(r outcome.WaiverRecord) Line { return about(r.About, "", "%s", r.Waiver) }),
	"gate": lineFor(func(r outcome.GateRecord) Line {
		var results []string
		for name, gate := range r.Gates.All {
			results = append(results, name+" "+string(gate.Result))
		}
		return about(r.About, "", "%s, on %.12s", strings.Join(results, ", "), r.Tree)
	}),
	"completion": lineFor(func(r outcome.CompletionRecord) Line {
		return about(r.About, "done", "%.12s on %s", r.Commit, r.Branch)
	}),
	"refusal": lineFor(func(r outcome.RefusalRecord) Line { return about(r.About, "refused", "the %s, as %s", r.Of, r.Why) }),
	"sendback": lineFor(func(r outcome.SendbackRecord) Line {
		return about(r.About, "back", "Writ refused the agent's stop, as the gate failed")
	}),
	"matrix": lineFor(func(r outcome.MatrixRecord) Line { return Line{Text: "the operator set that of " + r.Workspace} }),
}
