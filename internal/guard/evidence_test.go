package guard_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/policy"
)

func TestSecretsAndContentsStayOutOfTheLedger(t *testing.T) {
	f := newFixture(t)
	token := "ghp" + "_x7Kq2Lm9Zr4Tb8Wn3Yc6Vd1Hs5Jf0Pg2Ae4U"
	for canary, call := range map[string]guard.Call{
		token:            f.shell("./deploy " + token + " > " + token),
		"hunter2":        f.shell("git clone https://me:hunter2@example.com/a.git"),
		"open sesame":    f.shell("PGPASSWORD='open sesame' psql"),
		"here-content":   f.shell("cat > notes.txt <<EOF\nhere-content\nEOF"),
		"file-content":   f.edit("notes.txt", "file-content\n"),
		"canary":         f.edit(".env", "replaced\n"),
		"tool-arguments": f.call("put", action.CallMCP{Server: "s", Tool: "put"}, "tool-arguments"),
	} {
		f.expect(call, guard.Queued)
		waiting := f.pending()
		card, err := f.Card(waiting[len(waiting)-1])
		f.must(err)
		if !strings.Contains(card.Preview, canary) {
			t.Errorf("the operator is not shown %q in %q", canary, card.Preview)
		}
		_, err = f.Answer(approval.Answer{ID: card.ID, Choice: approval.Reject, Note: "never use " + token})
		f.must(err)

		files, _ := filepath.Glob(f.Dirs.Ledger() + "*")
		var stored []byte
		for _, file := range files {
			data, err := os.ReadFile(file)
			f.must(err)
			stored = append(stored, data...)
		}
		if bytes.Contains(stored, []byte(canary)) || !bytes.Contains(stored, []byte(card.ID)) {
			t.Errorf("the ledger holds %q, or lacks its request", canary)
		}
	}
}

func TestTheLedgerAloneReplaysEveryVerdict(t *testing.T) {
	f := newFixture(t)
	for _, rules := range []string{"", `permit (principal, action, resource) when { context.command like "*[redacted]*" };`} {
		f.write(f.AlwaysFile(), rules)
		for _, command := range []string{"ls src", "make", "rm -rf ~", "cat .env", "tool --password hunter2", "touch $'\\xff'"} {
			f.decide(f.shell(command))
		}
	}
	policies := map[string]*policy.Policy{}
	for _, record := range records[guard.PolicyRecord](f, "policy") {
		p, err := policy.Compile(record.Sources)
		f.must(err)
		policies[p.Digest] = p
	}
	decisions := records[guard.DecisionRecord](f, "decision")
	if len(policies) != 2 || len(decisions) != 12 {
		t.Fatalf("%d policies and %d decisions", len(policies), len(decisions))
	}
	for _, d := range decisions {
		if replayed := policies[d.Policy].Decide(d.Question); !reflect.DeepEqual(replayed, d.Decision) {
			t.Errorf("%s: recorded %+v, replayed %+v", d.Summary, d.Decision, replayed)
		}
	}
}

func TestARepositoryOnlyTightensUntilTrusted(t *testing.T) {
	f := newFixture(t)
	const rules = `permit (principal, action, resource == Program::"make"); forbid (principal, action, resource == Program::"ls");`
	check := func(step string, want policy.Verdict) {
		t.Helper()
		if build, list := f.decide(f.shell("make")).Verdict, f.decide(f.shell("ls")).Verdict; build != want || list != policy.Deny {
			t.Errorf("%s: make gets %s and ls gets %s", step, build, list)
		}
	}
	f.write(".writ/policy/team.cedar", rules)
	check("untrusted", policy.Review)

	_, digest, err := guard.Offered(f.scene.Workspace)
	trust := guard.TrustRecord{Workspace: f.scene.Workspace, Digest: digest}
	f.must(errors.Join(err, f.Trust(trust)))
	check("trusted", policy.Allow)

	f.write(".writ/policy/more.cedar", "// anything")
	check("changed", policy.Review)
	if err := f.Trust(trust); !errors.Is(err, guard.ErrRulesChanged) {
		t.Errorf("trusting what is no longer there: %v", err)
	}
}

func TestABrokenEditFailsClosedUntilFixed(t *testing.T) {
	f := newFixture(t)
	for path, broken := range map[string]string{
		f.AlwaysFile():      "\n\npermit (",
		f.Dirs.ConfigFile(): "\n\nprofil: strict",
		filepath.Join(guard.RepositoryPolicy(f.scene.Workspace), "a.cedar"): "\n\nnonsense",
	} {
		f.write(path, broken)
		if r := f.decide(f.shell("ls")); r.Verdict != policy.Deny || !strings.Contains(r.Reasons[0].Message, path+":3:") {
			t.Errorf("with %s broken: %+v", path, r.Decision)
		}
		f.write(path, "")
		if r := f.decide(f.shell("ls")); !r.Permits() {
			t.Errorf("with %s fixed: %+v", path, r.Decision)
		}
	}
}

func TestTheWorkspace(t *testing.T) {
	f := newFixture(t)
	f.write(f.scene.Home+"/.git/HEAD", "")
	for dir, want := range map[string]string{
		f.scene.Workspace + "/src":  f.scene.Workspace,
		f.scene.Home + "/Documents": f.scene.Home + "/Documents",
		f.scene.Home:                "",
		"/":                         "",
		"relative":                  "",
	} {
		if got := f.WorkspaceOf(dir); got != want {
			t.Errorf("%s: got %q, want %q", dir, got, want)
		}
	}

	f.decide(f.shell("ls"))
	f.restart()
	moved := f.shell("cat notes.txt")
	moved.Run.Origin, moved.Action.Dir = f.scene.Home+"/Documents", f.scene.Home+"/Documents"
	if r := f.expect(moved, guard.Queued); r.Workspace != f.scene.Workspace {
		t.Errorf("the workspace moved to %s", r.Workspace)
	}
}

func TestARuleAgainstOneHostDeniesAFetchOfSeveral(t *testing.T) {
	f := newFixture(t)
	f.write(filepath.Join(f.Dirs.Policy(), "hosts.cedar"), `@id("no-b") forbid (principal, action == Action::"network", resource == Host::"b.test");`)
	for want, addresses := range map[policy.Verdict][]string{
		policy.Review: {"https://a.test", "https://c.test"},
		policy.Deny:   {"https://a.test", "%://", "https://B.test/x"},
	} {
		if got := f.decide(f.call("web_fetch", action.Fetch{URLs: addresses}, nil)); got.Verdict != want || len(got.Effects) != len(addresses) {
			t.Errorf("%q: got %s, want %s: %+v", addresses, got.Verdict, want, got.Reasons)
		}
	}
}

func TestFileTools(t *testing.T) {
	f := newFixture(t)
	f.write("../project/config/.env.local", "")
	for _, c := range []struct {
		op   action.Op
		want policy.Verdict
	}{
		{action.Inert{}, policy.Allow},
		{nil, policy.Review},
		{action.ReadFile{Path: "~/.ssh/config"}, policy.Review},
		{action.ReadFile{Path: ".env "}, policy.Review},
		{action.ReadFile{Path: "link-out/../project/README.md"}, policy.Allow},
		{action.ListFiles{Glob: "**/*.{go,py}"}, policy.Allow},
		{action.ListFiles{Glob: "../*"}, policy.Review},
		{action.ListFiles{Glob: "*/../../*"}, policy.Review},
		{action.ListFiles{Glob: "{src,..}/*"}, policy.Review},
		{action.ListFiles{Path: "src", Glob: "/etc/*"}, policy.Review},
		{action.SearchFiles{Path: "src"}, policy.Allow},
		{action.SearchFiles{Glob: "*.{go,py} !*_test.go"}, policy.Allow},
		{action.SearchFiles{Glob: "src/** docs/*"}, policy.Allow},
		{action.SearchFiles{Path: "config", Glob: "config/*"}, policy.Review},
		{action.SearchFiles{}, policy.Review},
		{action.SearchFiles{Glob: "*.go,.env"}, policy.Review},
		{action.SearchFiles{Glob: "**/*"}, policy.Review},
		{action.ChangeFiles{Changes: []action.Change{{Path: "a", MoveTo: ".codex/hooks.json"}}}, policy.Deny},
		{action.ChangeFiles{Changes: []action.Change{{Path: "link-out/../.codex/config.toml"}}}, policy.Deny},
	} {
		if got := f.decide(f.call("Tool", c.op, nil)); got.Verdict != c.want {
			t.Errorf("%#v: got %s, want %s: %+v", c.op, got.Verdict, c.want, got.Effects)
		}
	}
}
