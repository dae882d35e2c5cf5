package cli

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/guard/undo"
	"github.com/writ/writ/verify/format"
)

// maxBrief is how much of an action fits on a line of the log.
const maxBrief = 100

// contentDigest matches what stands for a file's content in a summary, where that may be cut short.
var contentDigest = regexp.MustCompile(`(\[\d+ bytes [0-9a-f]{8})[0-9a-f]{24,}(?:\]\n?)?`)

// A logLine is one record in a few words.
type logLine struct {
	label string
	style style
	text  string
}

var recordLines = map[string]func([]byte) (logLine, error){
	"run": lineFor(func(r guard.RunRecord) logLine {
		return logLine{text: r.Agent + " began in " + cmp.Or(r.Workspace, "no workspace")}
	}),
	"policy": lineFor(func(r guard.PolicyRecord) logLine {
		return logLine{text: fmt.Sprintf("%.8s is in force in %s", r.Digest, cmp.Or(r.Workspace, "no workspace"))}
	}),
	"trust": lineFor(func(r guard.TrustRecord) logLine {
		if r.Digest == "" {
			return logLine{text: "withdrawn from the rules of " + r.Workspace}
		}
		return logLine{text: fmt.Sprintf("the rules of %s, as %.8s", r.Workspace, r.Digest)}
	}),
	"decision": lineFor(func(r guard.DecisionRecord) logLine {
		text := brief(r.Tool, r.Summary, r.Question)
		if r.Verdict == policy.Deny {
			if len(r.Effects) == 0 && len(r.Reasons) > 0 {
				text = strings.TrimSpace(text + " (" + r.Reasons[0].Message + ")")
			}
			text += "  [" + ruleNames(r.Reasons) + "]"
		} else if r.Route != "" {
			text += "  [" + strings.TrimSpace(string(r.Route)+" "+r.Request) + "]"
		}
		return logLine{string(r.Verdict), verdictStyles[r.Verdict], text}
	}),
	"request": lineFor(func(r approval.RequestRecord) logLine {
		return logLine{text: fmt.Sprintf("%s, %s risk", r.Request, r.Risk)}
	}),
	"answer": lineFor(func(r approval.AnswerRecord) logLine {
		return logLine{text: strings.TrimSuffix(fmt.Sprintf("%s: %s, by %s: %s", r.Request, r.Answer, r.By, r.Note), ": ")}
	}),
	"use":   lineFor(func(r approval.UseRecord) logLine { return logLine{text: r.Request + ", granted by " + r.By} }),
	"close": lineFor(func(r approval.CloseRecord) logLine { return logLine{text: r.Request + ": " + r.Why} }),
	"result": lineFor(func(r guard.ResultRecord) logLine {
		if r.ExitCode != nil && *r.ExitCode != 0 {
			return logLine{text: fmt.Sprintf("%s, exit status %d", r.Status, *r.ExitCode)}
		}
		return logLine{text: r.Status}
	}),
	"execution": lineFor(func(r guard.ExecutionRecord) logLine {
		return logLine{label: "exec", text: r.Program + map[bool]string{true: ", in the box", false: ", with no box"}[r.Boxed]}
	}),
	"exit": lineFor(func(r guard.ExitRecord) logLine {
		how := fmt.Sprint("status ", r.Code)
		if r.Signal != 0 {
			how = fmt.Sprint("signal ", r.Signal)
		}
		return logLine{text: fmt.Sprintf("%s, after %d ms", cmp.Or(r.Fault, how), r.DurationMS)}
	}),
	"hosts": lineFor(func(r guard.HostsRecord) logLine {
		return logLine{text: fmt.Sprintf("%s open to %s until %.19s UTC", strings.Join(r.Hosts, " "), r.Workspace, r.Until)}
	}),
	"snapshot": lineFor(func(r undo.SnapshotRecord) logLine {
		return logLine{label: "save", text: fmt.Sprintf("the %s, before step %s", r.Scope, r.Step)}
	}),
	"change": lineFor(func(r undo.ChangeRecord) logLine {
		return logLine{text: plural(r.Paths, "path") + " in step " + r.Step}
	}),
	"undo": lineFor(func(r undo.RevertRecord) logLine {
		return logLine{text: plural(len(r.Reverts), "step") + ", as step " + r.Step}
	}),
	"prune": lineFor(func(r undo.PruneRecord) logLine {
		return logLine{text: plural(r.Steps, "old step") + " of " + r.Workspace}
	}),
	"start": lineFor(func(r authority.StartRecord) logLine {
		return logLine{label: "daemon", text: fmt.Sprintf("%s %s started, with the code %.16s", r.Product.Name, r.Product.Version, r.Code[format.ProductName])}
	}),
	"commission": lineFor(func(r authority.CommissionRecord) logLine {
		return logLine{label: "root", text: fmt.Sprintf("commission %d: %s", r.Serial, strings.Join(r.Changes, "; "))}
	}),
	"checkpoint": lineFor(func(r authority.CheckpointRecord) logLine {
		if r.Scope == "" {
			return logLine{label: "export", text: "a checkpoint"}
		}
		return logLine{label: "export", text: "a package of the " + r.Scope}
	}),
	"stop": lineFor(func(guard.StopRecord) logLine { return logLine{text: "the agent ended its turn"} }),
}

func recordTypes() []string { return slices.Sorted(maps.Keys(recordLines)) }

func lineFor[T any](describe func(T) logLine) func([]byte) (logLine, error) {
	return func(body []byte) (logLine, error) {
		var record T
		err := json.Unmarshal(body, &record)
		return describe(record), err
	}
}

func (a *app) printRecord(record ledger.Record) error {
	if a.json {
		a.out.raw(record.Body)
		return nil
	}
	var line logLine
	if describe := recordLines[record.Type]; describe != nil {
		var err error
		if line, err = describe(record.Body); err != nil {
			return fmt.Errorf("record %d: %w", record.Index, err)
		}
	}
	when := fmt.Sprintf("%s  %-8.8s", record.Time.Format(time.DateTime), record.Run)
	label := fmt.Sprintf("%-7s", cmp.Or(line.label, record.Type))
	a.out.linef("%5d  %s  %s  %s", record.Index, a.out.paint(dim, when), a.out.paint(line.style, label), line.text)
	return nil
}

// brief names an action in one short line.
func brief(tool, summary string, q policy.Question) string {
	if summary == "" && len(q.Effects) > 0 && q.Effects[0].Target != tool {
		summary = q.Effects[0].Target
	}
	if q.Workspace != "" && tool != "Bash" {
		summary = strings.ReplaceAll(summary, q.Workspace+"/", "")
	}
	summary = shorten(contentDigest.ReplaceAllString(summary, "$1]"))
	if tool == "Bash" {
		return summary
	}
	return strings.TrimSpace(tool + " " + summary)
}

func shorten(text string) string {
	if len(text) <= maxBrief {
		return text
	}
	return strings.ToValidUTF8(text[:maxBrief], "") + "…"
}
