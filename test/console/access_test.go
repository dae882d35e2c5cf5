package console

import (
	"bytes"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/console"
	"github.com/writ/writ/internal/console/device"
	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/hook"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/internal/writtest"
)

// aYes is the form that would approve a new request.
func aYes(u *writtest.User) url.Values {
	return url.Values{"id": queued(u, "git push"), "choice": {"once"}, "hash": {u.List("pending")[0]["action_hash"].(string)}}
}

func TestAccessNeedsTheDeviceTheHostAndTheOrigin(t *testing.T) {
	u := strictUser(t)
	yes := aYes(u)
	c := newClient(u)
	base, _ := url.Parse(c.base)
	cookie := c.Jar.Cookies(base)[0].String()
	set := func(name, value string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set(name, value) }
	}
	for name, test := range map[string]struct {
		spoil     func(*http.Request)
		status    int
		onlyForms bool
	}{
		"no sign-in":       {spoil: set("Cookie", ""), status: 401},
		"a made-up cookie": {spoil: set("Cookie", "writ=AAAAAAAAAAAAAAAAAAAAAAAAAA"), status: 401},
		"no path secret":   {spoil: func(r *http.Request) { r.URL.Path = "/" + strings.TrimPrefix(r.URL.Path, base.Path) }, status: 401},
		"another host":     {spoil: func(r *http.Request) { r.Host = "example.com:" + base.Port() }, status: 421},
		"localhost":        {spoil: func(r *http.Request) { r.Host = "localhost:" + base.Port() }, status: 421},
		"no origin":        {func(r *http.Request) { r.Header.Del("Origin") }, 403, true},
		"a null origin":    {set("Origin", "null"), 403, true},
		"another port":     {set("Origin", "http://127.0.0.1:1"), 403, true},
		"a longer origin":  {set("Origin", "http://"+base.Host+".example.com"), 403, true},
	} {
		requests := []*http.Request{c.request("POST", "queue/answer", yes)}
		for _, path := range []string{"queue", "events", "queue/card?id=" + yes.Get("id"), "activity", "devices"} {
			if !test.onlyForms {
				requests = append(requests, c.request("GET", path, nil))
			}
		}
		for _, request := range requests {
			request.Header.Set("Cookie", cookie)
			test.spoil(request)
			got := stranger(t, c.base).send(request)
			if got.StatusCode != test.status || strings.Contains(got.Text, "git push") {
				t.Errorf("%s, at %s: %s\n%s", name, request.URL.Path, got.Status, got.Text)
			}
			if name == "no path secret" && strings.Contains(got.Text, base.Path) {
				t.Errorf("the secret is given away in:\n%s", got.Text)
			}
			for header, part := range map[string]string{
				"Content-Security-Policy": "default-src 'none'; script-src 'self';", "X-Frame-Options": "DENY",
				"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store", "Referrer-Policy": "same-origin",
			} {
				if !strings.Contains(got.Header.Get(header), part) {
					t.Errorf("%s: %s is %q", name, header, got.Header.Get(header))
				}
			}
		}
	}
	c.get("queue/answer?" + yes.Encode())
	if len(u.List("pending")) != 1 {
		t.Fatal("the request was answered")
	}
	// A page on another port can plant a cookie of the same name.
	request := c.request("POST", "queue/answer", yes)
	request.Header.Set("Cookie", "writ=planted")
	if got := c.send(request); !strings.Contains(got.Text, "to run once") {
		t.Errorf("the device itself is refused: %s", got.Text)
	}
}

func TestAccessByALinkIsOnceAndAttemptsAreLimited(t *testing.T) {
	u := strictUser(t)
	follow := func(link string) reply {
		c := stranger(t, link)
		c.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		return c.get("")
	}
	link := signInLink(u)
	for range device.MaxAttempts - 1 {
		follow(link + "X")
	}
	cookies := follow(link).Cookies()
	if len(cookies) != 1 || !cookies[0].HttpOnly || cookies[0].SameSite != http.SameSiteLaxMode || len(cookies[0].Path) < 20 {
		t.Fatalf("the cookies are %v", cookies)
	}
	guessed := signInLink(u)
	for range device.MaxAttempts {
		follow(guessed + "X")
	}
	refused := func(why, link string) {
		if got := follow(link); got.StatusCode != http.StatusUnauthorized || len(got.Cookies()) > 0 || !strings.Contains(got.Text, "has been used, or has expired") {
			t.Errorf("a link that is %s: %s", why, got.Status)
		}
	}
	refused("used", link)
	refused("guessed at", guessed)
	refused("empty", baseOf(link)+"enter")
	old := signInLink(u)
	u.Writ("stop")
	signInLink(u)
	refused("from the last daemon", old)

	kept := u.Writ("log", "--json")
	_ = filepath.WalkDir(u.State(), func(path string, entry os.DirEntry, _ error) error {
		if entry != nil && entry.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			if strings.Contains(string(data), cookies[0].Value) {
				t.Errorf("%s holds the credential", path)
			}
		}
		return nil
	})
	if strings.Contains(kept, strings.Trim(cookies[0].Path, "/")) {
		t.Error("the ledger holds the path's secret")
	}
}

func TestAccessLeadsNowhereElse(t *testing.T) {
	c := newClient(strictUser(t))
	c.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	for _, back := range []string{
		"https://example.com", "//example.com", "/\\example.com", "../..//example.com", "%2e%2e/%2e%2e//example.com",
		".%2e/%5cexample.com", ".\t./x", "queue\r\nSet-Cookie: a=b", "javascript:alert(1)", "%", "@example.com", "#/../../x", "?/../..",
	} {
		to, err := c.send(c.request("POST", "queue/answer", url.Values{"back": {back}})).Location()
		if err != nil || !strings.HasPrefix(to.String(), c.base) {
			t.Errorf("back=%q leads to %v (%v)", back, to, err)
		}
	}
}

func TestAccessIsClosedToAPageOnAnotherPort(t *testing.T) {
	u := strictUser(t)
	yes := aYes(u)
	r := signIn(u)
	e := eavesdrop(t, "127.0.0.1:0", "<!doctype html><p>A development server</p>")
	eval[string](r, "location.href = %s", e.URL)
	r.see("A development server")
	if cookie := eval[string](r, "fetch('/queue').then(() => document.cookie)"); cookie != "" {
		t.Errorf("the page reads %q", cookie)
	}
	e.heardNothingOf(t, r.base)

	// Even if it knew the path and the hash.
	eval[bool](r, `fetch(%s, {method: "POST", mode: "no-cors", credentials: "include", body: new URLSearchParams(%s)}).then(() => true, () => true)`, r.base+"queue/answer", yes.Encode())
	r.answers(0)
	r.must(r.tab.Do(chromedp.Navigate(r.base)))
	r.see("git push")
}

func TestAccessIsNotGivenToAnAgent(t *testing.T) {
	u := strictUser(t)
	signInLink(u)
	dirs := home.Dirs{State: u.State()}
	if link, err := daemon.OpenConsole.Call(t.Context(), daemon.Client{Dirs: dirs, Agent: true, Program: filepath.Join(u.Bin, "writ")}, console.Opening{}, nil); err == nil || !strings.Contains(err.Error(), "only the operator") {
		t.Errorf("the agent's channel gives %v, %v", link, err)
	}
	door := filepath.Join(dirs.Console(), "browser.json")
	for _, command := range []string{"writ console", "writ console --no-open --json", "env writ console pair", "sh -c 'writ console'", "cat " + door, "ls " + dirs.Console()} {
		if verdict := u.Run("", "writ", "check", "--json", command).Stdout; !strings.Contains(verdict, `"verdict":"deny"`) {
			t.Errorf("%s: %s", command, verdict)
		}
	}
	if out := u.Run(u.Payload("run", "call", "Read", map[string]any{"file_path": door}), "writ-hook", "claude", "pre"); !strings.Contains(out.Stdout, `"deny"`) {
		t.Errorf("reading the console's state: %+v", out)
	}
}

func TestAccessIsNotGivenToTheBox(t *testing.T) {
	t.Parallel()
	writtest.Need(t, "bwrap")
	writtest.Need(t, "socat")
	u := writtest.NewUser(t)
	signInLink(u)
	if reason, ok := u.List("status")[0]["daemon"].(map[string]any)["no_box"].(string); ok {
		writtest.Missing(t, reason)
	}
	// No analysis sees a script's text, so only the box stands in its way.
	var call bytes.Buffer
	writtest.Must(t, hook.Request{Agent: "do", Event: "console/open", Payload: []byte("{}")}.Send(&call))
	guardtest.WriteFile(t, u.Project+"/build/call", call.String())
	guardtest.WriteFile(t, u.Project+"/build/script.sh", "exec 2>&1\nwrit console --no-open\ncat "+u.State()+"/console/browser.json\n"+
		"socat -t 30 - UNIX:$"+home.ChannelVariable+",shut-none <build/call\n")
	var answer struct {
		Output struct {
			Input map[string]string `json:"updatedInput"`
		} `json:"hookSpecificOutput"`
	}
	asked := u.Run(u.Payload("run", "call", "Bash", map[string]any{"command": "bash build/script.sh"}), "writ-hook", "claude", "pre")
	writtest.Must(t, json.Unmarshal([]byte(asked.Stdout), &answer))
	out := u.Run("", "/bin/bash", "-c", answer.Output.Input["command"])
	if !strings.Contains(out.Stdout, "only the operator") || !strings.Contains(out.Stdout, "does not work inside the box") || strings.Contains(out.Stdout, "127.0.0.1") {
		t.Errorf("the box gets %+v", out)
	}
}
