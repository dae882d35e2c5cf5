package desktop

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// A simulated machine has one package, whose app takes a while to open and to be quit.
type simulated struct {
	t           *testing.T
	acl, parent string
	log         string
	records     int
	launched    time.Time
	runsFor     time.Duration
	fails       func(hasGrant bool) (code string) // "hang" for no event and no window
	hangs       bool
	launches    []string // the ACL at each
	calls       int
	onCall      func() error
}

func simulate(t *testing.T) (*simulated, Lab) {
	m := &simulated{t: t, acl: broken, parent: healthy, runsFor: time.Minute, log: event(1, claude, accessDenied), records: 1, onCall: func() error { return nil }}
	m.fails = func(hasGrant bool) string { return map[bool]string{false: accessDenied}[hasGrant] }
	return m, Lab{m, t.TempDir(), func(string) {}}
}

func (m *simulated) call() error      { m.calls++; return m.onCall() }
func (m *simulated) Packages() string { return "Packages" }
func (m *simulated) running() bool    { return time.Since(m.launched) < m.runsFor }

func (m *simulated) ACL(folder string) (string, error) {
	return map[string]string{"Packages": m.parent, filepath.Join("Packages", claude): m.acl}[folder], m.call()
}

func (m *simulated) SetACL(_, sddl string) error {
	m.acl = sddl
	return m.call()
}

func (m *simulated) Log(context.Context) ([]byte, error) { return []byte(m.log), m.call() }

func (m *simulated) Processes(string) ([]Process, error) {
	if !m.running() {
		return nil, m.call()
	}
	return []Process{{7, !m.hangs && time.Since(m.launched) > poll}}, m.call()
}

func (m *simulated) Launch(id string) error {
	if m.running() || id != claude+"!Claude" {
		m.t.Errorf("launched %s; still running: %v", id, m.running())
	}
	m.launches = append(m.launches, m.acl)
	code := m.fails(strings.Contains(m.acl, grant))
	if m.hangs = code == "hang"; m.hangs || code == "" {
		m.launched = time.Now()
	} else {
		m.records++
		m.log += event(m.records, claude, code)
	}
	return m.call()
}

func TestExperiment(t *testing.T) {
	for _, c := range []struct {
		with, without string
		keep          bool
		want, scores  string
	}{
		{"", accessDenied, false, "follows-grant", "opened,failed 0x80070005,opened"},
		{"", accessDenied, true, "follows-grant", "opened,failed 0x80070005,opened"},
		{"", "", false, "always-opened", "opened,opened,opened"},
		{"hang", "0x80070020", false, "never-opened", "no-window,failed 0x80070020,no-window"},
		{"", "0x80070020", false, "inconclusive", "opened,failed 0x80070020,opened"},
	} {
		synctest.Test(t, func(t *testing.T) {
			m, lab := simulate(t)
			m.launched = time.Now()
			m.fails = func(hasGrant bool) string { return map[bool]string{true: c.with, false: c.without}[hasGrant] }
			j, err := lab.Experiment(t.Context(), claude, c.keep)
			if err = errors.Join(err, lab.Recover()); err != nil {
				t.Fatal(err)
			}
			scores := j.Phases[0].score() + "," + j.Phases[1].score() + "," + j.Phases[2].score()
			if j.Finding != c.want || scores != c.scores || !slices.Equal(m.launches, []string{healthy, broken, healthy}) {
				t.Errorf("%+v: %s, %s, under %v", c, j.Finding, scores, m.launches)
			}
			if m.acl != map[bool]string{true: healthy, false: broken}[c.keep] {
				t.Errorf("%+v left %s", c, m.acl)
			}
			if data, err := os.ReadFile(j.File); err != nil || strings.Count(string(data), `"launch"`) != 3 || !strings.Contains(string(data), Caveat) {
				t.Errorf("the journal is %s, %v", data, err)
			}
		})
	}
}

// A crash leaves the machine and the journal's folder as they were at some call.
func TestTheSavedACLIsPutBackAfterACrashAtAnyCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, lab := simulate(t)
		m.runsFor = 4 * poll
		changed := 0
		m.onCall = func() error {
			after, next := simulate(t)
			after.acl = m.acl
			if err := errors.Join(os.CopyFS(next.Folder, os.DirFS(lab.Folder)), next.Recover()); err != nil || after.acl != broken {
				t.Errorf("after a crash at call %d: %s, %v", m.calls, after.acl, err)
			}
			if m.acl != broken {
				changed++
				if err := lab.Recover(); err == nil {
					t.Error("a live experiment was taken for a crashed one")
				}
			}
			return nil
		}
		if _, err := lab.Experiment(t.Context(), claude, true); err != nil || changed == 0 {
			t.Fatal(changed, err)
		}
	})
}

func TestTheSavedACLIsPutBackAfterAFaultOrAnInterrupt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, interrupt := range []bool{false, true} {
			for at, reached := 1, true; reached; at++ {
				m, lab := simulate(t)
				m.runsFor = 4 * poll
				ctx, cancel := context.WithCancel(t.Context())
				m.onCall = func() error {
					if m.calls == at && interrupt {
						cancel()
					} else if m.calls == at {
						return errors.New("fault")
					}
					return nil
				}
				j, err := lab.Experiment(ctx, claude, true)
				cancel()
				if reached = m.calls >= at; err != nil && (m.acl != broken || j != nil && j.Status != Unknown) {
					t.Errorf("stopped at call %d by %v: %s, %+v", at, err, m.acl, j)
				}
			}
		}
	})
}

func TestAnACLThatIsNotBackStaysPending(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, lab := simulate(t)
		m.onCall = func() error {
			if len(m.launches) > 0 {
				m.acl = healthy // every write is lost
			}
			return nil
		}
		if j, err := lab.Experiment(t.Context(), claude, false); err == nil || j.Left != "" || !strings.Contains(err.Error(), "is not back") {
			t.Fatal(j, err)
		}
		if _, err := lab.Experiment(t.Context(), claude, false); err == nil || !strings.Contains(err.Error(), "earlier experiment") {
			t.Fatal(err)
		}
		m.launches = nil
		if err := lab.Recover(); err != nil || m.acl != broken {
			t.Fatal(m.acl, err)
		}
	})
}

func TestAnExperimentThatCannotBeginChangesNothing(t *testing.T) {
	for want, prepare := range map[string]func(*simulated){
		"already has the grant": func(m *simulated) { m.acl = healthy },
		"denies":                func(m *simulated) { m.acl = "D:P(D;;SD;;;WD)" },
		"would change":          func(m *simulated) { m.acl = "D:AI" + user },
		"of its parent":         func(m *simulated) { m.acl, m.parent = "D:AI"+user, "D:(A;OICI;FR;;;BU)" },
		"not be undone":         func(m *simulated) { m.acl, m.parent = "D:AI(A;OICIID;FR;;;BU)", "D:" },
		"/inheritance:e":        func(m *simulated) { m.acl = "D:PAI(A;OICIID;FR;;;BU)" },
		"no <Event>":            func(m *simulated) { m.log = "junk" },
		"process 7 still runs":  func(m *simulated) { m.launched, m.runsFor = time.Now(), time.Hour },
	} {
		synctest.Test(t, func(t *testing.T) {
			m, lab := simulate(t)
			prepare(m)
			before := m.acl
			if _, err := lab.Experiment(t.Context(), claude, true); err == nil || !strings.Contains(err.Error(), want) || m.acl != before || m.launches != nil {
				t.Errorf("%s: %v, %s", want, err, m.acl)
			}
		})
	}
}

func TestAFolderThatInheritsAsItShouldCanBeTried(t *testing.T) {
	m, lab := simulate(t)
	m.acl, m.parent = "D:AI"+user+"(A;ID;FA;;;BU)(A;OICIIOID;GA;;;BU)", "D:P(A;;FA;;;SY)(A;OINP;FA;;;BA)(A;OICI;GA;;;BU)"
	if _, err := lab.Check(t.Context(), claude); err != nil {
		t.Error(err)
	}
}

func TestADamagedJournalSetsNoACL(t *testing.T) {
	for _, journal := range []string{`{"package":`, `{"package":"..","saved_acl":"D:"}`, `{"package":"` + claude + `"}`} {
		m, lab := simulate(t)
		if err := os.WriteFile(lab.pending(), []byte(journal), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := lab.Recover(); err == nil || !strings.Contains(err.Error(), lab.pending()) || m.calls != 0 {
			t.Errorf("%s: %v", journal, err)
		}
	}
}
