package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/writ/writ/internal/host/fspath"
)

const (
	maxNesting    = 16
	maxRemembered = 256
)

// An Inspector answers the guard's questions about repositories. It remembers
// what git said for as long as the files that git read stay the same.
type Inspector struct {
	// IsSecret picks the tracked files that TrackedSecrets returns.
	IsSecret func(path string) bool

	layouts sync.Map // by workspace

	mu    sync.Mutex
	repos map[string]*repo
}

// A repo is what git said of one work tree. It never changes once made.
type repo struct {
	setup *setup
	index *index
}

// Hazard names a setting or hook, of the repository that git would find from
// dir or of one nested in it, through which a reading command could start a
// program or read elsewhere. It is empty when there is none.
func (in *Inspector) Hazard(dir string) (string, error) {
	root, found := TopLevel(dir)
	// Git also takes any folder with a HEAD in it for a bare repository.
	for at := dir; at != root && at != filepath.Dir(at); at = filepath.Dir(at) {
		if fspath.Exists(filepath.Join(at, "HEAD")) {
			return at + " may be a repository with settings of its own", nil
		}
	}
	if !found {
		return "", nil
	}
	var hazard string
	err := in.each(root, 0, func(r *repo) {
		if hazard == "" {
			hazard = r.setup.hazard
		}
	})
	return hazard, err
}

// TrackedSecrets returns the tracked files that IsSecret picks, in nested
// repositories too.
func (in *Inspector) TrackedSecrets(dir string) ([]string, error) {
	root, found := TopLevel(dir)
	if !found {
		return nil, nil
	}
	var secrets []string
	err := in.each(root, 0, func(r *repo) { secrets = append(secrets, r.index.secrets...) })
	return secrets, err
}

// Ignored maps each of the absolute paths that an ignore rule matches to true,
// or to false if that rule brings it back with "!".
func (in *Inspector) Ignored(dir string, paths []string) (map[string]bool, error) {
	rules := map[string]bool{}
	root, found := TopLevel(dir)
	if !found {
		return rules, nil
	}
	// Search tools heed neither of these settings as git does.
	output, err := run(root, strings.Join(paths, "\x00")+"\x00", "-c", "core.ignoreCase=false", "-c", "core.excludesFile="+os.DevNull,
		"check-ignore", "--no-index", "--verbose", "--stdin", "-z")
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		return nil, err
	}
	for match := fields(output); len(match) >= 4; match = match[4:] {
		pattern, path := match[2], match[3]
		rules[path] = !strings.HasPrefix(pattern, "!")
	}
	return rules, nil
}

// each visits a repository, then those that its index names and git would enter.
func (in *Inspector) each(root string, depth int, visit func(*repo)) error {
	if depth > maxNesting {
		return fmt.Errorf("repositories nest more than %d deep at %s", maxNesting, root)
	}
	r, err := in.inspect(root)
	if err != nil {
		return err
	}
	visit(r)
	for _, nested := range r.index.nested {
		if fspath.Exists(filepath.Join(nested, ".git")) {
			if err := in.each(nested, depth+1, visit); err != nil {
				return err
			}
		}
	}
	return nil
}

func (in *Inspector) inspect(root string) (*repo, error) {
	var r repo
	in.mu.Lock()
	if known := in.repos[root]; known != nil {
		r = *known
	}
	in.mu.Unlock()

	var err error
	if r.setup == nil || r.setup.sources.changed() {
		if r.setup, err = readSetup(root); err != nil {
			return nil, err
		}
		r.index = nil
	}
	if r.index == nil || r.index.sources.changed() {
		if r.index, err = readIndex(root, r.setup.gitDir, in.IsSecret); err != nil {
			return nil, err
		}
	}

	in.mu.Lock()
	defer in.mu.Unlock()
	if in.repos == nil || len(in.repos) > maxRemembered {
		in.repos = map[string]*repo{}
	}
	in.repos[root] = &r
	return &r, nil
}

// An index is the few tracked paths that matter to the guard.
type index struct {
	sources         stamps
	secrets, nested []string
}

func readIndex(root, gitDir string, isSecret func(string) bool) (*index, error) {
	ix := &index{sources: stamp(filepath.Join(gitDir, "index"))}
	output, err := run(root, "", "ls-files", "--stage", "-z")
	if err != nil {
		return nil, err
	}
	for _, entry := range fields(output) {
		_, name, _ := strings.Cut(entry, "\t")
		path := root + string(filepath.Separator) + filepath.FromSlash(name)
		if strings.HasPrefix(entry, "160000 ") {
			ix.nested = append(ix.nested, path)
		} else if isSecret(path) {
			ix.secrets = append(ix.secrets, path)
		}
	}
	return ix, nil
}

// stamps hold how files looked just before git read them; nil for a missing one.
type stamps map[string]fs.FileInfo

func stamp(paths ...string) stamps {
	s := stamps{}
	for _, path := range paths {
		s[path], _ = os.Stat(path)
	}
	return s
}

func (s stamps) changed() bool {
	for path, then := range s {
		now, _ := os.Stat(path)
		if now == nil || then == nil {
			if now != then {
				return true
			}
		} else if !os.SameFile(now, then) || !now.IsDir() && (now.Size() != then.Size() || changeTime(now) != changeTime(then)) {
			return true
		}
	}
	return false
}
