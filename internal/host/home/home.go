// Package home says where Writ keeps its files.
package home

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
)

// Variables are the ones that decide where the folders are.
var Variables = []string{"WRIT_HOME", "HOME", "USERPROFILE", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "APPDATA", "LOCALAPPDATA"}

// Dirs are Writ's folders for one user. They may not exist yet.
type Dirs struct {
	User   string // the user's home folder
	Config string // what the operator edits
	State  string // what only Writ touches
}

// Find returns the folders under WRIT_HOME, or else the user's standard ones.
func Find() (Dirs, error) {
	user, err := os.UserHomeDir()
	if err != nil {
		return Dirs{}, err
	}
	if root := os.Getenv("WRIT_HOME"); root != "" {
		// A relative one would name another ledger after each cd.
		if !filepath.IsAbs(root) {
			return Dirs{}, errors.New("WRIT_HOME must be an absolute path, and is " + root)
		}
		return Under(user, root), nil
	}
	config, state := "XDG_CONFIG_HOME", "XDG_STATE_HOME"
	if runtime.GOOS == "windows" {
		config, state = "APPDATA", "LOCALAPPDATA"
	}
	return Dirs{User: user, Config: standard(config, user, ".config"), State: standard(state, user, ".local/state")}, nil
}

// Under returns the folders that WRIT_HOME=root stands for.
func Under(user, root string) Dirs {
	return Dirs{User: user, Config: filepath.Clean(root), State: filepath.Join(root, "state")}
}

func standard(variable, user, fallback string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return filepath.Join(dir, "writ")
	}
	return filepath.Join(user, fallback, "writ")
}

// ConfigFile is the user's configuration.
func (d Dirs) ConfigFile() string { return filepath.Join(d.Config, "config.yaml") }

// Policy is the folder of the user's own rules.
func (d Dirs) Policy() string { return filepath.Join(d.Config, "policy") }

// Ledger is the SQLite database.
func (d Dirs) Ledger() string { return filepath.Join(d.State, "ledger.db") }

// Snapshots is the private store behind undo.
func (d Dirs) Snapshots() string { return filepath.Join(d.State, "snapshots") }

// Gate is the folder of the trees that the gate has looked at.
func (d Dirs) Gate() string { return filepath.Join(d.State, "gate") }

// Console is the folder of the console's addresses, certificate and index.
func (d Dirs) Console() string { return filepath.Join(d.State, "console") }

// Campaigns is the folder of each campaign's evidence, unless that was sent elsewhere.
func (d Dirs) Campaigns() string { return filepath.Join(d.State, "campaigns") }

// Census is the folder of what earlier censuses read from git and GitHub. It may be deleted.
func (d Dirs) Census() string { return filepath.Join(d.State, "census") }

// Key is the secret from which digests and sealed previews are keyed.
func (d Dirs) Key() string { return filepath.Join(d.State, "digest.key") }

// Credential is what a command shows to prove that it is the operator's.
func (d Dirs) Credential() string { return filepath.Join(d.State, "operator.key") }

// Authority is the folder of the keys that sign, and of the last checkpoint.
func (d Dirs) Authority() string { return filepath.Join(d.State, "authority") }

// Hub holds the address of the team's hub, and this machine's credential there.
func (d Dirs) Hub() string { return filepath.Join(d.State, "hub.json") }

// Lock is held by the one live daemon.
func (d Dirs) Lock() string { return filepath.Join(d.State, "daemon.lock") }

// Latch is held while a file tool runs, so that no box redirects its path.
func (d Dirs) Latch() string { return filepath.Join(d.State, "paths.lock") }

// PID holds the process id of the daemon that last took the lock.
func (d Dirs) PID() string { return filepath.Join(d.State, "daemon.pid") }

// Log is where the daemon reports its own faults.
func (d Dirs) Log() string { return filepath.Join(d.State, "daemon.log") }

// AgentSocket is the agent's channel.
func (d Dirs) AgentSocket() string { return filepath.Join(d.State, "agent.sock") }

// OperatorSocket is the operator's channel.
func (d Dirs) OperatorSocket() string { return filepath.Join(d.State, "operator.sock") }
