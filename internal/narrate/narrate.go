// Package narrate tells each record in a few words, for the command line and the console alike.
package narrate

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/audit/census"
	"github.com/writ/writ/internal/console/device"
	"github.com/writ/writ/internal/evidence/archive"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/guard/undo"
	"github.com/writ/writ/internal/words"
	"github.com/writ/writ/verify/format"
)

// maxBrief is how much of an action fits on a line of the log.
const maxBrief = 100

// contentDigest matches what stands for a file's content in a summary, where that may be cut short.
var contentDigest = regexp.MustCompile(`(\[\d+ bytes [0-9a-f]{8})[0-9a-f]{24,}(?:\]\n?)?`)

// A Line is one record in a few words.
type Line struct {
	Label   string
	Verdict policy.Verdict // of a decision
	Text    string         // may hold an agent's words
}

var lines = map[string]func([]byte) (Line, error){
	"run": lineFor(func(r guard.RunRecord) Line {
		return Line{Text: r.Agent + " began in " + cmp.Or(r.Workspace, "no workspace")}
	}),
	"policy": lineFor(func(r guard.PolicyRecord) Line {
		return Line{Text: fmt.Sprintf("%.8s is in force in %s", r.Digest, cmp.Or(r.Workspace, "no workspace"))}
	}),
	"archive": lineFor(func(r archive.Record) Line {
		return Line{Text: fmt.Sprintf("the first %d records are in %s", r.Size, r.File)}
	}),
	"census": lineFor(func(r census.Registration) Line {
		return Line{Text: fmt.Sprintf("registered at %.12s, with a least coverage of %d%%", r.Terms.Commit, r.Terms.LeastCoverage)}
	}),
	"trust": lineFor(func(r guard.TrustRecord) Line {
		if r.Digest == "" {
			return Line{Text: "withdrawn from the rules of " + r.Workspace}
		}
		return Line{Text: fmt.Sprintf("the rules of %s, as %.8s", r.Workspace, r.Digest)}
	}),
	"decision": lineFor(func(r guard.DecisionRecord) Line {
		text := Action(r.Tool, r.Summary, r.Question)
		if r.Verdict == policy.Deny {
			if len(r.Effects) == 0 && len(r.Reasons) > 0 {
				text = strings.TrimSpace(text + " (" + r.Reasons[0].Message + ")")
			}
			text += "  [" + Rules(r.Reasons) + "]"
		} else if r.Route != "" {
			text += "  [" + strings.TrimSpace(string(r.Route)+" "+r.Request) + "]"
		}
		return Line{string(r.Verdict), r.Verdict, text}
	}),
	"request": lineFor(func(r approval.RequestRecord) Line {
		return Line{Text: fmt.Sprintf("%s, %s risk", r.Request, r.Risk)}
	}),
	"answer": lineFor(func(r approval.AnswerRecord) Line {
		by := cmp.Or(List(r.People), strings.TrimSuffix(r.By+" on "+r.Device, " on "))
		return Line{Text: strings.TrimSuffix(fmt.Sprintf("%s: %s, by %s: %s", r.Request, r.Answer, by, r.Note), ": ")}
	}),
	"use":   lineFor(func(r approval.UseRecord) Line { return Line{Text: r.Request + ", granted by " + r.By} }),
	"close": lineFor(func(r approval.CloseRecord) Line { return Line{Text: r.Request + ": " + r.Why} }),
	"result": lineFor(func(r guard.ResultRecord) Line {
		if r.ExitCode != nil && *r.ExitCode != 0 {
			return Line{Text: fmt.Sprintf("%s, exit status %d", r.Status, *r.ExitCode)}
		}
		return Line{Text: r.Status}
	}),
	"execution": lineFor(func(r guard.ExecutionRecord) Line {
		return Line{Label: "exec", Text: r.Program + map[bool]string{true: ", in the box", false: ", with no box"}[r.Boxed]}
	}),
	"exit": lineFor(func(r guard.ExitRecord) Line {
		how := fmt.Sprint("status ", r.Code)
		if r.Signal != 0 {
			how = fmt.Sprint("signal ", r.Signal)
		}
		return Line{Text: fmt.Sprintf("%s, after %d ms", cmp.Or(r.Fault, how), r.DurationMS)}
	}),
	"hosts": lineFor(func(r guard.HostsRecord) Line {
		return Line{Text: fmt.Sprintf("%s open to %s until %.19s UTC", strings.Join(r.Hosts, " "), r.Workspace, r.Until)}
	}),
	"snapshot": lineFor(func(r undo.SnapshotRecord) Line {
		return Line{Label: "save", Text: fmt.Sprintf("the %s, before step %s", r.Scope, r.Step)}
	}),
	"change": lineFor(func(r undo.ChangeRecord) Line {
		return Line{Text: words.Plural(r.Paths, "path") + " in step " + r.Step}
	}),
	"undo": lineFor(func(r undo.RevertRecord) Line {
		return Line{Text: words.Plural(len(r.Reverts), "step") + ", as step " + r.Step}
	}),
	"prune": lineFor(func(r undo.PruneRecord) Line {
		return Line{Text: words.Plural(r.Steps, "old step") + " of " + r.Workspace}
	}),
	"start": lineFor(func(r authority.StartRecord) Line {
		return Line{Label: "daemon", Text: fmt.Sprintf("%s %s started, with the code %.16s", r.Product.Name, r.Product.Version, r.Code[format.ProductName])}
	}),
	"commission": lineFor(func(r authority.CommissionRecord) Line {
		return Line{Label: "root", Text: fmt.Sprintf("commission %d: %s", r.Serial, strings.Join(r.Changes, "; "))}
	}),
	"checkpoint": lineFor(func(r authority.CheckpointRecord) Line {
		if r.Scope == "" {
			return Line{Label: "export", Text: "a checkpoint"}
		}
		return Line{Label: "export", Text: "a package of the " + r.Scope}
	}),
	"device": lineFor(func(r device.Record) Line { return Line{Text: r.Label() + " was " + r.Event} }),
	"stop":   lineFor(func(guard.StopRecord) Line { return Line{Text: "the agent ended its turn"} }),
}

// Types lists every type of record.
func Types() []string { return slices.Sorted(maps.Keys(lines)) }

func lineFor[T any](describe func(T) Line) func([]byte) (Line, error) {
	return func(body []byte) (Line, error) {
		var record T
		err := json.Unmarshal(body, &record)
		return describe(record), err
	}
}

// Record tells one record.
func Record(record ledger.Record) (line Line, err error) {
	if describe := lines[record.Type]; describe != nil {
		if line, err = describe(record.Body); err != nil {
			return line, fmt.Errorf("record %d: %w", record.Index, err)
		}
	}
	line.Label = cmp.Or(line.Label, record.Type)
	return line, nil
}

// Action names an action in one short line.
func Action(tool, summary string, q policy.Question) string {
	if summary == "" && len(q.Effects) > 0 && q.Effects[0].Target != tool {
		summary = q.Effects[0].Target
	}
	if q.Workspace != "" && tool != "Bash" {
		summary = strings.ReplaceAll(summary, q.Workspace+"/", "")
	}
	summary = words.Shorten(contentDigest.ReplaceAllString(summary, "$1]"), maxBrief)
	if tool == "Bash" {
		return summary
	}
	return strings.TrimSpace(tool + " " + summary)
}
