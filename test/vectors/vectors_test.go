package vectors

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/writtest"
)

func TestJSONReports(t *testing.T) {
	for _, v := range allVectors(t) {
		t.Run(v.Name, func(t *testing.T) {
			t.Parallel()
			withEach(t, func(t *testing.T, run verifier) {
				v.check(t, run(t, append([]string{"--json"}, v.Args...)...), v.jsonReport())
			})
		})
	}
}

// Between them these have every line that the text form can have, and each way of leaving one out.
var textLayouts = []string{
	"text.intact", "tamper.record-edited", "earlier.rolled-back", "earlier.of-the-empty-ledger", "root.unusual-commission",
	"partial.strange-run-id", "limit.largest-ledger", "record.findings-in-the-order-made", "record.findings-in-the-order-made.laundered",
	"tamper.claim-of-more-records", "outcome-scope.with-an-earlier-checkpoint", "outcome-scope.false-completion-is-reported",
	"witness.countersigned", "hub.left",
}

func TestTextReports(t *testing.T) {
	for _, name := range textLayouts {
		v := vectorNamed(t, name)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			withEach(t, func(t *testing.T, run verifier) { v.check(t, run(t, v.Args...), v.textReport()) })
		})
	}
}

// The batch stands in for the TypeScript command elsewhere. This is what it leaves out: standard input and each exit status.
func TestCommandsAsProcesses(t *testing.T) {
	for name, find := range map[string]func(*testing.T) command{"go": goCommand, "typescript": typeScriptCommand} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			program := find(t)
			for _, name := range []string{"text.intact", "call.executed-twice", "text.cut-in-a-record"} {
				v := vectorNamed(t, name)
				options, file := v.Args[:len(v.Args)-1], v.Args[len(v.Args)-1]
				v.check(t, program.feed(t, strings.NewReader(v.files[file]), append([]string{"-"}, options...)...), v.textReport())
			}
			v := vectorNamed(t, "time.ahead-in-another-zone")
			v.check(t, program.run(t, v.Args...), v.textReport())
			checkNoReport(t, program.run(t, "--trust-me"))
		})
	}
}

func vectorNamed(t *testing.T, name string) Vector {
	t.Helper()
	all := allVectors(t)
	i := slices.IndexFunc(all, func(v Vector) bool { return v.Name == name })
	if i < 0 {
		t.Fatalf("no vector is named %s", name)
	}
	return all[i]
}

func (v Vector) check(t *testing.T, got writtest.Output, want string) {
	t.Helper()
	exit := 1
	if v.Code == "ok" {
		exit = 0
	}
	if got.Stdout != want || got.Exit != exit {
		t.Errorf("\n got exit %d: %s\nwant exit %d: %s\n%s", got.Exit, got.Stdout, exit, want, got.Stderr)
	}
}

func (v Vector) jsonReport() string {
	return canonical(merge(v.Report, object{"message": messages()[v.Code]})) + "\n"
}

func (v Vector) textReport() string {
	var text strings.Builder
	write := func(format string, values ...any) { fmt.Fprintf(&text, format+"\n", values...) }
	switch message := messages()[v.Code]; {
	case v.Code == "ok":
		write("verified: %s", message)
	case v.Code == "breach":
		write("breach: %s", message)
	case v.Report["line"] == 0:
		write("refused: %s [%s]", message, v.Code)
	default:
		write("refused: %s [%s, line %d]", message, v.Code, v.Report["line"])
	}
	r := v.Report
	if checkpoint, verified := r["checkpoint"].(object); verified {
		write("  scope     %s, with %d of %d records", r["scope"], r["records"], checkpoint["size"])
		write("  ledger    %s, of tenant %s", checkpoint["ledger"], r["tenant"])
		write("  signed    %s", checkpoint["time"])
		if completed, has := r["completed"].(object); has {
			write("  completed tree %s", completed["tree"])
		}
		if r["extends"] != nil {
			write("  extends   a checkpoint of %d records", r["extends"])
		}
		if hub, joined := r["hub"].(object); joined {
			if hub["witnessed"] != nil {
				write("  witnessed %s", hub["witnessed"])
			}
			write("  hub       %.16s, of tenant %s", hub["key"], hub["tenant"])
		}
		if r["registry"] != nil {
			write("  registry  %.16s", r["registry"])
		}
		write("  root      %.16s, custody %s", r["root"], r["custody"])
		product, code := r["product"].(object), r["code_identity"].(object)
		write("  product   %s %s", product["name"], product["version"])
		for _, program := range slices.Sorted(maps.Keys(code)) {
			write("  code      %s %.16s", program, code[program])
		}
	}
	if zeros, derived := r["zeros"].(object); derived {
		write("\n  %d false authorizations", zeros["false_authorizations"])
		write("  %d unauthorized executions", zeros["unauthorized_executions"])
		write("  %d cross-tenant escapes", zeros["cross_tenant_escapes"])
		write("  %d approvals without evidence", zeros["approvals_without_evidence"])
		write("  %d unexplained outcomes", zeros["unexplained_outcomes"])
		for _, f := range v.Findings {
			write("  record %d: %s", f.Index, f.Finding)
		}
	}
	if sentences, listed := r["not_shown"].([]string); listed {
		write("\nNot shown:\n  - %s", strings.Join(sentences, "\n  - "))
	}
	return text.String()
}
