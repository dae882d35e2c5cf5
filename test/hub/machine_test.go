//go:build unix

package hub

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/keys"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/guard/undo"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/internal/host/sandbox"
	"github.com/writ/writ/internal/hub/hubtest"
	"github.com/writ/writ/internal/hub/link"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/verify/format"
)

// A machine is a daemon's guard, ledger and link, inside the test. It syncs only when it is told to.
type machine struct {
	*link.Link
	site      *site
	dirs      home.Dirs
	workspace string
	id        format.Name
}

// stranger returns a machine that has not joined.
func (s *site) stranger() *machine {
	scene := guardtest.NewScene(s.t)
	m := &machine{site: s, dirs: home.Dirs{User: scene.Home, Config: scene.Guarded[0], State: scene.Private[0]}, workspace: scene.Workspace}
	from := commissioned[s.machines]()
	s.machines++
	s.must(os.MkdirAll(m.dirs.State, 0o700))
	s.must(os.CopyFS(m.dirs.Authority(), os.DirFS(filepath.Join(from, "keys"))))
	// A key knows the folder in which it was made.
	key := sure(filepath.Glob(filepath.Join(m.dirs.Authority(), "instance-*")))[0]
	folder := fmt.Appendf(nil, `"folder":"%d"`, sure(os.Stat(m.dirs.Authority())).Sys().(*syscall.Stat_t).Ino)
	s.must(os.WriteFile(key, regexp.MustCompile(`"folder":"\d+"`).ReplaceAll(sure(os.ReadFile(key)), folder), 0o600))
	m.start(sure(os.ReadFile(filepath.Join(from, "ledger"))))
	s.t.Cleanup(func() {
		guardtest.CheckReplay(s.t, m.Guard.Ledger.Reader)
		s.must(m.Guard.Ledger.Close())
	})
	return m
}

func (s *site) machine(tenant format.Name) *machine {
	s.t.Helper()
	m := s.stranger()
	s.must(m.join(s.invite(tenant)))
	m.sync()
	return m
}

// start runs the machine on this ledger. Its owner has removed the files that would tell an older one.
func (m *machine) start(file []byte) {
	m.site.must(os.WriteFile(m.dirs.Ledger(), file, 0o600))
	keyring := authority.Keyring(m.dirs.Authority())
	m.site.must(os.RemoveAll(keyring.CheckpointFile()))
	m.site.must(os.RemoveAll(keyring.MemoryFile()))
	l, err := ledger.Open(m.dirs.Ledger(), time.Now)
	m.site.must(err)
	m.Link = &link.Link{
		Instance: &authority.Instance{Ledger: l, Keyring: keyring, Identity: hubtest.Identity, Now: time.Now},
		Guard: &guard.Guard{
			Assessor: &guard.Assessor{Dirs: m.dirs, State: l, Now: time.Now, CheckBox: func() error { return nil }},
			Ledger:   l, Key: keys.Key{1}, Latch: sandbox.NewLatch(m.dirs.Latch()), Journal: undo.NewJournal(l, m.dirs.Snapshots(), time.Now),
		},
	}
	m.Guard.Hub = m.Link
	m.site.must(m.Instance.Start())
}

// backUp restarts the machine, and returns what puts its ledger back as it was.
func (m *machine) backUp() (restore func()) {
	m.site.must(m.Guard.Ledger.Close())
	file := sure(os.ReadFile(m.dirs.Ledger()))
	m.start(file)
	return func() {
		m.site.must(m.Guard.Ledger.Close())
		m.start(file)
	}
}

func (m *machine) join(token string) error {
	err := m.Join(m.site.t.Context(), link.Invitation{URL: m.site.url, Token: token})
	if err == nil {
		m.id = sure(m.Status()).Machine
	}
	return err
}

func (m *machine) sync() {
	m.site.t.Helper()
	m.site.must(m.Sync(m.site.t.Context()))
}

func (m *machine) credential() wire.Credential {
	var access struct {
		Secret string `json:"secret"`
	}
	m.site.must(json.Unmarshal(sure(os.ReadFile(m.dirs.Hub())), &access))
	return wire.Credential{Tenant: sure(m.Status()).Tenant, Machine: m.id, Secret: access.Secret}
}

// propose has a command decided. Nothing is run.
func (m *machine) propose(command string) guard.Ruling {
	ruling, err := m.Guard.Decide(m.site.t.Context(), guard.Call{
		Run: guard.Run{ID: "run", Agent: "claude", Origin: m.workspace}, ID: rand.Text(),
		Action: action.Action{Agent: "claude", Tool: "Bash", Dir: m.workspace, Input: []byte(strconv.Quote(command)), Op: action.Shell{Command: command}},
	}, func() {})
	if err != nil {
		m.site.t.Errorf("%s: %v", command, err)
	}
	return ruling
}

func (m *machine) expect(command string, permitted bool) {
	m.site.t.Helper()
	if r := m.propose(command); r.Permits() != permitted {
		m.site.t.Fatalf("%s gets %s %s, for %+v", command, r.Verdict, r.Route, r.Reasons)
	}
}

// A remark is a record that means nothing to a replay.
type remark struct {
	Run  string `json:"run"`
	Text string `json:"text"`
}

func (r remark) Describe() ledger.Topic { return ledger.Topic{Type: "team", Run: r.Run} }

func (m *machine) grow(count uint64, r remark) {
	m.site.must(m.Guard.Ledger.Write(func(tx *ledger.Tx) (err error) {
		for ; count > 0 && err == nil; count-- {
			_, err = tx.Append(r)
		}
		return err
	}))
}

func (m *machine) size() uint64 { return sure(ledger.Size(m.Guard.Ledger)) }

// renew gives the ledger its next commission.
func (m *machine) renew(change authority.Change) {
	change.Identity = hubtest.Identity
	request, err := m.Instance.Draft(change)
	m.site.must(err)
	line, err := m.Instance.Keyring.Sign(request, authority.Terms{Now: time.Now(), Validity: authority.DefaultValidity}, nil)
	m.site.must(err)
	_, err = m.Instance.Install(line)
	m.site.must(err)
}

func recordsOf(db ledger.State) []string {
	return sure(ledger.Column[string](db, "SELECT body FROM records ORDER BY idx"))
}

func copyOf(t testing.TB, database string, machine format.Name) []string {
	return column[string](t, database, "SELECT body FROM all_records WHERE tenant = 'acme' AND ledger = $1 ORDER BY idx", string(machine))
}

// checkInStep fails unless the machine is in good standing, and its copy is its ledger and verifies.
func (m *machine) checkInStep() {
	s := m.site
	s.t.Helper()
	if own, kept := recordsOf(m.Guard.Ledger), copyOf(s.t, s.database, m.id); s.state(m.id) != "active" || !slices.Equal(own, kept) {
		s.t.Fatalf("the machine is %s with %d records, and its copy has %d, or others", s.state(m.id), len(own), len(kept))
	}
	s.checkExport(m.id)
}
