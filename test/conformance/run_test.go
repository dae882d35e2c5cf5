//go:build unix

package conformance

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/agent/adapters"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/writtest"
)

func TestMain(m *testing.M) {
	writtest.LongSuite()
	writtest.Main(m)
}

// A run is one client at work for a user of its own.
type run struct {
	*writtest.User
	client

	t     *testing.T
	name  string // on the hook's command line
	calls int
}

// everyAdapter gives each adapter a run under a profile.
func everyAdapter(t *testing.T, profile string, test func(*run)) {
	t.Parallel()
	for _, adapter := range adapters.All() {
		t.Run(adapter.Name(), func(t *testing.T) {
			t.Parallel()
			test(newRun(t, adapter.Name(), profile))
		})
	}
}

func newRun(t *testing.T, name, profile string) *run {
	entry, ok := clients[name]
	if !ok {
		t.Fatalf("the adapter %s has no entry in clients", name)
	}
	r := &run{User: writtest.NewUser(t), client: entry, t: t, name: name}
	r.put("../.config/writ/config.yaml", "profile: "+profile+"\n")
	r.put("../transcript.jsonl", transcript)
	writtest.Must(t, os.MkdirAll(filepath.Join(r.Home, r.hookDir), 0o700))
	return r
}

func (r *run) put(name, text string) { guardtest.WriteFile(r.t, filepath.Join(r.Project, name), text) }

func (r *run) needBox() {
	if reason, ok := r.List("status")[0]["daemon"].(map[string]any)["no_box"].(string); ok {
		writtest.Missing(r.t, reason)
	}
}

type values = map[string]any

// A call is a tool's part of a payload, and what its names stand for.
type call struct {
	text   string
	values values
}

func (c call) with(name string, value any) call {
	c.values = maps.Clone(c.values)
	c.values[name] = value
	return c
}

func (c client) command(command string) call { return call{c.shell, values{"COMMAND": command}} }

func (r *run) reading(name string) call {
	path := filepath.Join(r.Project, name)
	return call{r.read, values{"PATH": path, "CAT": "cat " + path}}
}

func (r *run) writing(name, line string) call {
	path := filepath.Join(r.Project, name)
	patch := "*** Begin Patch\n*** Add File: " + path + "\n+" + line + "\n*** End Patch\n"
	return call{r.write, values{"PATH": path, "CONTENT": line + "\n", "PATCH": patch}}
}

// payload words an event as a client would.
func (r *run) payload(speaker client, event string, c call) string {
	all := values{"RUN": "run-1", "DIR": r.Project, "CALL": fmt.Sprint("call-", r.calls), "TRANSCRIPT": r.Home + "/transcript.jsonl", "DESCRIPTION": "A step"}
	maps.Copy(all, c.values)
	members := slices.DeleteFunc([]string{speaker.common, event, c.text}, func(text string) bool { return text == "" })
	return os.Expand("{"+strings.Join(members, ",")+"}", func(name string) string {
		value, err := json.Marshal(all[name], json.Deterministic(true))
		writtest.Must(r.t, err)
		return string(value)
	})
}

// hook starts the hook as the client would.
func (r *run) hook(event, payload string) writtest.Output {
	var stdout, stderr bytes.Buffer
	cmd := r.Command("writ-hook", r.name, event)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Env = strings.NewReader(payload), &stdout, &stderr, slices.Clone(cmd.Env)
	for _, variable := range r.env {
		cmd.Env = append(cmd.Env, strings.ReplaceAll(variable, "$DIR", r.Project))
	}
	if r.hookDir != "" {
		cmd.Dir = filepath.Join(r.Home, r.hookDir)
	}
	if err := cmd.Run(); cmd.ProcessState == nil {
		r.t.Fatal(err)
	}
	return writtest.Output{Stdout: stdout.String(), Stderr: stderr.String(), Exit: cmd.ProcessState.ExitCode()}
}

// tell sends an event that needs no verdict.
func (r *run) tell(event, text string, c call) writtest.Output {
	r.t.Helper()
	out := r.hook(event, r.payload(r.client, text, c))
	if out.Exit != 0 {
		r.t.Fatalf("at %s the hook gave %+v", event, out)
	}
	return out
}

// begin returns what the model hears at the start.
func (r *run) begin() string { return r.context(r.tell("start", r.start, call{})) }

// end returns what sends the model back to work, if anything does.
func (r *run) end() string { return r.sendback(r.tell("stop", r.stop, call{})) }

// finish reports the last call's result, and returns what the model hears with it.
func (r *run) finish(c call) string { return r.context(r.tell("post", r.post, c)) }

// expect proposes a call, and checks what becomes of it and what is said. Nothing is run.
func (r *run) expect(c call, want fate, text string) outcome {
	r.t.Helper()
	r.calls++
	out := r.hook("pre", r.payload(r.client, r.pre, c))
	got := r.verdict(out)
	if got.fate != want || !strings.Contains(got.text, text) {
		r.t.Fatalf("%v %s, and %q is said; want that it %s, with %q. The hook gave %+v", c.values, got.fate, got.text, want, text, out)
	}
	if got.fate == blocked && r.refused != "" {
		r.tell("post", r.refused, c)
	}
	return got
}

var namedRequest = regexp.MustCompile("`writ approve (\\w+)`")

// held expects a call to wait for a person, and returns the request that the model is told of.
func (r *run) held(c call, why string) string {
	r.t.Helper()
	said := r.expect(c, blocked, why).text
	request := namedRequest.FindStringSubmatch(said)
	if request == nil {
		r.t.Fatalf("no request is named in %q", said)
	}
	return request[1]
}

// recorded checks the decisions, executions and results so far, and that the last two follow their own decision.
func (r *run) recorded(want ...string) {
	r.t.Helper()
	var got []string
	var decided any
	for _, record := range r.List("log") {
		switch kind := object(record).text("type"); {
		case kind == "decision":
			got, decided = append(got, object(record).text("verdict")), record["call"]
		case kind != "execution" && kind != "result":
		case record["call"] != decided || decided == "":
			got = append(got, "stray "+kind)
		case record["boxed"] == true:
			got = append(got, "boxed")
		default:
			got = append(got, kind)
		}
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("the ledger has %q, want %q", got, want)
	}
}
