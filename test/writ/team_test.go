//go:build unix

package writ_test

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/hub/hubtest"
	"github.com/writ/writ/internal/writtest"
)

func mustSay(t *testing.T, out writtest.Output, exit int, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if out.Exit != exit || !strings.Contains(out.Stdout+out.Stderr, text) {
			t.Fatalf("want exit %d and %q: %+v", exit, text, out)
		}
	}
}

func TestSigningAndAnsweringOnATerminal(t *testing.T) {
	writtest.Long(t)
	t.Parallel()
	u := strictUser(t)
	u.Env = append(u.Env, "NO_COLOR=1")
	guardtest.WriteFile(t, u.Home+"/words", "a made-up passphrase\n")
	id := u.List("root", "new", "../a.key", "--passphrase-file", "../words")[0]["root"].(string)
	guardtest.WriteFile(t, u.Home+"/r.yaml", "tenant: acme\nserial: 1\nroots: [{name: a, id: "+id+"}]\nresources: [{name: account}]\n"+
		"actions: [{kind: transfer, resource: account, command: bank transfer, argument: 1}]\n")
	answer := func(s *screen, prompt, typed string) string {
		shown := s.until(prompt)
		_, err := io.WriteString(s, typed+"\n")
		writtest.Must(t, err)
		return shown
	}
	signer := onTerminal(t, u.Command("writ", "registry", "sign", "../r.yaml", "--key", "../a.key", "-o", "../r.json"))
	if shown := answer(signer, "Sign it? [y/N]", "y"); !strings.Contains(shown, id) {
		t.Errorf("it asked after showing only %s", shown)
	}
	answer(signer, "passphrase: ", "a made-up passphrase")
	signer.until("puts it in force")
	u.Writ("adopt", "../r.json")

	u.Propose("run", "call", "bank transfer 5")
	watch := onTerminal(t, u.Command("writ", "watch"))
	shown := answer(watch, "> ", "y")
	if !strings.Contains(shown, "transfer of 5 from account") || !strings.Contains(shown, "approve once") || strings.Contains(shown, "rest of the run") || strings.Contains(shown, "always") {
		t.Errorf("a draw can only be approved once, and the card is %s", shown)
	}
	watch.until("Approved")
}

func TestJoiningAndLeavingAHub(t *testing.T) {
	writtest.Long(t)
	t.Parallel()
	admin, u := writtest.NewUser(t), strictUser(t)
	database := hubtest.Start(t).Database(t)
	admin.Env = append(admin.Env, "WRIT_HUB_DATABASE="+database)
	admin.Writ("hub", "tenant", "add", "acme")
	guardtest.WriteFile(t, u.Home+"/token", "\uFEFF"+strings.TrimSpace(admin.Writ("hub", "invite", "dev@example.com", "--tenant", "acme"))+"\r\n")
	replica, err := hubtest.NewReplica(filepath.Join(admin.Bin, "writ"), admin.Home, database)
	writtest.Must(t, err)
	t.Cleanup(replica.Kill)
	url := "http://" + replica.Address
	run := func(args ...string) writtest.Output { return u.Run("", "writ", args...) }
	hubCheck := func() string {
		for line := range strings.Lines(run("doctor", "--json").Stdout) {
			if strings.Contains(line, `"check":"hub"`) {
				return line
			}
		}
		return ""
	}

	mustSay(t, run("join", url, "--token", "nonsense"), 2, "token")
	mustSay(t, run("join", url, "--token-file", "../token"), 0, "The whole ledger goes to the hub, past records included", "dev@example.com's machine")
	u.Propose("run", "call", "ls")
	mustSay(t, run("sync"), 0, "last witnessed at")
	mustSay(t, run("log", "--type", "join"), 0, "acme at "+url)
	if check := hubCheck(); !strings.Contains(check, `"status":"pass"`) {
		t.Errorf("with the hub up: %s", check)
	}

	machine := u.List("sync")[0]["machine"].(string)
	admin.Writ("hub", "retire", machine, "--tenant", "acme")
	if check := hubCheck(); !strings.Contains(check, `"status":"fail"`) {
		t.Errorf("once the machine is retired: %s", check)
	}
	replica.Kill()
	if check := hubCheck(); !strings.Contains(check, `"status":"fail"`) {
		t.Errorf("with the hub down: %s", check)
	}
	mustSay(t, run("status"), 0, url, "fault")
	mustSay(t, run("leave", "--yes"), 0, "Left.", "could not be told")
	mustSay(t, run("sync"), 1, "joined no hub")
}
