package box

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/writ/writ/internal/host/git"
	"github.com/writ/writ/internal/host/sandbox"
)

const (
	goSettingsFile = ".config/go/env"
	// gitSettingsFolder serves in place of GIT_CONFIG_GLOBAL, which libraries
	// ignore, and which would defeat a test that gives git a home of its own.
	gitSettingsFolder = ".config/git"
)

// toolSettings are files of the home folder that the box gets a copy of, with
// only the lines that match and hold no credential.
var toolSettings = []struct {
	file string
	keep *regexp.Regexp
}{
	{goSettingsFile, regexp.MustCompile(`^C?GO|^C(C|XX)=`)},
	{".cargo/config.toml", regexp.MustCompile(``)},
	{".npmrc", regexp.MustCompile(`^(@[\w.-]+:registry|registry|prefix|save-\w+|ignore-scripts|legacy-peer-deps|fund|audit|engine-strict)\s*=`)},
}

var credentialLine = regexp.MustCompile(`(?i)^[^=]*(token|auth|passw|secret|key|credential)[^=]*=|token\s*=`)

var (
	// everydaySettings are the sections and keys of the user's git configuration that the box gets.
	everydaySettings = []string{
		"user", "author", "committer", "alias", "advice", "am", "apply", "blame", "branch", "checkout", "color", "column", "commit",
		"diff", "fetch", "filter", "gpg", "grep", "i18n", "log", "merge", "pretty", "protocol", "pull", "push", "rebase", "rerere",
		"safe", "stash", "status", "submodule", "tag", "init.defaultbranch",
		"core.abbrev", "core.autocrlf", "core.commentchar", "core.eol", "core.filemode", "core.hookspath", "core.ignorecase",
		"core.quotepath", "core.safecrlf", "core.symlinks", "core.whitespace",
	}
	// fileSettings name a file that the box lacks, and git would stop over it.
	fileSettings   = []string{"commit.template", "diff.orderfile"}
	remoteSettings = []string{"credential", "http", "lfs", "remote", "sendemail", "ssh", "url", "core.sshcommand"}

	// Packing deletes objects, which a box does not allow.
	boxSettings = []git.Setting{{Key: "gc.auto", Value: "0"}, {Key: "maintenance.auto", Value: "false"}}
)

// copySettings puts the user's settings, less credentials, into the room's folder.
func (r *room) copySettings(s *site, g grant) ([]sandbox.Mount, error) {
	mounts := []sandbox.Mount{{Path: s.expand(gitSettingsFolder), Source: r.gitFolder()}}
	if err := r.writeGitFiles(s, g); err != nil {
		return nil, err
	}
	for _, settings := range toolSettings {
		var kept []byte
		for line := range bytes.Lines(s.readSettings(s.expand(settings.file))) {
			if settings.keep.Match(line) && !credentialLine.Match(line) && !holdsPassword(string(line)) {
				kept = append(kept, line...)
			}
		}
		if kept != nil {
			m := sandbox.Mount{Path: s.expand(settings.file), Source: filepath.Join(r.dir, "settings", settings.file)}
			if err := replaceFile(m.Source, kept); err != nil {
				return nil, err
			}
			mounts = append(mounts, m)
		}
	}
	return mounts, nil
}

func (r *room) gitFolder() string { return filepath.Join(r.dir, "settings", gitSettingsFolder) }

func (r *room) writeGitFiles(s *site, g grant) error {
	settings := slices.DeleteFunc(slices.Clone(s.git.Global), func(setting git.Setting) bool {
		if g.has(gitKit) && setting.Among(remoteSettings) {
			return false
		}
		return !setting.Among(everydaySettings) || setting.Among(fileSettings) || holdsPassword(setting.Key+" "+setting.Value)
	})
	settings = append(append(settings, boxSettings...), git.Setting{Key: "safe.directory", Value: s.workspace})
	r.excludes = nil
	return errors.Join(
		replaceFile(filepath.Join(r.gitFolder(), "config"), git.FormatSettings(settings)),
		replaceFile(filepath.Join(r.gitFolder(), "attributes"), s.readSettings(s.git.Attributes)),
	)
}

// excludeFromGit adds rules to the user's own, so that git passes over files that it cannot read.
func (r *room) excludeFromGit(s *site, rules string) error {
	if r.excludes != nil && *r.excludes == rules {
		return nil
	}
	err := replaceFile(filepath.Join(r.gitFolder(), "ignore"), append(s.readSettings(s.git.Excludes), "\n"+rules...))
	if err == nil {
		r.excludes = &rules
	}
	return err
}

// readSettings gives nothing for a missing file, or for one in the workspace,
// which contained code could swap for a link to something private.
func (s *site) readSettings(path string) []byte {
	if path == "" || s.owns(s.resolveTrusted(path)) {
		return nil
	}
	data, _ := os.ReadFile(path)
	return data
}

// replaceFile never lets a running command see half a file. It does not sync, as no box outlives a crash.
func replaceFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", data, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
