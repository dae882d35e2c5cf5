package writ_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/host/model/modeltest"
	"github.com/writ/writ/internal/writtest"
)

var (
	packetDigest = regexp.MustCompile(`"packet": "([0-9a-f]+)"`)
	questionIDs  = regexp.MustCompile(`\{"question": "([^"]+)"`)
	waiverIDs    = regexp.MustCompile(`"waiver":"(\w+)"`)
)

// answerTo gives every question of a packet one verdict, citing the added line that holds some text.
func answerTo(packet, verdict, cited string) string {
	var line string
	if found := regexp.MustCompile(`(?m)^(\d+) \+\|.*` + regexp.QuoteMeta(cited)).FindStringSubmatch(packet); cited != "" && found != nil {
		line = found[1]
	}
	var answers []string
	for _, id := range questionIDs.FindAllStringSubmatch(packet, -1) {
		answers = append(answers, fmt.Sprintf(`{"question":%q,"reason":"So it reads.","lines":[%s],"verdict":%q}`, id[1], line, verdict))
	}
	return fmt.Sprintf(`{"packet":%q,"answers":[%s]}`, packetDigest.FindStringSubmatch(packet)[1], strings.Join(answers, ","))
}

func userOf(ts *testscript.TestScript) *writtest.User { return ts.Value("user").(*writtest.User) }

const gitIdentity = "[user]\nname = Ann\nemail = ann@example.com\n"

var gateCommands = map[string]func(*testscript.TestScript, bool, []string){
	// repository commits the project, but for an outcome's file.
	"repository": func(ts *testscript.TestScript, _ bool, _ []string) {
		writtest.Need(userOf(ts).T, "python3")
		ts.Check(os.WriteFile(ts.MkAbs("../.gitconfig"), []byte(gitIdentity), 0o600))
		ts.Check(ts.Exec("sh", "-c", "git init -qb main && git add -A -- ':!*.yaml' && git commit -qm Start"))
	},
	// answer FILE VERDICT [CITED] writes an answer to the waiting packet.
	"answer": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(answerTo(userOf(ts).Writ("packet", "show"), args[1], append(args, "")[2])), 0o600))
	},
	// waive accepts all that can be in the last gate.
	"waive": func(ts *testscript.TestScript, _ bool, _ []string) {
		for _, id := range waiverIDs.FindAllStringSubmatch(userOf(ts).Writ("outcome", "show", "--json"), -1) {
			userOf(ts).Writ("waive", id[1], "--note", "Seen.")
		}
	},
	// unchanged checks the last refusal's digests of canonical state.
	"unchanged": func(ts *testscript.TestScript, _ bool, _ []string) {
		if refusal := userOf(ts).List("log", "--type", "refusal", "--last", "1")[0]; refusal["state_before"] == nil || refusal["state_before"] != refusal["state_after"] {
			ts.Fatalf("the refusal is %v", refusal)
		}
	},
}

// A planner is a user with an approved outcome, and work done on it.
type planner struct{ owner }

func newPlanner(t *testing.T, config, plan string) planner {
	t.Parallel()
	p := planner{owner{writtest.NewUser(t), t}}
	p.write("../.gitconfig", gitIdentity)
	p.write("../.config/writ/config.yaml", config)
	p.write("../plan.yaml", "id: work\ngoal: Work.\nscope: [src]\nchecks: [{name: tests, run: grep -q done src/app.py}]\n"+plan)
	p.Writ("outcome", "open", "../plan.yaml")
	p.Writ("outcome", "approve")
	p.write("src/app.py", "print('done')\n")
	return p
}

func (p planner) write(name, text string) {
	guardtest.WriteFile(p.t, filepath.Join(p.Project, name), text)
}

func (p planner) gate(exit int, text string) {
	p.t.Helper()
	p.expect(exit, text, "writ", "gate", "--uncontained")
}

func (p planner) git(args ...string) string {
	p.t.Helper()
	out := p.Run("", writtest.Need(p.t, "git"), args...)
	if out.Exit != 0 {
		p.t.Fatalf("git %v: %+v", args, out)
	}
	return strings.TrimSpace(out.Stdout)
}

func TestTheReviewerIsAnotherMakersWhereThereIsOne(t *testing.T) {
	for _, provider := range []string{"anthropic", "openai", "gemini"} {
		t.Run(provider, func(t *testing.T) {
			var asked atomic.Int32
			authors := modeltest.Serve(t, "openai", func(modeltest.Received) modeltest.Scripted {
				t.Error("the author's own maker was asked")
				return modeltest.Scripted{}
			})
			others := modeltest.Serve(t, provider, func(r modeltest.Received) modeltest.Scripted {
				if r.Key != "made-up" || strings.Contains(r.User, "hunter2hunter2") {
					t.Errorf("the seat got the key %q, and %s", r.Key, r.User)
				}
				return []modeltest.Scripted{{CutOff: true}, {Text: answerTo(r.User, "fail", "done")}, {Text: answerTo(r.User, "pass", "")}}[asked.Add(1)-1]
			})
			p := newPlanner(t, fmt.Sprintf(`seats:
- {name: authors, provider: openai, model: m, base_url: %q}
- {name: others, provider: %s, maker: other, model: m, base_url: %q, key_env: SEAT_KEY}`, authors, provider, others), "criteria: [It says that it is done.]\n")
			allowed(t, p.Propose("run", "call", "ls"))
			p.Env = append(p.Env, "SEAT_KEY=made-up")
			p.write("src/settings.py", `URL = "postgres://app:hunter2hunter2@db/app"`+"\n")

			p.gate(1, "cut off")
			p.gate(1, "src/app.py:1: ")
			p.write("src/app.py", "print('not yet')\n")
			p.gate(1, "No reviewer is asked while another gate fails")
			p.write("src/app.py", "print('all done')\n")
			p.gate(0, "judged by others\n")
			p.gate(0, "is clear")
			if asked.Load() != 3 {
				t.Errorf("the seat was asked %d times", asked.Load())
			}
		})
	}
}

func TestASeatOfTheAuthorsMakerIsMarkedAndCanBeMeasured(t *testing.T) {
	url := modeltest.Serve(t, "openai", func(r modeltest.Received) modeltest.Scripted {
		return modeltest.Scripted{Text: answerTo(r.User, "pass", "")}
	})
	p := newPlanner(t, fmt.Sprintf("seats: [{name: only, provider: openai, model: m, base_url: %q}]", url), "criteria: [It is done.]\n")
	allowed(t, p.Propose("run", "call", "ls"))
	p.gate(0, "judged by only (same provider)")
	p.expect(0, `"same_provider":true`, "writ", "log", "--type", "judgment", "--json")

	report := p.List("seats", "measure", "only")[0]
	caught, passed := report["caught"].(map[string]any), report["passed"].(map[string]any)
	if caught["count"] != 0.0 || caught["of"].(float64) < 20 || passed["count"] != passed["of"] {
		t.Errorf("a seat that passes everything catches %v and passes %v", caught, passed)
	}
}

func TestOfRacingCompletionsOneWinsAndGitIsRepaired(t *testing.T) {
	writtest.Long(t)
	p := newPlanner(t, "", "")
	p.gate(0, "is clear")
	// Git cannot be written just now, as if the daemon had died between the ledger and it.
	p.write(".git/refs/notes", "")
	var racers sync.WaitGroup
	var won atomic.Int32
	for range 6 {
		racers.Go(func() {
			if out := p.Run("", "writ", "complete"); strings.Contains(out.Stderr, "is completed in the ledger") {
				won.Add(1)
			}
		})
	}
	racers.Wait()
	completions := p.List("log", "--type", "completion")
	if won.Load() != 1 || len(completions) != 1 || p.git("for-each-ref", "refs/writ") != "" {
		t.Fatalf("%d won, with the records %v", won.Load(), completions)
	}

	writtest.Must(t, os.Remove(filepath.Join(p.Project, ".git/refs/notes")))
	for range 2 {
		p.Writ("stop")
		p.Writ("status")
		writtest.Eventually(t, "the ref is where the ledger says", func() bool {
			return p.git("for-each-ref", "--format=%(objectname)", "refs/writ") == completions[0]["commit"]
		})
		p.git("update-ref", "refs/writ/canonical/main", "HEAD") // as contained code could
	}
	p.Writ("anchor", "-o", "../anchor.json")
	p.expect(0, "was completed", "writ", "admit", "--anchor", "../anchor.json", completions[0]["commit"].(string))
}

func TestEachCompletionKeepsItsNote(t *testing.T) {
	writtest.Long(t)
	p := newPlanner(t, "", "")
	p.Writ("anchor", "-o", "../anchor.json")
	complete := func(text string) string {
		p.write("src/app.py", text)
		p.git("commit", "-qam", "Work")
		p.gate(0, "is clear")
		return p.List("complete")[0]["completion"].(map[string]any)["commit"].(string)
	}
	again := func() string {
		p.Writ("outcome", "open", "../plan.yaml")
		return p.Writ("outcome", "approve")
	}
	first := complete("done once")
	p.git("rm", "-q", "README.md")
	p.git("commit", "-qm", "Between two outcomes")
	if offer := again(); !strings.Contains(offer, "ungated   README.md") {
		t.Errorf("the operator is shown\n%s", offer)
	}
	second := complete("done twice")
	// The same id again, on a branch whose name git cannot have beside the old one.
	p.git("branch", "-m", "main/next")
	again()
	third := complete("done three times")

	p.git("update-ref", "-d", "refs/notes/writ")
	p.expect(1, "completed already", "writ", "complete")
	for _, commit := range []string{first, second, third} {
		p.Writ("admit", "--anchor", "../anchor.json", commit)
	}
}

func TestAuthorityDoesNotCrossWorkspaces(t *testing.T) {
	writtest.Long(t)
	p := newPlanner(t, "", "criteria: [It is done.]\n")
	first := p.Project
	p.gate(1, "no-answer")
	p.write("../answer.json", answerTo(p.Writ("packet", "show"), "pass", ""))
	p.Writ("packet", "answer", "../answer.json")
	p.gate(0, "is clear")

	// The very same files, plan and id, in another folder.
	p.copy(first, first+"-copy")
	p.Project = first + "-copy"
	p.expect(2, "no such outcome", "writ", "complete", "work")
	p.Writ("outcome", "open", "../plan.yaml")
	p.expect(1, "not approved", "writ", "complete")
	p.Writ("outcome", "approve")
	p.expect(1, "no gate has run", "writ", "complete")
	p.gate(1, "no-answer")
	p.expect(1, "not for a packet of this outcome", "writ", "packet", "answer", "../answer.json")
	p.Project = first
	p.Writ("complete")
}

func TestABreachDuringTheWorkFailsTheGate(t *testing.T) {
	p := newPlanner(t, "", "")
	p.Breaches = true
	p.gate(0, "is clear")
	refused(t, p.Propose("run", "denied", "writ complete"), "denied")
	p.Run(strings.Replace(p.Payload("run", "denied", "Bash", nil), "PreToolUse", "PostToolUse", 1), "writ-hook", "codex", "post")
	p.expect(1, "ran-unpermitted", "writ", "complete")
}

func TestAServerTakesOnlyCompletedWork(t *testing.T) {
	p := newPlanner(t, "", "")
	p.Writ("anchor", "-o", "../anchor.json")
	p.git("clone", "-q", "--bare", ".", "../server.git")
	hook := filepath.Join(p.Home, "server.git/hooks/pre-receive")
	p.write("../server.git/hooks/pre-receive", "#!/bin/sh\nexec env -u HOME writ admit --anchor ../anchor.json --pre-receive --branch main\n")
	writtest.Must(t, os.Chmod(hook, 0o700))
	git := writtest.Need(t, "git")

	p.git("commit", "-qam", "Work")
	p.expect(1, "no completion is noted", git, "push", "../server.git", "main")
	p.git("push", "../server.git", "main:draft")
	p.gate(0, "is clear")
	p.Writ("complete")
	p.expect(0, "was completed", git, "push", "../server.git", "main", "refs/notes/writ")
	p.write("src/app.py", "print('done, and more')\n")
	p.git("commit", "-qam", "More")
	p.expect(1, "no completion is noted", git, "push", "../server.git", "main")
}

func TestAStopIsRefusedOnlyForFailedWorkAndNotForEver(t *testing.T) {
	writtest.Long(t)
	p := newPlanner(t, "", "")
	event := func(name, hook string) string {
		return p.Run(strings.Replace(p.Payload("run", "call", "Bash", nil), "PreToolUse", name, 1), "writ-hook", "codex", hook).Stdout
	}
	if told := event("SessionStart", "start"); !strings.Contains(told, "Goal: Work.") {
		t.Errorf("the agent is told %q", told)
	}
	p.write("README.md", "The user's own edit, outside the scope.\n")
	allowed(t, p.Propose("run", "read", "ls"))
	if answer := event("Stop", "stop"); answer != "" {
		t.Errorf("a turn that only read gets %s", answer)
	}

	patch := map[string]any{"command": "*** Begin Patch\n*** Add File: src/new.py\n+pass\n*** End Patch"}
	var answers []string
	for _, content := range []string{"a", "a", "b", "c", "d", "e", "f"} {
		allowed(t, p.Run(p.Payload("run", "edit", "apply_patch", patch), "writ-hook", "codex", "pre"))
		p.write("src/app.py", content)
		answers = append(answers, map[bool]string{true: "back", false: "stop"}[strings.Contains(event("Stop", "stop"), "README.md: ")])
	}
	if strings.Join(answers, " ") != "back stop back back back stop back" {
		t.Errorf("the stops go: %s", answers)
	}
}
