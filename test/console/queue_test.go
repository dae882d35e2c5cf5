package console

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/writtest"
)

// startHook puts a call to the hook, and nothing is run. A hook that outlived its test would start another daemon.
func (r *rig) startHook(agent, run, tool string, input map[string]any) (ended func() writtest.Output) {
	var stdout, stderr strings.Builder
	hook := r.Command("writ-hook", agent, "pre")
	hook.Stdin, hook.Stdout, hook.Stderr = strings.NewReader(r.Payload(run, "call", tool, input)), &stdout, &stderr
	r.must(hook.Start())
	r.T.Cleanup(func() { _, _ = hook.Process.Kill(), hook.Wait() })
	return func() writtest.Output {
		_ = hook.Wait()
		return writtest.Output{Stdout: stdout.String(), Stderr: stderr.String(), Exit: hook.ProcessState.ExitCode()}
	}
}

// waitingHook proposes a command, and returns once its card is on the page.
func (r *rig) waitingHook(run, command string) (card string, ended func() writtest.Output) {
	r.T.Helper()
	ended = r.startHook("codex", run, "Bash", map[string]any{"command": command})
	return r.cardOf(command), ended
}

// cardOf waits for the card that shows a text, and returns its selector.
func (r *rig) cardOf(text string) string {
	r.T.Helper()
	const find = `[...document.querySelectorAll(".card")].find(c => c.querySelector("pre").textContent.includes(%s))`
	r.until(find, text)
	return "#" + eval[string](r, find+".id", text)
}

// glance takes as long as the page expects of someone who reads a card.
func glance() { time.Sleep(750 * time.Millisecond) }

func (r *rig) choose(card, choice string) {
	r.T.Helper()
	glance()
	r.click(card + " [value=" + choice + "]")
}

func (r *rig) wentOn(out writtest.Output) {
	r.T.Helper()
	if out.Exit != 0 || strings.Contains(out.Stdout, `"deny"`) {
		r.T.Fatalf("the agent may not go on: %+v", out)
	}
}

func (r *rig) wasStopped(out writtest.Output, why string) {
	r.T.Helper()
	if out.Exit != 2 || !strings.Contains(out.Stderr, why) {
		r.T.Fatalf("want a refusal with %q, got %+v", why, out)
	}
}

// queued leaves requests behind before any console is open, and returns their ids.
func queued(u *writtest.User, commands ...string) (ids []string) {
	for _, command := range commands {
		_, rest, _ := strings.Cut(u.Propose("run", "call", command).Stderr, "`writ approve ")
		id, _, _ := strings.Cut(rest, "`")
		ids = append(ids, id)
	}
	return ids
}

func strictUser(t *testing.T) *writtest.User {
	t.Parallel()
	return writtest.NewUser(t).Choose("strict")
}

func (r *rig) answers(want int) []map[string]any {
	r.T.Helper()
	all := r.List("log", "--type", "answer")
	if len(all) != want {
		r.T.Fatalf("want %d answers, got %v", want, all)
	}
	return all
}

func TestQueueAnswers(t *testing.T) {
	r := signIn(strictUser(t))
	r.see("Nothing is waiting")
	r.audit()
	r.shot("queue-empty")

	card, ended := r.waitingHook("run", "git push origin main")
	r.until("document.title.startsWith('(1)')")
	r.choose(card, "once")
	r.wentOn(ended())
	r.see("to run once", "Nothing is waiting")
	if record := fmt.Sprint(r.answers(1)); !strings.Contains(record, "Chrome on Linux (browser ") || !strings.Contains(record, "by:operator") {
		t.Errorf("the device is not named in %s", record)
	}

	_, ended = r.waitingHook("run", "git push origin main") // once was once
	glance()
	r.press("y")
	r.wentOn(ended())
	r.see("Nothing is waiting")

	_, ended = r.waitingHook("run", "git push origin next")
	glance()
	r.press("mNot yet, open a pull request.\r") // neither its letters nor Enter answer
	r.answers(2)
	r.press(kb.Escape + "n")
	r.wasStopped(ended(), "Not yet, open a pull request.")

	_, ended = r.waitingHook("run", "make")
	glance()
	r.press("r")
	r.wentOn(ended())
	r.wentOn(r.Propose("run", "again", "make"))
	r.see("Nothing is waiting")
	card, ended = r.waitingHook("another run", "make")
	r.choose(card, "reject")
	r.wasStopped(ended(), "rejected")

	card, ended = r.waitingHook("run", "git fetch origin")
	r.see("“Always” allows commands that start with git fetch here")
	r.choose(card, "always")
	r.wentOn(ended())
	r.wentOn(r.Propose("another run", "call", "git fetch origin"))

	card, ended = r.waitingHook("run", "cat .env")
	glance()
	r.press("ra")
	if offered := eval[[]string](r, "[...document.querySelectorAll('[name=choice]')].map(b => b.value)"); fmt.Sprint(offered) != "[once reject]" {
		t.Errorf("a high risk offers %v", offered)
	}
	r.click(card + " [value=reject]")
	r.wasStopped(ended(), "rejected")
	r.answers(7)
}

func TestQueueRefusesAStaleCard(t *testing.T) {
	u := strictUser(t)
	card := "#request-" + queued(u, "git push")[0]
	r := signIn(u)
	r.until("document.title.startsWith('(1)')")
	const hash = "document.querySelector('[name=hash]')"
	shown := eval[string](r, hash+".value")
	guardtest.WriteFile(t, u.Home+"/.config/writ/policy/new.cedar", `@id("never") forbid (principal, action, resource) when { false };`)
	r.until(hash+" && "+hash+".value !== %s", shown)

	eval[string](r, hash+".value = %s", shown) // as on a page that has not heard yet
	r.choose(card, "once")
	r.see("The request has changed since it was shown.")
	for _, part := range []string{"", u.List("pending")[0]["action_hash"].(string)[:16]} {
		form := url.Values{"id": {strings.TrimPrefix(card, "#request-")}, "choice": {"once"}, "hash": {part}}
		if got := newClient(u).post("queue/answer", form); !strings.Contains(got.Text, "the whole hash") {
			t.Errorf("with the hash %q: %s", part, got.Text)
		}
	}
	r.answers(0)
}

func TestQueueTakesNoSlipForAnAnswer(t *testing.T) {
	u := strictUser(t)
	ids := queued(u, "make a", "make b", "make c", "make d")
	r := signIn(u)
	r.until("document.activeElement.matches('.card')")
	// The page slips by itself, at the instant of a change, so that a slow machine cannot make it a considered answer.
	slip := func(script string, change func()) {
		t.Helper()
		glance()
		eval[bool](r, `toast.textContent = ""; window.slipped = ""; new MutationObserver((_, o) => {
			o.disconnect(); `+script+`; slipped = toast.textContent }).observe(cards, {childList: true}), true`)
		change()
		r.until("slipped.includes('only just appeared')")
	}
	const key = `document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "y", bubbles: true}))`
	slip(`cards.firstElementChild.querySelector("[value=once]").click()`, func() { u.Writ("reject", ids[0]) })
	r.press("jj")
	slip(key, func() { u.Writ("reject", ids[3]) }) // the keys pass to a card that has not moved
	slip(`cards.lastElementChild.querySelector("[value=once]").click()`, func() { r.waitingHook("run", "make e") })

	r.press("mwh")
	u.Writ("reject", ids[2])
	r.gone("make c")
	glance()
	r.press("y are")
	r.see("The request that you were writing about has gone")
	r.answers(3)
	r.press(kb.Escape + "n")
	r.see("Rejected " + ids[1])
}

func TestQueueKeepsTextAsText(t *testing.T) {
	const markup = `</pre></article><img src=x onerror=alert(1)><script>alert(2)</script><a href="//x">&lt;`
	const tricks, shown = "\u202e\u2066\u200b\x1b[2J\r", "‹U+202E›‹U+2066›‹U+200B›␛[2J␍"
	u := strictUser(t)
	r := signIn(u)
	write := map[string]any{"file_path": u.Project + "/src/<img src=x onerror=alert(3)>\u202e1.txt", "content": "diff 1" + markup + tricks + "\n"}
	r.startHook("claude", markup, "Write", write)
	r.startHook("codex", markup, "Bash", map[string]any{"command": "git push '1" + markup + tricks + "' # " + strings.Repeat("W", 300)})
	for _, how := range []string{"as it arrives", "in a whole page"} {
		r.cardOf("git push '1" + markup + shown)
		r.cardOf("+diff 1" + markup + shown)
		r.see("<img src=x onerror=alert(3)>‹U+202E›1.txt")
		if eval[bool](r, `!!document.querySelector("main :is(img, script, a[href^='//'])")`) || strings.ContainsAny(eval[string](r, "cards.textContent"), "\u202e\u2066\u200b\x1b\r") {
			t.Errorf("%s, the agent's text takes effect:\n%s", how, r.text())
		}
		r.open("queue")
	}
	r.audit()
	r.shot("queue-markup")
}

func TestQueueStaysSmallWhateverIsProposed(t *testing.T) {
	u := strictUser(t)
	long := queued(u, "git push "+strings.Repeat("\n", 40_000)+"git push --force")[0]
	for i := range 26 {
		queued(u, fmt.Sprint("make target", i, "."))
	}
	r := signIn(u)
	r.see("the 25 oldest of 27", "40001 lines, and only the start is shown", "make target23.")
	if eval[bool](r, "!!document.querySelector(%s)", "#request-"+long+" [value=once]") || strings.Contains(r.text(), "target24") {
		t.Fatalf("too much is offered:\n%s", r.text())
	}
	r.click("#more a")
	r.see("the 25 newest of 27", "make target25.")
	r.open("queue")
	r.click("#request-" + long + " a.button")
	r.see("git push --force", "all shown above")
	r.choose("#request-"+long, "once")
	r.see("This request no longer waits")

	r.open("queue")
	u.Writ("reject", u.List("pending")[0]["id"].(string))
	r.see("make target25.")
	r.gone("oldest of")
}

func TestQueueWorksWithNoScript(t *testing.T) {
	u := strictUser(t)
	queued(u, "git push")
	c := newClient(u)
	form := url.Values{"choice": {"once"}}
	for _, field := range regexp.MustCompile(`type="hidden" name="(\w+)" value="(\w+)"`).FindAllStringSubmatch(c.get("queue").Text, -1) {
		form.Set(field[1], field[2])
	}
	if got := c.send(c.request("POST", "queue/answer", form)); !strings.Contains(got.Text, "to run once") {
		t.Errorf("the next page says:\n%s", got.Text)
	}
	if again := c.post("queue/answer", form); !strings.Contains(again.Text, "already approved") {
		t.Errorf("a second yes: %s", again.Text)
	}
}

func configure(u *writtest.User, settings string) {
	guardtest.WriteFile(u.T, strings.TrimSpace(u.Writ("config", "path")), "profile: strict\n"+settings+"\n")
}
