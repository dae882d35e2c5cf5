package git

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A setup is a repository's own configuration and hooks.
type setup struct {
	sources stamps
	gitDir  string
	hazard  string
}

// indexHook is the one hook that a reading command runs: `git status` and
// `git diff` refresh the index.
const indexHook = "post-index-change"

func readSetup(root string) (*setup, error) {
	s := &setup{sources: stamp(filepath.Join(root, ".git"))}
	output, err := run(root, "", "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	dirs := strings.Split(strings.TrimSuffix(output, "\n"), "\n")
	if len(dirs) != 3 {
		return nil, fmt.Errorf("git gave no plain folder names for %s", root)
	}
	gitDir, common, top := filepath.Clean(dirs[0]), dirs[1], dirs[2]
	s.gitDir = gitDir
	maps.Copy(s.sources, stamp(filepath.Join(gitDir, "commondir"), filepath.Join(common, "config"), filepath.Join(gitDir, "config.worktree")))

	output, err = run(root, "", "config", "--list", "--show-scope", "-z")
	if err != nil {
		return nil, err
	}
	hooks := filepath.Join(common, "hooks")
	for entry := fields(output); len(entry) >= 2; entry = entry[2:] {
		scope := entry[0]
		key, value, _ := strings.Cut(entry[1], "\n")
		if key == "core.hookspath" && scope != "command" {
			hooks = expand(root, value)
		}
		if (scope == "local" || scope == "worktree") && !harmless(key, value) && s.hazard == "" {
			s.hazard = fmt.Sprintf("the repository at %s sets %s", root, generalKey(key))
		}
	}

	hook := filepath.Join(hooks, indexHook)
	maps.Copy(s.sources, stamp(hook))
	switch {
	case s.sources[hook] != nil:
		s.hazard = "git would run " + hook
	case !sameFolder(top, root):
		s.hazard = fmt.Sprintf("the repository at %s has its work tree at %s", root, top)
	}
	return s, nil
}

func expand(root, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(root, path)
}

func sameFolder(a, b string) bool {
	s := stamp(a, b)
	return s[a] != nil && s[b] != nil && os.SameFile(s[a], s[b])
}

// generalKey puts "*" for a subsection, which is often a URL with a token in it.
func generalKey(key string) string {
	section, rest, _ := strings.Cut(key, ".")
	if i := strings.LastIndexByte(rest, '.'); i >= 0 {
		return section + ".*" + rest[i:]
	}
	return key
}

// harmless reports whether a setting is known to start nothing during a read.
func harmless(key, value string) bool {
	key = generalKey(key)
	section, _, _ := strings.Cut(key, ".")
	return slices.Contains(harmlessSections, section) || slices.Contains(harmlessKeys, key) ||
		slices.Contains(harmlessSettings, key+"="+value)
}

var (
	// These sections start programs only when git commits, talks to a remote or
	// runs an alias, and no reader does. An alias cannot replace a built-in command.
	harmlessSections = []string{
		"user", "author", "committer", "branch", "color", "advice", "init", "pull", "push", "fetch", "rebase", "rerere",
		"commit", "tag", "gc", "pack", "index", "feature", "maintenance", "credential", "http", "url", "alias", "gui",
		"column", "status", "grep", "apply", "am", "checkout", "receive", "transfer", "sendemail", "mergetool",
		"difftool", "worktree", "stash", "i18n", "gitflow", "github", "vscode",
	}
	harmlessKeys = []string{
		"core.repositoryformatversion", "core.filemode", "core.bare", "core.logallrefupdates", "core.ignorecase",
		"core.precomposeunicode", "core.symlinks", "core.autocrlf", "core.eol", "core.safecrlf", "core.whitespace",
		"core.quotepath", "core.longpaths", "core.sparsecheckout", "core.sparsecheckoutcone", "core.untrackedcache",
		"core.preloadindex", "core.commitgraph", "core.abbrev", "core.compression", "core.sharedrepository",
		"core.excludesfile", "core.editor", "core.sshcommand", "core.commentchar", "core.trustctime",
		"core.hookspath", "core.worktree", // where these two lead is checked apart
		"extensions.worktreeconfig", "extensions.objectformat", "extensions.refstorage", "extensions.relativeworktrees",
		"remote.pushdefault", "remote.*.url", "remote.*.pushurl", "remote.*.fetch", "remote.*.push", "remote.*.tagopt",
		"remote.*.prune", "remote.*.mirror", "remote.*.gh-resolved", "remote.*.glab-resolved",
		"submodule.active", "submodule.recurse", "submodule.*.url", "submodule.*.active", "submodule.*.branch", "submodule.*.ignore",
		"diff.algorithm", "diff.renames", "diff.renamelimit", "diff.colormoved", "diff.mnemonicprefix", "diff.noprefix",
		"diff.ignoresubmodules", "diff.*.xfuncname", "merge.ff", "merge.conflictstyle", "merge.tool",
		"log.date", "log.decorate", "log.follow", "blame.date", "blame.markignoredlines", "gpg.format",
		"lfs.repositoryformatversion", "lfs.*.access", "lfs.*.locksverify",
	}
	harmlessSettings = []string{
		"core.fsmonitor=false", "core.fsmonitor=true", // true is git's own monitor
		"blame.ignorerevsfile=.git-blame-ignore-revs",
		"filter.*.required=true", "filter.*.process=git-lfs filter-process",
		"filter.*.clean=git-lfs clean -- %f", "filter.*.smudge=git-lfs smudge -- %f",
	}
)
