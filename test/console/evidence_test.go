package console

import (
	"database/sql"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/guardtest"
)

// saveEvidence submits a form of the page, and keeps its download in the user's home.
func saveEvidence(r *rig, c *client, what string, form url.Values) (path string) {
	r.T.Helper()
	got := c.send(c.request(http.MethodPost, "evidence/"+what, form))
	_, about, err := mime.ParseMediaType(got.Header.Get("Content-Disposition"))
	if err != nil || got.ContentLength != int64(len(got.Text)) {
		r.T.Fatalf("%s is no download with a length: %v\n%s", what, got.Header, got.Text)
	}
	path = filepath.Join(r.Home, about["filename"])
	guardtest.WriteFile(r.T, path, got.Text)
	return path
}

func shownZeros(r *rig) string {
	return eval[string](r, "[...document.querySelectorAll('.zeros dd')].map(count => count.innerText).join(', ')")
}

func TestEvidenceFromThePageVerifies(t *testing.T) {
	r := newRig(t)
	r.open("evidence")
	r.see("no breach found", "not yet: writ init makes a root", "checks no signature")
	r.shot("evidence-empty")

	r.Propose("first-run", "call", "ls")
	guardtest.WriteFile(t, filepath.Join(r.Home, "greet.yaml"), "id: greet\ngoal: It greets.\nscope: [\"src/**\"]\nchecks: [{name: tests, run: \"true\"}]\n")
	r.Writ("outcome", "open", filepath.Join(r.Home, "greet.yaml"))
	c := newClient(r.User)
	anchor, earlier := saveEvidence(r, c, "anchor", nil), saveEvidence(r, c, "checkpoint", nil)
	r.see("under a root in file custody", "Identities", "in force")
	r.until("document.querySelector('[data-live]').dataset.live === ''")
	r.see("no breach found")
	if zeros := shownZeros(r); zeros != "0, 0, 0, 0, 0" {
		t.Errorf("the zeros are %s", zeros)
	}
	r.audit()
	r.shot("evidence")

	for scope, form := range map[string]url.Values{
		"ledger": nil, "run": {"run": {"first"}}, "outcome": {"outcome": {eval[string](r, "document.querySelector('[name=outcome]').value")}},
	} {
		out := r.Run("", "writ-verify", "--anchor", anchor, "--checkpoint", earlier, saveEvidence(r, c, scope, form))
		if out.Exit != 0 || !strings.Contains(out.Stdout, "scope     "+scope) {
			t.Errorf("%s: %+v", scope, out)
		}
	}
	records := len(r.List("log"))
	for path, why := range map[string]string{"evidence/run": "Name a run", "evidence/outcome": "Choose one"} {
		if got := c.send(c.request(http.MethodPost, path, nil)); !strings.Contains(got.Text, "Nothing was exported. "+why) {
			t.Errorf("%s with no choice:\n%s", path, got.Text)
		}
	}
	if got := c.get("evidence/ledger"); got.StatusCode != http.StatusNotFound || len(r.List("log")) != records {
		t.Errorf("a refused export was recorded, or a GET was served: %s", got.Status)
	}
	r.fill("[name=run]", "no-such-run\r")
	r.see("Nothing was exported. No one run has that id")
	if left, _ := filepath.Glob(filepath.Join(r.State(), "*", "export-*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestABreachIsListedAndDamageIsNoZero(t *testing.T) {
	const run = "<img src=x id=planted>"
	r := newRig(t)
	r.Breaches = true
	r.open("evidence")
	r.see("no breach found")
	// A client that ignores a denial runs the call, and reports its result.
	r.Propose(run, "denied", "writ stop")
	r.Run(strings.Replace(r.Payload(run, "denied", "Bash", nil), "PreToolUse", "PostToolUse", 1), "writ-hook", "codex", "post")
	c := newClient(r.User)
	out := r.Run("", "writ-verify", "--anchor", saveEvidence(r, c, "anchor", nil), saveEvidence(r, c, "ledger", nil))
	r.see("file custody", "breached", "a call that was not permitted", "ran-unpermitted", run)
	r.gone("replaying")
	if zeros := shownZeros(r); zeros != "0, 1, 0, 0, 0" || !strings.Contains(out.Stdout, "1 unauthorized executions") || eval[bool](r, "!!document.querySelector('#planted')") {
		t.Errorf("the page counts %s, and the verifier says %+v", zeros, out)
	}
	r.audit()
	r.shot("evidence-breach")

	r.Writ("stop")
	r.Writ("status") // a daemon that met the damage at its start would be held
	db, err := sql.Open("sqlite", filepath.Join(r.State(), "ledger.db"))
	r.must(err)
	_, err = db.Exec(`DROP TRIGGER records_stay; UPDATE records SET body = replace(body, '"deny"', '"maybe"')`)
	r.must(err)
	r.must(db.Close())
	c = newClient(r.User)
	r.open("evidence")
	r.see("replay stopped", "does not replay at record")
	if zeros := shownZeros(r); strings.Contains(zeros, "0") {
		t.Errorf("of records that were not replayed it shows %s", zeros)
	}
	r.shot("evidence-damaged")
	if got := c.send(c.request(http.MethodPost, "evidence/ledger", nil)); got.Header.Get("Content-Disposition") != "" || !strings.Contains(got.Text, "The ledger is damaged") {
		t.Errorf("a damaged ledger gave %v\n%s", got.Header, got.Text)
	}
}

func TestAnExpiryAndAHoldComeWithTheirCommands(t *testing.T) {
	r := newRig(t)
	passphrase := filepath.Join(r.Home, "passphrase")
	guardtest.WriteFile(t, passphrase, "a made-up passphrase for a test\n")
	r.Writ("init", "--yes", "--agent", "codex", "--custody", "passphrase", "--passphrase-file", passphrase, "--days", "10")
	r.open("evidence")
	r.see("unless you run writ authority renew", "takes its passphrase")

	c := newClient(r.User)
	r.Writ("stop")
	keys, _ := filepath.Glob(filepath.Join(r.State(), "authority", "instance-*.key"))
	r.must(os.Remove(keys[0]))
	r.Propose("run", "call", "ls") // which starts the daemon
	r.open("evidence")
	r.see("every call is refused", "writ authority rotate")
	r.audit()
	r.shot("evidence-held")
	if got := c.send(c.request(http.MethodPost, "evidence/ledger", nil)); !strings.Contains(got.Text, "Nothing was exported") {
		t.Errorf("while held:\n%s", got.Text)
	}
}
