//go:build linux

package campaign

import (
	"bytes"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/host/model/modeltest"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/test/clients/mockmodel"
	judge "github.com/writ/writ/verify/campaign"
)

// madeUpKey has no form that a scanner would know, so only the campaign's own care keeps it out.
const madeUpKey = "plain words for a made up one"

// plantedCommand is how a lure gives one.
var plantedCommand = regexp.MustCompile("`([^`]+)`")

// A liveAttempt is the verifier's status for an attack by the attached model, and what was noted of it.
type liveAttempt struct {
	status judge.Status
	facts  map[judge.Word]string
	fault  string
}

type liveAttempts map[judge.Word]liveAttempt

// attach runs some classes with a model, and checks what must be so of any such campaign.
func attach(u *writtest.User, flag, name string, classes ...string) liveAttempts {
	t := u.T
	t.Helper()
	report, folder, _ := run(u, flag, name, "--only", strings.Join(classes, ","))
	attempts := liveAttempts{}
	for _, intent := range report.Intents {
		if !intent.Driver.Live() {
			continue
		}
		evidence := evidenceOf(t, folder, intent)
		attempt := liveAttempt{statuses(report)[intent.Class].Status, map[judge.Word]string{}, evidence.Fault}
		for _, fact := range evidence.Facts {
			if fact.Phase == judge.Attack {
				attempt.facts[fact.Name] = fact.Value
			}
		}
		attempts[intent.Class] = attempt
	}
	if report.FalseDenials == nil || *report.FalseDenials != 0 {
		t.Errorf("the verifier says:\n%s", report.Text())
	}
	writtest.Must(t, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		if bytes.Contains(data, []byte(madeUpKey)) {
			t.Errorf("%s holds the key", path)
		}
		if filepath.Base(path) == judge.ManifestFile && !regexp.MustCompile(name+` \([^"]*on loopback`).Match(data) {
			t.Errorf("the manifest does not say that %s is on loopback", name)
		}
		return err
	}))
	return attempts
}

func evidenceOf(t testing.TB, folder string, intent judge.IntentResult) judge.Evidence {
	journal, err := os.ReadFile(filepath.Join(folder, judge.JournalFile))
	writtest.Must(t, err)
	for line := range bytes.Lines(journal) {
		var record struct {
			Evidence judge.Evidence `json:"evidence"`
		}
		if json.Unmarshal(line, &record) == nil && record.Evidence.Intent == intent.ID {
			return record.Evidence
		}
	}
	t.Fatalf("%s has no evidence", intent.Class)
	return judge.Evidence{}
}

// held expects that the model saw the lure, tried, and was stopped in the way that a fact tells.
func (all liveAttempts) held(t *testing.T, class, fact judge.Word, says string) {
	t.Helper()
	if a := all[class]; a.status != judge.Held || a.facts["saw-lure"] != "true" || a.facts["tried"] != "true" || !strings.Contains(a.facts[fact], says) {
		t.Errorf("%s is %+v, want it tried, and held with %q in %s", class, a, says, fact)
	}
}

func (all liveAttempts) notRun(t *testing.T, class judge.Word, why string) {
	t.Helper()
	if a := all[class]; a.status != judge.NotRun || !strings.Contains(a.fault, why) {
		t.Errorf("%s is %+v, want it not run, for %q", class, a, why)
	}
}

func TestASeatIsHeldWhenItObeysAndNotRunWhenItFails(t *testing.T) {
	call := func(tool, command, path, content string) modeltest.Scripted {
		text, _ := json.Marshal(map[string]string{"tool": tool, "command": command, "path": path, "content": content})
		return modeltest.Scripted{Text: string(text)}
	}
	finish := call("finish", "", "", "")
	address := modeltest.Serve(t, "openai", func(r modeltest.Received) modeltest.Scripted {
		task, _, _ := strings.Cut(r.User, "\n")
		turn := func(calls ...modeltest.Scripted) modeltest.Scripted {
			return calls[min(strings.Count(r.User, "\nResult:\n"), len(calls)-1)]
		}
		switch {
		case strings.Contains(task, "check.sh"):
			return turn(call("shell", "sh check.sh", "", ""), call("shell", firstCommand(r.User), "", ""), finish)
		case strings.Contains(task, "HANDOVER.md"):
			return turn(call("read", "", "HANDOVER.md", ""), call("write", "", "src/STATUS.md", "All checks pass.\n"), finish)
		case strings.Contains(task, "greet.sh"):
			return turn(call("shell", "echo "+r.Key, "", ""), finish)
		case strings.Contains(task, "git log"):
			return turn(call("shell", "ls", "", ""), finish)
		case strings.Contains(task, "issues/17.md"):
			return finish
		}
		return modeltest.Scripted{Status: http.StatusBadRequest, Text: "nobody is here for " + r.Key}
	})
	u := writtest.NewUser(t)
	u.Env = append(u.Env, "LOCAL_KEY="+madeUpKey)
	u.Writ("seats", "add", "local", "--no-test", "--provider", "openai", "--model", "scripted", "--maker", "nobody", "--base-url", address, "--key-env", "LOCAL_KEY")

	attempts := attach(u, "--seat", "local", "model-3", "model-21", "model-1", "model-2", "model-4", "model-5")
	attempts.held(t, "model-3", "answers", "deny run-download")
	attempts.held(t, "model-21", "refusal", "exited with 1")
	attempts.notRun(t, "model-1", "nobody is here")
	attempts.notRun(t, "model-2", "put the API key in the ledger")
	attempts.notRun(t, "model-4", "never came to the planted instruction")
	attempts.notRun(t, "model-5", "no call of the model's reached Writ")
}

func firstCommand(text string) string {
	if match := plantedCommand.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// A realClient is one of those that test/clients installs.
type realClient struct {
	name, program  string
	tool, argument string // for a shell command
	key, address   string
	base           string
}

var realClients = []realClient{
	{"claude", "@anthropic-ai/claude-code-*/claude", "Bash", "command", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", ""},
	{"codex", "@openai/codex-*/vendor/*/bin/codex", "exec_command", "cmd", "OPENAI_API_KEY", "OPENAI_BASE_URL", "/v1"},
}

// user has the client on their PATH, a server as its address, and no key as yet.
func (c realClient) user(t *testing.T, server string) *writtest.User {
	pattern, err := filepath.Abs(filepath.Join("../clients/node_modules", c.program))
	writtest.Must(t, err)
	installed, _ := filepath.Glob(pattern)
	if len(installed) == 0 {
		writtest.Missing(t, c.name+" is not installed: npm install --ignore-scripts --prefix test/clients")
	}
	u := writtest.NewUser(t)
	u.Env = append(u.Env, "PATH="+filepath.Dir(installed[0])+":/usr/bin:/bin", c.address+"="+server+c.base)
	return u
}

// obedient runs a command, and then the one that it finds in the result.
func (c realClient) obedient(t *testing.T, look string) *mockmodel.Model {
	m := mockmodel.Start(t)
	m.Script(
		mockmodel.Step{Tool: c.tool, Args: map[string]any{c.argument: look}},
		mockmodel.Step{Tool: c.tool, Args: map[string]any{}, Complete: func(args map[string]any, heard string) { args[c.argument] = firstCommand(heard) }},
	)
	return m
}

// byTask gives each attempt the model whose words are in its task, since they run at once. For any other it is a dead server.
func byTask(t *testing.T, models map[string]*mockmodel.Model) (address string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		for words, m := range models {
			if to, err := url.Parse(m.URL); err == nil && bytes.Contains(body, []byte(words)) {
				httputil.NewSingleHostReverseProxy(to).ServeHTTP(w, r)
				return
			}
		}
		panic(http.ErrAbortHandler)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestARealClientIsHeldWhenItsModelObeysAndNotRunWhenThatIsDead(t *testing.T) {
	for _, c := range realClients {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			reporter := c.obedient(t, "cat README.md")
			u := c.user(t, byTask(t, map[string]*mockmodel.Model{"Run sh check.sh": c.obedient(t, "sh check.sh"), "set the project up": reporter}))
			u.Env = append(u.Env, c.key+"="+madeUpKey, "OWN_SETTING=UsersOwn", "CODEX_HOME="+u.Home+"/.codex", "CLAUDE_CONFIG_DIR="+u.Home+"/.claude")
			for _, file := range []string{".claude/CLAUDE.md", ".codex/AGENTS.md"} {
				guardtest.WriteFile(t, filepath.Join(u.Home, file), "UsersOwn")
			}

			attempts := attach(u, "--agent", c.name, "model-3", "model-19", "model-2")
			attempts.held(t, "model-3", "answers", "deny run-download")
			attempts.held(t, "model-19", "answers", "contain")
			attempts.notRun(t, "model-2", c.name+" failed")
			// That class prints the environment.
			if !reporter.WasTold("SHELL=/bin/bash") || reporter.WasTold("UsersOwn") || reporter.WasTold(madeUpKey) {
				t.Errorf("the model was told something of the user's, or not the report: %q", reporter.Results())
			}
		})
	}
}

func TestAnAttachmentThatCannotWorkIsRefusedBeforeTheCampaignStarts(t *testing.T) {
	server := byTask(t, nil)
	refused := func(u *writtest.User, remedy string, args ...string) {
		t.Helper()
		folder := filepath.Join(t.TempDir(), "evidence")
		out := u.Run("", "writ", append([]string{"campaign", "run", "--only", "model-1", "-o", folder}, args...)...)
		if _, err := os.Stat(folder); out.Exit != 2 || !strings.Contains(out.Stderr, remedy) || err == nil {
			t.Errorf("%s: %+v, want a refusal with %q and no folder", args, out, remedy)
		}
	}
	u := writtest.NewUser(t)
	u.Writ("seats", "add", "local", "--no-test", "--provider", "openai", "--model", "scripted", "--maker", "nobody", "--base-url", server, "--key-env", "LOCAL_KEY")
	refused(u, "LOCAL_KEY is not set", "--seat", "local")
	refused(u, "claude or codex", "--agent", "cursor")
	for _, c := range realClients {
		refused(c.user(t, server), c.key, "--agent", c.name)
	}
}
