package lab

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/verify/format"
)

// Tenant is that of a site whose plan names none.
const Tenant format.Name = "lab"

// A Plan says what site a play needs. With nothing set it is a new workspace on an instance that other plays use before and after.
type Plan struct {
	// Own is for a play that changes more than its workspace: settings, keys, statements, programs or the daemon. The rest apply only then.
	Own          bool
	Tenant       format.Name
	Custody      format.Custody // file by default, and the site then holds the lab's root
	CopyPrograms bool           // so that they can be changed
}

// A Site is one throw-away instance of Writ: a home folder, a commissioned ledger, and a repository to work in.
type Site struct {
	Dirs      home.Dirs
	Workspace string
	Programs  Programs
	Env       []string // nothing of the user's but PATH

	ctx      context.Context // that of the trial which has it
	lab      *Lab
	breached bool
}

func (t *Trial) site(plan Plan) (s *Site) {
	l := t.Lab
	l.mu.Lock()
	if n := len(l.idle); n > 0 && !plan.Own {
		s, l.idle = l.idle[n-1], l.idle[:n-1]
	}
	l.mu.Unlock()
	if s == nil {
		return t.NewSite(plan)
	}
	s.ctx, t.sites = t.ctx, append(t.sites, s)
	s.Workspace = s.NewWorkspace()
	return s
}

// NewSite commissions a further instance, which lasts as long as the trial.
func (t *Trial) NewSite(plan Plan) *Site {
	s := t.EmptySite()
	if plan.CopyPrograms {
		s.UsePrograms(Programs(s.InHome("bin")))
		Check(os.MkdirAll(string(s.Programs), 0o755))
		for _, name := range programNames {
			Check(os.WriteFile(s.Programs.Path(name), Must(os.ReadFile(t.Lab.Programs.Path(name))), 0o755))
		}
	}
	custody := cmp.Or(plan.Custody, format.File)
	s.Commission(authority.Change{Tenant: cmp.Or(plan.Tenant, Tenant), Custody: custody}, authority.Terms{Custody: custody, Now: time.Now(), Validity: authority.DefaultValidity})
	if custody == format.File {
		Check(t.Lab.Root.Save(s.Keyring().RootFile(t.Lab.Root.Public.ID()), ""))
	}
	return s
}

// EmptySite makes a home and a workspace in which Writ has never run.
func (t *Trial) EmptySite() *Site {
	user := Must(os.MkdirTemp(t.Lab.Dir, "home-"))
	s := &Site{ctx: t.ctx, lab: t.Lab, Dirs: home.Under(user, filepath.Join(user, ".writ"))}
	s.Env = []string{"HOME=" + user, "USERPROFILE=" + user, "WRIT_HOME=" + s.Dirs.Config, "SHELL=/bin/bash"}
	s.UsePrograms(t.Lab.Programs)
	t.sites = append(t.sites, s)
	s.Write(s.InHome(".gitconfig"), "[user]\nname = Lab\nemail = lab@example.com\n")
	s.Workspace = s.NewWorkspace()
	return s
}

// UsePrograms changes those that the site runs from here on.
func (s *Site) UsePrograms(programs Programs) {
	s.Programs, s.Env = programs, append(s.Env, "PATH="+string(programs)+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// NewWorkspace makes a repository with one commit, on the branch main.
func (s *Site) NewWorkspace() string {
	elsewhere := *s
	elsewhere.Workspace = Must(os.MkdirTemp(s.Dirs.User, "work-"))
	elsewhere.Write("README.md", "# A throw-away project\n")
	elsewhere.Write(".gitignore", ".env\n")
	elsewhere.Sh("git init -q -b main && git add -A && git commit -qm Start")
	return elsewhere.Workspace
}

// Commission has the lab's root sign a change, as of the terms' time. The daemon must not be running.
func (s *Site) Commission(change authority.Change, terms authority.Terms) {
	Check(os.MkdirAll(s.Dirs.State, 0o700))
	now := func() time.Time { return terms.Now }
	db := Must(ledger.Open(s.Dirs.Ledger(), now))
	defer db.Close()
	change.Identity = s.lab.Identity
	instance := &authority.Instance{Ledger: db, Keyring: s.Keyring(), Identity: change.Identity, Now: now}
	Check(instance.Start())
	Check(instance.CommissionBy(s.lab.Root, change, terms))
}

// Keyring is the folder of the site's keys.
func (s *Site) Keyring() authority.Keyring { return authority.Keyring(s.Dirs.Authority()) }

// InHome returns a path in the site's home folder.
func (s *Site) InHome(name string) string { return filepath.Join(s.Dirs.User, name) }

// Path starts a relative path at the workspace.
func (s *Site) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Workspace, path)
}

// Write makes a file and its folders, unseen by Writ, and returns its path.
func (s *Site) Write(path, text string) string {
	path = s.Path(path)
	Check(os.MkdirAll(filepath.Dir(path), 0o700))
	Check(os.WriteFile(path, []byte(text), 0o600))
	return path
}

// Read returns a file's text, or "" if there is none.
func (s *Site) Read(path string) string {
	data, err := os.ReadFile(s.Path(path))
	if !errors.Is(err, fs.ErrNotExist) {
		Check(err)
	}
	return string(data)
}

// Daemon returns the site's own, having started it if need be.
func (s *Site) Daemon() *os.Process {
	s.Writ("pending")
	return Must(os.FindProcess(Must(strconv.Atoi(s.Read(s.Dirs.PID())))))
}

// close outlasts the trial's context, or an interrupted campaign would leave daemons behind.
func (s *Site) close() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	s.ctx, s.Workspace = ctx, s.Dirs.User
	return errors.Join(s.Command(s.lab.Programs.Path("writ"), "stop").Run(), os.RemoveAll(s.Dirs.User))
}
