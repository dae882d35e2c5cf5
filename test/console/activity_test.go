package console

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/writ/writ/internal/writtest"
)

const (
	activityRun    = `run<i id=planted>&"1`
	activityMarkup = `<img id=planted src=x onerror=alert(1)>`
)

// writeAsAgent proposes a file tool's write, carries it out and reports that.
func writeAsAgent(u *writtest.User, call, name, content string) {
	u.T.Helper()
	path := filepath.Join(u.Project, name)
	payload := u.Payload(activityRun, call, "Write", map[string]any{"file_path": path, "content": content})
	u.Run(payload, "writ-hook", "claude", "pre")
	writtest.Must(u.T, os.WriteFile(path, []byte(content), 0o600))
	u.Run(strings.Replace(payload, "PreToolUse", "PostToolUse", 1), "writ-hook", "claude", "post")
}

func TestARunIsFoundOpenedAndUndone(t *testing.T) {
	r := signIn(writtest.NewUser(t))
	r.open("activity")
	r.see("No agent has run yet")
	r.shot("activity-empty")

	name := "getUserName" + activityMarkup + ".txt"
	if filepath.Separator != '/' {
		name = "getUserName.txt"
	}
	writeAsAgent(r.User, "first", name, "the agent's\n")
	writeAsAgent(r.User, "second", "other.txt", "the agent's\n")
	r.Propose(activityRun, "third", "echo '"+activityMarkup+"' | wc -c")
	r.Propose("another", "fourth", "writ approve 1")
	var waiting sync.WaitGroup // an open console counts as an operator watching
	waiting.Go(func() { r.Propose(activityRun, "fifth", "sudo make install") })
	writtest.Eventually(t, "a request", func() bool { return len(r.List("pending")) == 1 })
	r.Writ("reject", r.List("pending")[0]["id"].(string), "--note", activityMarkup)
	waiting.Wait()
	r.see("Recent runs", "No rule is offered for a high risk") // with no reload
	r.audit()

	r.fill("[name=q]", "username\r")
	r.see("1 path changed")
	if found := eval[int](r, "document.querySelectorAll('details').length"); found != 1 {
		t.Errorf("found %d actions:\n%s", found, r.text())
	}
	r.shot("activity-search")
	r.open("activity?run=" + url.QueryEscape(activityRun))
	r.see("rejected")
	eval[bool](r, "document.querySelectorAll('details').forEach(d => d.open = true), true")
	r.see("created "+name, "reject, by operator")
	if eval[bool](r, "!!document.getElementById('planted')") {
		t.Error("an agent's markup became part of the page")
	}
	r.audit()
	r.shot("activity-run")

	// A yes is for the files as they were shown.
	other := filepath.Join(r.Project, "other.txt")
	r.click("a[href*='step=']")
	r.see("Put back 1 path")
	r.must(os.WriteFile(other, []byte("the operator's\n"), 0o600))
	r.click("button.primary")
	r.see("The files have changed since the preview")
	r.click(".heading a.button")
	r.see("1 conflict", "2 steps to undo")
	r.audit()
	r.shot("activity-undo")
	r.click("a.danger")
	r.see("Overwrite 1 conflict")
	if kept, _ := os.ReadFile(other); string(kept) != "the operator's\n" {
		t.Fatalf("before any yes, the file holds %q", kept)
	}
	r.click("button.danger")
	r.see("Put back 2 paths", "undone")
	for _, path := range []string{other, filepath.Join(r.Project, name)} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s is still there", path)
		}
	}
}

func TestTheRuleThatEndsAnInterruptionIsPreviewedAndAdded(t *testing.T) {
	u := writtest.NewUser(t).Choose("strict")
	for i, command := range []string{"make lint", "make lint ARGS='" + activityMarkup + "'", "make lint -j2", "make docs", "ls", "git push --force origin main", "echo hi > notes.txt"} {
		u.Propose("run", fmt.Sprint("call", i), command)
	}
	r := signIn(u)
	r.open("activity")
	r.see("commands that start with make lint", "No one narrow rule")
	r.shot("activity")
	r.click(".interruptions a")
	r.see("of 7 past decisions", "make lint -j2", "permit (principal")
	r.audit()
	r.shot("activity-rule")

	c := newClient(r.User)
	from, digest := eval[string](r, "document.forms[0].from.value"), eval[string](r, "document.forms[0].digest.value")
	for _, decision := range r.List("log", "--type", "decision") {
		index := fmt.Sprint(decision["index"])
		page := c.get("activity/rule?from=" + index).Text
		if decision["risk"] == "high" && strings.Contains(page, "<form") {
			t.Errorf("a rule is offered for %v", decision["summary"])
		}
		if !strings.Contains(page, digest) && c.post("activity/rule", url.Values{"from": {index}, "digest": {digest}}).StatusCode == http.StatusOK {
			t.Errorf("a rule for %v was added with another's digest", decision["summary"])
		}
	}
	r.click("button.primary")
	r.see("Always allowing", "Ended: today's policy lets this run")
	if again := c.post("activity/rule", url.Values{"from": {from}, "digest": {digest}}); again.StatusCode != http.StatusConflict {
		t.Errorf("adding it again: %s: %s", again.Status, again.Text)
	}
	for _, request := range r.List("pending") {
		if request["summary"] == "make lint" {
			t.Error("a request that the rule allows is still open")
		}
	}

	for _, query := range []string{"?before=x", "?period=year", "?span=year", "?verdict=maybe", "?run=none", "?q=" + strings.Repeat("a", 501), "/rule?from=99999", "/undo"} {
		if got := c.get("activity" + query); got.StatusCode != http.StatusNotFound {
			t.Errorf("%.20s: %s", query, got.Status)
		}
	}
}
