package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Conventions are all that the store takes over from the user's configuration:
// what decides how files become blobs, and nothing that names a program.
type conventions struct {
	AutoCRLF, EOL                                      string
	FileMode, Symlinks, IgnoreCase, Precompose, Sparse bool
	Filters                                            string // those that have a program, each ended by NUL

	GlobalExcludes, GlobalAttributes, Excludes, Attributes string // the files' content
}

func (s *Store) readConventions(ctx context.Context) (conventions, error) {
	output, err := s.repository.git().run(ctx, "", "config", "--list", "-z")
	if err != nil {
		return conventions{}, err
	}
	global := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), expand("", "~/.config")), "git")
	values := map[string]string{
		"core.filemode": "true", "core.symlinks": "true",
		"core.excludesfile": filepath.Join(global, "ignore"), "core.attributesfile": filepath.Join(global, "attributes"),
	}
	var filters []string
	for _, setting := range fields(output) {
		key, value, hasValue := strings.Cut(setting, "\n")
		if !hasValue {
			value = "true"
		}
		values[key] = value
		if general := generalKey(key); value != "" && (general == "filter.*.clean" || general == "filter.*.process") {
			filters = append(filters, key[len("filter."):strings.LastIndexByte(key, '.')])
		}
	}
	isTrue := func(key string) bool {
		return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(values[key]))
	}
	return conventions{
		AutoCRLF: cmp.Or(values["core.autocrlf"], "false"), EOL: cmp.Or(values["core.eol"], "native"),
		FileMode: isTrue("core.filemode"), Symlinks: isTrue("core.symlinks"), IgnoreCase: isTrue("core.ignorecase"),
		Precompose: isTrue("core.precomposeunicode"), Sparse: isTrue("core.sparsecheckout"),
		Filters:          terminated(filters),
		GlobalExcludes:   readPlain(expand(s.repository.Dir, values["core.excludesfile"])),
		GlobalAttributes: readPlain(expand(s.repository.Dir, values["core.attributesfile"])),
		Excludes:         readPlain(filepath.Join(s.common, "info", "exclude")),
		Attributes:       readPlain(filepath.Join(s.common, "info", "attributes")),
	}, nil
}

// forCheckout leaves what a fresh clone would obey, which the repository's own info folder is not.
func (c conventions) forCheckout() conventions {
	return conventions{AutoCRLF: c.AutoCRLF, EOL: c.EOL, FileMode: true, Symlinks: c.Symlinks, GlobalAttributes: c.GlobalAttributes}
}

// workIn returns a git that has the store's objects, these conventions and an empty index.
func (s *Store) workIn(workTree string, c conventions) (runner, error) {
	info := s.path("git", "info")
	files := map[string]string{
		"exclude": c.Excludes, "attributes": c.Attributes, "global-exclude": c.GlobalExcludes, "global-attributes": c.GlobalAttributes,
	}
	err := s.emptyIndex()
	for name, content := range files {
		if path := filepath.Join(info, name); readPlain(path) != content {
			err = errors.Join(err, os.WriteFile(path, []byte(content), 0o600))
		}
	}
	git := s.git.withEnv("GIT_WORK_TREE="+workTree).withConfig(
		"core.bare=false", "core.safecrlf=false", "core.autocrlf="+c.AutoCRLF, "core.eol="+c.EOL,
		"core.fileMode="+strconv.FormatBool(c.FileMode), "core.symlinks="+strconv.FormatBool(c.Symlinks),
		"core.ignoreCase="+strconv.FormatBool(c.IgnoreCase),
		"core.excludesFile="+filepath.Join(info, "global-exclude"), "core.attributesFile="+filepath.Join(info, "global-attributes"))
	git.dir = workTree
	return git, err
}

func (s *Store) emptyIndex() error {
	return errors.Join(os.RemoveAll(s.path("git", "index")), os.RemoveAll(s.path("git", "index.lock")))
}
