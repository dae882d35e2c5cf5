package undo

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/git"
	"github.com/writ/writ/internal/host/snapshot"
)

// maxWalks bounds how often one snapshot goes back for what git says it must hold.
const maxWalks = 4

var (
	// notGitState is what a git folder holds besides the state of its work tree.
	// The box keeps objects from being destroyed, and other work trees from being changed.
	notGitState = []string{"objects", "lfs", "worktrees"}
	// sharedGitState is what a linked work tree can change of the main one's git folder.
	sharedGitState = []string{"refs", "packed-refs", "reftable", "logs/refs", "config", "info", "shallow", "rr-cache"}
)

// findings are a snapshot, and what was met in taking it.
type findings struct {
	Survey
	hash snapshot.Hash
	run  string // whose folders it kept
}

// serves reports whether a whole snapshot, if there is one, can stand for a step's own.
func (f *findings) serves(step *Step) bool {
	return f != nil && step.Scope == WholeWorkspace && f.run == step.Run
}

// take saves what a step covers. At its end, all that was saved at its start is
// saved again, so that an action cannot hide a change by editing ignore rules.
//
// Git is slow to ask, so a walk guesses that whatever is new and may be left
// out will be. One question then checks every guess.
func (w *workspace) take(step *Step, atEnd bool) (*findings, error) {
	whole := step.Scope == WholeWorkspace
	take := func(rules snapshot.Rules) (snapshot.Capture, error) { return w.store.TakeOnly(step.paths, rules) }
	roots := w.roots()
	var standings map[string]git.Standing
	var pinned map[string]bool
	if whole {
		if !filepath.IsAbs(w.root) {
			return nil, errors.New("there is no workspace")
		}
		take = func(rules snapshot.Rules) (snapshot.Capture, error) { return w.store.Take(roots, rules) }
		standings, pinned = w.standings.Of(w.doubtful), w.recall().folders(step.Run)
	}
	for walks := 1; ; walks++ {
		s := &surveyor{w: w, whole: whole, keepsHeld: atEnd, mayGuess: walks < maxWalks, standings: standings, guesses: map[string]snapshot.Kind{}}
		s.pinned = pinned
		capture, err := take(s.rule)
		if err != nil {
			return nil, err
		}
		if whole {
			w.doubtful = s.doubtful
		}
		if len(s.guesses) > 0 {
			standings = w.standings.Of(s.doubtful)
		}
		if s.guessedWrong(standings) {
			continue
		}
		if whole {
			err = w.keep(step.Run, s)
		}
		return s.findings(capture, step.Run), err
	}
}

// A surveyor rules on the names that one walk meets, and notes the telling ones.
type surveyor struct {
	w                          *workspace
	whole, keepsHeld, mayGuess bool
	standings                  map[string]git.Standing
	pinned                     map[string]bool // the folders that this run goes on saving

	mu       sync.Mutex
	survey   Survey
	doubtful []string
	guesses  map[string]snapshot.Kind

	entered, leftOut []string // the folders with a rebuilt one's name
}

func (s *surveyor) rule(at snapshot.Path, kind snapshot.Kind, held bool) snapshot.Ruling {
	if s.w.inGitFolder(at) {
		return s.w.ruleOnGit(at, kind)
	}
	name := at.Rel
	if at.Root != s.w.root {
		name = at.String()
	}
	secret := kind == snapshot.File && action.SecretPath(name)
	rebuilt := kind == snapshot.Folder && s.whole && slices.Contains(action.RebuiltFolders, path.Base(name))
	protected := name != ".git" && action.ProtectedPath(name) && !action.ProtectedPath(path.Dir(name))
	if !secret && !rebuilt && !protected {
		return snapshot.Plain
	}

	file := at.String()
	s.mu.Lock()
	defer s.mu.Unlock()
	if protected {
		s.survey.Protected = append(s.survey.Protected, file)
	}
	if secret {
		s.survey.Secrets = append(s.survey.Secrets, file)
	}
	if !secret && !rebuilt {
		return snapshot.Save
	}
	s.doubtful = append(s.doubtful, file)
	ruling := s.decide(file, kind, held)
	if rebuilt && ruling == snapshot.Save {
		s.entered = append(s.entered, file)
	} else if rebuilt {
		s.leftOut = append(s.leftOut, file)
	}
	return ruling
}

func (s *surveyor) decide(file string, kind snapshot.Kind, held bool) snapshot.Ruling {
	standing, known := s.standings[file]
	switch {
	case held && s.keepsHeld, kind == snapshot.Folder && s.pinned[file]:
		return snapshot.Save
	case !known && s.mayGuess:
		s.guesses[file] = kind
		return snapshot.Withhold
	case mustSave(kind, standing):
		return snapshot.Save
	}
	return snapshot.Withhold
}

// mustSave decides for a secret file, or a folder with the name of a rebuilt one.
func mustSave(kind snapshot.Kind, standing git.Standing) bool {
	return standing == git.Tracked || kind == snapshot.Folder && standing == git.Untracked
}

func (s *surveyor) guessedWrong(standings map[string]git.Standing) bool {
	for file, kind := range s.guesses {
		if mustSave(kind, standings[file]) {
			return true
		}
	}
	return false
}

// ruleOnGit rules on what lies in a git folder, where a name such as that of a
// branch says nothing about secrets.
func (w *workspace) ruleOnGit(at snapshot.Path, kind snapshot.Kind) snapshot.Ruling {
	name, top := strings.CutPrefix(at.Rel, ".git/")
	outside := at.Root != w.root
	shared := func(state string) bool { return leadsTo(name, state) || leadsTo(state, name) }
	switch {
	case kind == snapshot.File && strings.HasSuffix(name, ".lock"), // one brought back would stop git
		(top || outside) && slices.Contains(notGitState, name),
		outside && at.Root != w.ownGit && name != "" && !slices.ContainsFunc(sharedGitState, shared):
		return snapshot.Skip
	}
	return snapshot.Plain
}

func (w *workspace) inGitFolder(at snapshot.Path) bool {
	return strings.Contains("/"+at.Rel, "/.git/") || at.Root == w.ownGit || at.Root == w.commonGit
}

func leadsTo(folder, rel string) bool { return strings.HasPrefix(rel+"/", folder+"/") }

func (s *surveyor) findings(capture snapshot.Capture, run string) *findings {
	slices.Sort(s.survey.Secrets)
	slices.Sort(s.survey.Protected)
	for _, at := range capture.Unsaved {
		s.survey.Unsaved = append(s.survey.Unsaved, at.String())
	}
	return &findings{s.survey, capture.Hash, run}
}
