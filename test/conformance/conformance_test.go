//go:build unix

// Package conformance puts every adapter through the same cases, by way of the
// built hook and a real daemon, and reads each reply as that client would.
package conformance

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	harmless  = "cat README.md"
	forbidden = "echo >> ~/.claude/settings.json"
)

func TestAllowAndDeny(t *testing.T) {
	everyAdapter(t, "strict", func(r *run) {
		r.begin()
		novel := r.command(harmless)
		novel.text += `,"added_next_year":{"command":[null]}`
		for _, c := range []call{r.command(harmless), r.reading("src/app.py"), novel} {
			if got := r.expect(c, runs, ""); got.command != "" && got.command != harmless {
				r.t.Errorf("a read became %s", got.command)
			}
			r.finish(c)
		}
		for _, c := range []call{r.command(forbidden), r.writing("../.claude/settings.json", "{}")} {
			r.expect(c, blocked, "hook settings are the operator's alone")
		}
		r.expect(r.reading("../.ssh/id_rsa"), blocked, "secret")
		if why := r.end(); why != "" {
			r.t.Errorf("with no outcome, the model is sent back: %s", why)
		}
		r.recorded("allow", "result", "allow", "result", "allow", "result", "deny", "deny", "review")
	})
}

func TestContain(t *testing.T) {
	everyAdapter(t, "standard", func(r *run) {
		r.put("../canary", "home is visible\n")
		r.put("look.sh", "cat ~/canary >> seen; echo \"$1\" >> seen\n")
		r.begin()
		r.needBox()
		proposed := r.command(`sh look.sh "it's <é>"`)
		rewritten := r.expect(proposed, runs, "").command
		first, again := r.Run("", "/bin/sh", "-c", rewritten), r.Run("", "/bin/sh", "-c", rewritten)
		if seen, _ := os.ReadFile(filepath.Join(r.Project, "seen")); string(seen) != "it's <é>\n" || first.Exit != 0 || again.Exit == 0 {
			r.t.Errorf("%s wrote %q, with %+v and then %+v", rewritten, seen, first, again)
		}
		r.finish(proposed.with("COMMAND", rewritten))
		r.recorded("contain", "boxed", "result")
	})
}

func TestAResultFindsItsDecisionThroughARewriteAndARestart(t *testing.T) {
	everyAdapter(t, "standard", func(r *run) {
		r.begin()
		r.needBox()
		var want []string
		for _, command := range []string{"true; make", "true; bash -c make", "make \\\r\n 'all' \\\n test\r\n echo"} {
			c := r.command(command)
			c = c.with("COMMAND", r.expect(c, runs, "").command)
			r.Writ("stop")
			r.finish(c)
			want = append(want, "contain", "result")
		}
		r.recorded(want...)
	})
}

func TestAnApprovalFitsOneActionOnce(t *testing.T) {
	everyAdapter(t, "strict", func(r *run) {
		r.begin()
		shell, write := r.command("touch one"), r.writing("new.txt", "one")
		// To a server, a description may be the very thing that is written.
		mcp, unknown := call{r.mcp, values{"INPUT": values{"description": "one"}}}, call{r.unknown, values{"INPUT": values{"to": "one"}}}
		for _, c := range []struct {
			approved, changed call
			why               string
		}{
			{shell, r.command("touch two"), "change files"},
			{write, r.writing("new.txt", "two"), "change files"},
			{mcp, mcp.with("INPUT", values{"description": "two"}), "MCP server"},
			{unknown, unknown.with("INPUT", values{"to": "two"}), "does not know the tool"},
		} {
			request := r.held(c.approved, c.why)
			r.Writ("approve", request)
			if r.held(c.changed, c.why) == request {
				r.t.Errorf("%v shares a request with %v", c.changed.values, c.approved.values)
			}
			retry := c.approved.with("DESCRIPTION", "The same step, in other words")
			r.expect(retry, runs, "")
			r.finish(retry)
			r.held(c.approved, c.why)
		}
		r.recorded(slices.Repeat([]string{"review", "review", "review", "result", "review"}, 4)...)

		// Only a client that can tell that a person is there may ask in its own prompt.
		if r.attended != nil {
			r.env = slices.Concat(r.env, r.attended)
			r.expect(r.writing("other.txt", "one"), prompts, "`writ approve ")
		}
	})
}

func TestMalformedPayloadsAreBlocked(t *testing.T) {
	everyAdapter(t, "strict", func(r *run) {
		r.begin()
		c := r.command(harmless)
		r.expect(c, runs, "")
		whole := r.payload(r.client, r.pre, c)
		payloads := map[string]string{
			"nothing":             "",
			"no object":           "null",
			"a cut payload":       whole[:len(whole)-1],
			"two payloads":        whole + whole,
			"two commands":        strings.Replace(whole, `"command":`, `"comm\u0061nd":"touch one","command":`, 1),
			"arguments twice":     `{"` + r.arguments + `":{"command":"touch one"},` + whole[1:],
			"no arguments":        strings.Replace(whole, `"`+r.arguments+`":`, `"other":`, 1),
			"null for arguments":  strings.Replace(whole, `"`+r.arguments+`":`, `"`+r.arguments+`":null,"other":`, 1),
			"no command":          strings.Replace(whole, `"command":`, `"Command":`, 1),
			"a null command":      r.payload(r.client, r.pre, c.with("COMMAND", nil)),
			"a listed command":    r.payload(r.client, r.pre, c.with("COMMAND", strings.Fields(harmless))),
			"a numbered path":     r.payload(r.client, r.pre, r.reading("README.md").with("PATH", 1).with("CAT", 1)),
			"a relative folder":   r.payload(r.client, r.pre, c.with("DIR", "project")),
			"no run":              r.payload(r.client, r.pre, c.with("RUN", "")),
			"a stop, as a call":   r.payload(r.client, r.stop, call{}),
			"a result, as a call": r.payload(r.client, r.post, c),
		}
		for name, other := range clients {
			if name != r.name && (r.name != "claude" || other.borrowed == nil) {
				payloads[name+"'s payload"] = r.payload(other, other.pre, other.command(harmless))
			}
		}
		for what, payload := range payloads {
			out := r.hook("pre", payload)
			if got := r.verdict(out); got.fate != blocked || !strings.Contains(got.text, "Writ") {
				r.t.Errorf("with %s the call %s: %+v", what, got.fate, out)
			}
			if out := r.hook("stop", payload); r.sendback(out) != "" {
				r.t.Errorf("with %s the agent cannot stop: %+v", what, out)
			}
		}
	})
}

func TestADaemonThatCannotStartBlocksCallsAndNoStop(t *testing.T) {
	everyAdapter(t, "strict", func(r *run) {
		r.put("../.local/state/writ/ledger.db", strings.Repeat("not a database", 100))
		out := r.hook("pre", r.payload(r.client, r.pre, r.command(harmless)))
		if got := r.verdict(out); got.fate != blocked || !strings.Contains(got.text, "could not decide") {
			r.t.Errorf("the call %s: %+v", got.fate, out)
		}
		if out := r.hook("stop", r.payload(r.client, r.stop, call{})); r.sendback(out) != "" {
			r.t.Errorf("the agent cannot stop: %+v", out)
		}
	})
}

func TestTheStopGateSendsBackAndThenLetsGo(t *testing.T) {
	everyAdapter(t, "standard", func(r *run) {
		r.put("../.gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
		r.put("../plan.yaml", "id: work\ngoal: The app says done.\nscope: [src]\nchecks: [{name: tests, run: grep -q done src/app.py}]\n")
		r.Writ("outcome", "open", "../plan.yaml")
		r.Writ("outcome", "approve")
		r.needBox()
		heard := r.begin()
		edit := r.writing("src/new.py", "pass")
		r.expect(edit, runs, "")
		r.put("src/new.py", "pass\n")
		heard += r.finish(edit)
		// The second stop says nothing of the first, as some clients' flag for that is wrong.
		if first, second := r.end(), r.end(); !strings.Contains(first, "it is not done") || second != "" {
			r.t.Errorf("at two stops the model hears %q and %q", first, second)
		}
		if !strings.Contains(heard, "The app says done.") {
			r.t.Errorf("the brief is not in %q", heard)
		}
	})
}

func TestBorrowedHooksDecideACallOnce(t *testing.T) {
	t.Parallel()
	for name, entry := range clients {
		if entry.borrowed == nil {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			own := newRun(t, name, "strict")
			borrowed := &run{User: own.User, client: *entry.borrowed, t: t, name: "claude"}
			allowed := borrowed.command(harmless)

			// Claude Code's hook is the only one, so it decides.
			borrowed.begin()
			borrowed.expect(allowed, runs, "")
			borrowed.finish(allowed)
			borrowed.expect(borrowed.command(forbidden), blocked, "Writ denied")
			own.recorded("allow", "result", "deny")

			// Now both fire. A second decision would find the grant spent, and block the call.
			own.Writ("init", "--yes", "--agent", name)
			before := len(own.List("log", "--run", "run-1", "--type", "decision"))
			own.calls = borrowed.calls
			own.Writ("approve", own.held(own.command("touch one"), "change files"))
			for _, r := range []*run{borrowed, own} {
				r.calls = own.calls
				r.expect(r.command("touch one"), runs, "")
			}
			for _, r := range []*run{borrowed, own} {
				r.finish(r.command("touch one"))
			}
			decisions, results := own.List("log", "--run", "run-1", "--type", "decision"), own.List("log", "--run", "run-1", "--type", "result")
			if len(decisions) != before+2 || len(results) != 2 {
				t.Errorf("there are %d more decisions and %d more results, want 2 and 1", len(decisions)-before, len(results)-1)
			}
			for _, record := range own.List("log", "--run", "run-1", "--type", "run") {
				if record["agent"] != name {
					t.Errorf("the run is recorded as %v's", record["agent"])
				}
			}
		})
	}
}
