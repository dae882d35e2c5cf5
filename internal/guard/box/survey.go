package box

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/host/git"
)

// A survey is what the last walk of the workspace found, and what git makes of
// the secrets among it. Hiding one must never change what git commits:
//
//   - one that is just as git has it stays visible, since git would show it anyway
//   - an untracked one is unreadable, and git is told to pass over it
//   - an ignored env file is a null device: many tools stop at an unreadable one, and git adds no device
//   - a tracked one with changes is unreadable, so git fails rather than commit something else
type survey struct {
	secrets, protected, unsaved []string

	made map[string]fs.FileInfo // secret-named files, as contained code left them

	comparison *git.Comparison
	hidden     []string
	replaced   []string
	untracked  string // the rules for git that cover the untracked secrets
	excludes   string // those, and the rules for the last job's placeholders
}

func (sv *survey) update(s *site, job Job) {
	if job.Surveyed {
		if !slices.Equal(sv.secrets, job.Secrets) {
			sv.secrets, sv.comparison = slices.Clone(job.Secrets), nil
		}
		sv.protected, sv.unsaved = nil, job.Unsaved
		for _, path := range job.Protected {
			if s.unwatched(path) {
				sv.protected = append(sv.protected, path)
			}
		}
	}
	if sv.comparison == nil || sv.comparison.Stale() {
		sv.compare(s)
	}
	sv.excludes = sv.untracked + s.excludePlaceholders(job.Placeholders)
}

func (sv *survey) compare(s *site) {
	sv.comparison = git.Compare(s.filesOf(sv.secrets))
	sv.hidden = slices.Concat(sv.comparison.Untracked, sv.comparison.Changed)
	var rules strings.Builder
	for _, path := range sv.comparison.Untracked {
		if root, found := git.TopLevel(filepath.Dir(path)); found {
			name, _ := filepath.Rel(root, path)
			rules.WriteString(git.IgnoreRule(filepath.ToSlash(name)))
		}
	}
	sv.untracked = rules.String()

	envFiles := slices.DeleteFunc(slices.Clone(sv.comparison.Untracked), func(path string) bool {
		return !strings.HasPrefix(filepath.Base(path), ".env") && filepath.Ext(path) != ".env"
	})
	var ignored map[string]bool
	if len(envFiles) > 0 {
		ignored, _ = new(git.Inspector).Ignored(s.workspace, envFiles) // if git cannot say, they stay unreadable
	}
	sv.replaced = slices.DeleteFunc(envFiles, func(path string) bool { return !ignored[path] })
}

// excludePlaceholders returns the rules that keep `git add -A` from committing them.
func (s *site) excludePlaceholders(paths []string) string {
	var rules strings.Builder
	for _, path := range paths {
		name, _ := filepath.Rel(s.workspace, path)
		if info, err := os.Lstat(path); err == nil && info.Size() == 0 && filepath.IsLocal(name) {
			rules.WriteString(git.IgnoreRule(filepath.ToSlash(name)))
		}
	}
	return rules.String()
}

// unwatched reports whether a path is where the sandbox does not look for
// protected places itself: under a name like vendor, which a project may track.
func (s *site) unwatched(path string) bool {
	for name := range strings.SplitSeq(strings.TrimPrefix(path, s.workspace), string(filepath.Separator)) {
		if slices.Contains(s.spec.Unwatched, name) {
			return true
		}
	}
	return false
}

// filesOf turns links and folders into the files of the workspace that hold the secrets.
func (s *site) filesOf(secrets []string) (files []string) {
	for _, secret := range secrets {
		target := action.OnDisk(secret)
		if !fspath.Within(s.workspace, target) {
			continue
		}
		_ = filepath.WalkDir(target, func(path string, entry fs.DirEntry, err error) error {
			// A folder named .env is most often Python's, and holds no secret.
			if err == nil && entry.Type().IsRegular() && (path == target || action.SecretPath(path)) {
				files = append(files, path)
			}
			return nil
		})
	}
	return sorted(files)
}

// restrictions returns what one command cannot read, what it cannot change, and
// the protected paths that it may change.
func (sv *survey) restrictions(s *site, needs config.Needs, g grant) (mask, freeze, opened []string) {
	for _, path := range sv.hidden {
		declared := slices.ContainsFunc(needs.EnvFiles, func(name string) bool { return filepath.Join(s.workspace, name) == path })
		switch {
		case fspath.WithinAny(g.secretChanges, path), sv.stillMade(path):
		case declared, fspath.WithinAny(g.secretReads, path):
			freeze = append(freeze, path)
		default:
			mask = append(mask, path)
		}
	}
	for _, path := range sv.unsaved {
		if !slices.Contains(g.changes, path) {
			freeze = append(freeze, path)
		}
	}
	freeze = append(freeze, sv.protected...)
	return mask, freeze, g.opened(s)
}
