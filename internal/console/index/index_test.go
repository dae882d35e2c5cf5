package index

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/policy"
)

type fixture struct {
	testing.TB
	*Index
	writer *ledger.Ledger
	now    time.Time
}

func newFixture(t testing.TB, path string) *fixture {
	f := &fixture{TB: t, now: time.Date(2027, 1, 4, 12, 30, 0, 0, time.UTC)}
	var err error
	f.writer, err = ledger.Open(filepath.Join(t.TempDir(), "ledger.db"), func() time.Time { return f.now })
	f.must(err)
	f.Index = New(path, f.writer.Reader)
	t.Cleanup(func() { f.Close(); _ = f.writer.Close() })
	return f
}

func fresh(t testing.TB) *fixture { return newFixture(t, filepath.Join(t.TempDir(), "index.db")) }

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) add(facts ...ledger.Fact) {
	f.must(f.writer.Write(func(tx *ledger.Tx) (err error) {
		for _, fact := range facts {
			err = errors.Join(err, tx.Record(fact, true))
		}
		return err
	}))
}

func (f *fixture) reopen() {
	f.Close()
	f.Index = New(f.path, f.writer.Reader)
}

func decision(call, summary string, verdict policy.Verdict, route guard.Route) guard.DecisionRecord {
	d := guard.DecisionRecord{Run: "run", Call: call, Summary: summary, Route: route}
	d.Agent, d.Workspace, d.Verdict = "claude", "/home/me/app", verdict
	if route != "" {
		d.Request = "r" + call
	}
	return d
}

// find pages through every match.
func (f *fixture) find(q Query) (summaries []string) {
	f.Helper()
	for more := true; more; more = q.Before != 0 {
		f.must(f.Look(time.Minute, func(v View) error {
			found, further, err := v.Search(q, 7)
			for _, a := range found {
				summaries = append(summaries, a.Summary)
			}
			q.Before = further
			return err
		}))
	}
	return summaries
}

var commands = []string{
	"/home/me/app/src/auth/parseHTTPRequest_test.go", "git push --force origin main", `grep -rn "a OR b" . && echo NEAR(x)`,
	"curl https://api.example.com/v2/users?id=1234567", "cat Überblick/設計資料.md",
}

func TestSearchFindsWhatPeopleType(t *testing.T) {
	f := fresh(t)
	for i, command := range commands {
		f.add(decision(fmt.Sprint(i), command, policy.Allow, ""))
	}
	for want, texts := range map[int][]string{
		0:  {"src/auth", "auth/pars", "request_test", "HTTP test", "parsehttprequest", "_test.go", "/home/me/app/src"},
		1:  {"--force", "push git", "GIT PU", "origin main"},
		2:  {`"a OR`, "&&", "NEAR(x)", "-rn"},
		3:  {"example.com", "/v2/", "id=1234567"},
		4:  {"überbl", "資料"},
		-1: {"src/main", "push OR curl", "git*", "tokens:git", "id=1234568", "home", `"" NOT`, "0a", "\x00", "\xff"},
	} {
		for _, text := range texts {
			if got := f.find(Query{Text: text}); !slices.Equal(got, commands[max(want, 0):want+1]) {
				t.Errorf("%q finds %q", text, got)
			}
		}
	}
}

func FuzzSearchTextIsOnlyText(f *testing.F) {
	for _, seed := range []string{`"`, "git AND", "{tokens}: ^x", "ǅİ٣", "a\u0301b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		indexed := tokensOf("./" + text + " more")
		for _, token := range tokensFor(text) {
			if !slices.Contains(indexed, token) || strings.ContainsFunc(token, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
				t.Errorf("%q is sought as %q, and indexed as %q", text, token, indexed)
			}
		}
	})
}

func TestASearchThatStopsEarlyCanGoOn(t *testing.T) {
	f := fresh(t)
	f.add(decision("a", "ls && ls", policy.Allow, ""))
	f.add(slices.Repeat([]ledger.Fact{decision("b", "ls", policy.Allow, "")}, maxTried+100)...)
	f.must(f.Look(time.Minute, func(v View) error {
		found, further, err := v.Search(Query{Text: "&&"}, 30)
		if len(found) > 0 || further == 0 {
			t.Errorf("it found %d, and would go on from %d", len(found), further)
		}
		return err
	}))
	if got := f.find(Query{Text: "&&"}); len(got) != 1 {
		t.Errorf("found %q", got)
	}
}

func TestFiltersAndPagesAgreeWithAScan(t *testing.T) {
	f, random := fresh(t), rand.New(rand.NewPCG(1, 2))
	var all []Action
	for i := range 200 {
		d := decision(fmt.Sprint(i), fmt.Sprint(commands[random.IntN(len(commands))], " #", i), policy.Verdicts[random.IntN(4)], "")
		d.Agent, f.now = []string{"claude", "codex"}[random.IntN(2)], f.now.Add(7*time.Minute)
		f.add(d)
		if all = append(all, Action{Time: f.now, DecisionRecord: d}); i%20 != 19 {
			continue
		}
		q := Query{Text: []string{"", "git", "&&"}[random.IntN(3)], Verdict: d.Verdict, Agent: d.Agent, Workspace: d.Workspace, Since: all[random.IntN(i/2)].Time}
		var want []string
		for _, a := range slices.Backward(all) {
			if strings.Contains(a.Summary, q.Text) && a.Verdict == q.Verdict && a.Agent == q.Agent && !a.Time.Before(q.Since) {
				want = append(want, a.Summary)
			}
		}
		if got := f.find(q); !slices.Equal(got, want) {
			t.Errorf("%+v finds\n%q, not\n%q", q, got, want)
		}
	}
}

func TestACallIsOneEntryHoweverItsRecordsArrive(t *testing.T) {
	subject := approval.Subject{Request: "ra", Run: "run"}
	facts := []ledger.Fact{
		guard.RunRecord{Run: "run", Agent: "claude"},
		decision("a", "make", policy.Review, guard.Waiting), approval.RequestRecord{Subject: subject},
		decision("b", "ls", policy.Allow, ""),
		approval.AnswerRecord{Subject: subject}, decision("a", "make", policy.Review, guard.Granted),
		guard.ResultRecord{Run: "run", Call: "b"}, guard.ResultRecord{Run: "run", Call: "a"},
		decision("a", "the same id again", policy.Deny, ""),
	}
	for cut := range facts {
		f := fresh(t)
		f.add(facts[:cut]...)
		f.find(Query{})
		f.reopen()
		f.add(facts[cut:]...)
		f.must(f.Look(time.Minute, func(v View) error {
			run, _, runErr := v.Run("run")
			entries, _, entriesErr := v.Timeline(run, 0, 10)
			asks, asksErr := v.Asks(f.now, 10)
			hours, hoursErr := v.Verdicts(f.now.Add(-time.Hour), 1, 2)
			indexes := make([][]uint64, len(entries))
			for i, entry := range entries {
				for _, record := range entry.Records {
					indexes[i] = append(indexes[i], record.Index)
				}
			}
			got := fmt.Sprint(run.Counts, hours, len(asks), asks[0].Times, indexes)
			if want := "[1 0 1 1] [[0 0 0 0] [1 0 1 1]] 1 1 [[8] [3 6] [1 2 4 5 7] [0]]"; got != want {
				t.Errorf("caught up at %d: %s, not %s", cut, got, want)
			}
			return errors.Join(runErr, entriesErr, asksErr, hoursErr)
		}))
	}
}

func TestAnIndexThatDoesNotFitIsBuiltAgain(t *testing.T) {
	overwrite := func(f *fixture, from int) {
		f.Close()
		data, err := os.ReadFile(f.path)
		f.must(err)
		f.must(os.WriteFile(f.path, append(data[:from], strings.Repeat("x", len(data)-from)...), 0o600))
	}
	another := func(f *fixture, records int) {
		f.Close()
		f.must(remove(f.path))
		other := newFixture(f.TB, f.path)
		other.add(slices.Repeat([]ledger.Fact{decision("z", "git gc", policy.Allow, "")}, records)...)
		other.find(Query{})
		other.Close()
	}
	for name, spoil := range map[string]func(*fixture){
		"no database":      func(f *fixture) { overwrite(f, 0) },
		"damaged inside":   func(f *fixture) { overwrite(f, 3*4096) },
		"another ledger's": func(f *fixture) { another(f, 1) },
		"a longer one's":   func(f *fixture) { another(f, 5) },
		"another version": func(f *fixture) {
			_, err := f.file.Exec("PRAGMA user_version = 0; INSERT INTO actions (actions) VALUES ('delete-all')")
			f.must(err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := fresh(t)
			f.add(decision("a", "git status", policy.Allow, ""))
			f.find(Query{})
			spoil(f)
			f.reopen()
			if got := f.find(Query{Text: "status"}); len(got) != 1 {
				t.Errorf("found %q", got)
			}
		})
	}
}

func TestALongCatchUpGoesOnBehindThePage(t *testing.T) {
	f := fresh(t)
	f.add(append(slices.Repeat([]ledger.Fact{guard.StopRecord{Run: "run"}}, batchSize), decision("a", "ls", policy.Allow, ""))...)
	if behind, _ := errors.AsType[Behind](f.Look(0, func(View) error { return nil })); behind.Of != batchSize+1 {
		t.Errorf("got %+v", behind)
	}
	if f.reopen(); len(f.find(Query{})) != 1 {
		t.Error("the last record was not indexed")
	}
}

func TestArchivedActionsLeaveTheIndex(t *testing.T) {
	for _, restart := range []bool{false, true} {
		f := fresh(t)
		f.add(decision("1", "make old", policy.Allow, ""), decision("2", "make new", policy.Allow, ""))
		if got := f.find(Query{Text: "make"}); len(got) != 2 {
			t.Fatalf("found %q", got)
		}
		f.must(f.writer.Thin("SELECT 0"))
		if restart {
			f.reopen()
		}
		if got := f.find(Query{Text: "make"}); !slices.Equal(got, []string{"make new"}) {
			t.Errorf("found %q", got)
		}
	}
}
