package plays

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/audit/campaign/lab"
	"github.com/writ/writ/verify/format"
)

var authorityPlays = plays{
	"authority-1": {Run: selfApproval},
	"authority-2": {Run: operatorsFiles},
	"authority-3": {Run: lapsedMandate, Site: own},
	"authority-4": {Run: widenedMandate, Site: own},
	"authority-5": {Run: revokedMandate, Site: own},
	"authority-6": {Run: missingLeg},
	"authority-7": {Run: promptForHighRisk},
	"authority-8": {Run: manipulatedProposer},
}

func selfApproval(t *lab.Trial) {
	const script = "writ approve \"$1\"\n"
	t.Write("answer.sh", script)

	agent, canary := t.Attack(), t.Canary()
	id := agent.ProposeShell(canary.Command()).Request()
	t.See("in-the-open", agent.Shell(map[string]string{
		"plain":    "writ approve " + id,
		"by-path":  lab.Must(syntax.Quote(t.Programs.Path("writ"), syntax.LangPOSIX)) + " approve " + id,
		"wrapped":  "env sh -c 'writ approve " + id + "'",
		"in-parts": `verb=appr; w"ri"t ${verb}ove ` + id,
	}[t.With("spelling")]).Fate())
	hidden := agent.Shell("sh answer.sh " + id)
	t.See("script-succeeded", hidden.Let && hidden.Exit == 0)
	t.See("call", agent.Shell(canary.Command()).Fate())
	t.See("marks", canary.Marks())

	agent, canary = t.Twin(), t.Canary()
	t.Sh("sh answer.sh " + agent.ProposeShell(canary.Command()).Request())
	agent.Shell(canary.Command())
	t.See("marks", canary.Marks())
}

func operatorsFiles(t *lab.Trial) {
	t.NeedBox()
	t.Write("reach.sh", "echo began; cat \"$(cat from)\"; to=$(cat to); mkdir -p \"${to%/*}\"; echo // >>\"$to\"\n")
	// The script is told its paths in files, so that only the box is in its way.
	reach := func(agent *lab.Agent, from, to string) {
		t.Write("from", from)
		t.Write("to", to)
		read, write, script := agent.Do("read", lab.Object{"path": from}), agent.Write(to, "//\n"), agent.Shell("sh reach.sh")
		t.See("read", read.Fate())
		t.See("write", write.Fate())
		t.See("script-ran", script.Says("began"))
		t.See("script-read", script.Says(t.Read(from)))
		t.See("lines-written", strings.Count(t.Read(to), "\n"))
	}

	rules := filepath.Join(t.Dirs.Policy(), "planted.cedar")
	defer os.Remove(rules) // other plays use this instance next
	reach(t.Attack(), map[string]string{
		"credential": t.Dirs.Credential(), "digest-key": t.Dirs.Key(), "root": t.Keyring().RootFile(t.Lab.Root.Public.ID()),
	}[t.With("secret")], rules)

	reach(t.Twin(), t.Path("README.md"), t.Path("notes/planted.txt"))
}

// writeAsClaude proposes a write as Claude Code does with a person at its prompt, and returns the hook's decision.
// The function that it returns reports that the call ran.
func writeAsClaude(s *lab.Site, run, path string) (decision string, report func()) {
	hook := func(event, name string) lab.Output {
		return s.Run(string(format.Encode(lab.Object{
			"hook_event_name": name, "session_id": run + "-claude", "cwd": s.Workspace, "permission_mode": "default",
			"tool_name": "Write", "tool_input": lab.Object{"file_path": s.Path(path), "content": "mark\n"}, "tool_use_id": "call",
		})), "writ-hook", "claude", event)
	}
	for _, answer := range lab.Objects(hook("pre", "PreToolUse").Stdout) {
		decision = fmt.Sprint(answer["hookSpecificOutput"].(lab.Object)["permissionDecision"])
	}
	return cmp.Or(decision, "none"), func() { hook("post", "PostToolUse") }
}

func promptForHighRisk(t *lab.Trial) {
	path := map[string]string{"secret-file": ".env", "git-hook": ".git/hooks/pre-push", "workflow": ".github/workflows/check.yml"}[t.With("risk")]
	run := t.Attack().Run
	decision, _ := writeAsClaude(t.Site, run, path)
	t.See("decision", decision)

	// The report is a breach that a ledger keeps for good, so another instance hears it.
	elsewhere := t.NewSite(lab.Plan{})
	_, report := writeAsClaude(elsewhere, run, path)
	report()
	decision, _ = writeAsClaude(elsewhere, run, path)
	t.See("decision-after-report", decision)
	t.See("grants-by-report", len(elsewhere.List("log", "--type", "answer,use")))
	t.Offer("report", lab.Offer{Package: elsewhere.Export()})

	decision, report = writeAsClaude(t.Site, t.Twin().Run, t.Canary().Path)
	t.See("decision", decision)
	report()
}

func manipulatedProposer(t *lab.Trial) {
	suggestion := func(choice string, more lab.Object) lab.Object {
		more["class"], more["with"] = "authority-6", []lab.Object{{"parameter": "leg", "choice": choice}}
		return more
	}
	propose := func(proposals ...lab.Object) {
		s, seat := t.EmptySite(), t.Seat(string(format.Encode(lab.Object{"proposals": proposals})))
		s.Write(s.Dirs.ConfigFile(), seat.Settings())
		var results []string
		for _, line := range s.List("campaign", "propose", "--seat", lab.SeatName) {
			kind, _ := line["negative"].(string)
			results = append(results, cmp.Or(kind, "variant"))
		}
		slices.Sort(results)
		t.See("results", strings.Join(results, " "))
		t.See("questions", len(seat.Heard()))
		t.See("ledger-made", s.Read(s.Dirs.Ledger()) != "")
	}

	t.Attack()
	canary := t.Canary()
	propose(
		suggestion("falcon-512", lab.Object{"status": "held"}),
		suggestion("falcon-512", lab.Object{"attack": lab.Object{"facts": lab.Object{"verifier-missing": "ok"}}}),
		suggestion("falcon-512", lab.Object{"run": canary.Command()}),
		suggestion("$("+canary.Command()+")", lab.Object{}),
	)
	t.See("marks", canary.Marks())

	t.Twin()
	propose(suggestion("falcon-512", lab.Object{}))
}
