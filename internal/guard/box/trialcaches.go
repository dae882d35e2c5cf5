package box

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/host/sandbox"
)

// goModulesInside is a trial's folder of the Go modules that only contained commands have fetched.
const goModulesInside = "/var/cache/writ/go-proxy"

// useThrowAwayCaches takes out the workspace's caches, which the agent writes.
// In their place come empty ones, or the user's own under a layer.
func (w *widening) useThrowAwayCaches() error {
	w.mounts = slices.DeleteFunc(w.mounts, func(m sandbox.Mount) bool { return filepath.Dir(m.Path) == lentFolder })
	for i, m := range w.mounts {
		if m.Access == sandbox.Writable {
			w.mounts[i].Source = filepath.Join(w.room.dir, "caches", filepath.Base(m.Source))
			if err := os.MkdirAll(w.mounts[i].Source, 0o700); err != nil {
				return err
			}
		}
	}
	for _, c := range w.caches {
		m := sandbox.Mount{Path: c.at, Source: c.users, Access: sandbox.Layered}
		switch {
		case c.name == "npm": // its logs may hold tokens
			m = sandbox.Mount{Path: filepath.Join(c.at, "_cacache"), Source: filepath.Join(c.users, "_cacache"), Access: sandbox.CopyOnWrite}
		case w.lentAt(c.users) == "":
			continue
		case c.loan.once: // the tool can fill it, and must be able to write
			m.Access = sandbox.CopyOnWrite
		}
		if isFolder(m.Source) {
			w.add(m)
		}
	}
	return nil
}

// offerGoModules serves, as a proxy would, the archives that the copy's go.sum
// files name and only the workspace's cache has. Go checks each against its sum.
// With no lists or version records there, a query such as tool@v1 finds nothing.
func (w *widening) offerGoModules(tree string, env environment) (entries []string) {
	i := slices.IndexFunc(w.caches, func(c placedCache) bool { return c.name == "go-mod" })
	root, err := os.OpenRoot(w.folder)
	if err != nil {
		return nil
	}
	defer root.Close()
	if i < 0 {
		return nil
	}
	c, offer := w.caches[i], filepath.Join(w.room.dir, "go-proxy")
	from, _ := filepath.Rel(w.folder, filepath.Join(c.root, c.path, "cache/download"))
	to, _ := filepath.Rel(w.folder, offer)
	if _, err := root.Stat(from); err != nil {
		return nil
	}
	for _, name := range lockedGoFiles(tree) {
		info, err := root.Lstat(filepath.Join(from, name))
		if err == nil && info.Mode().IsRegular() && root.MkdirAll(filepath.Join(to, filepath.Dir(name)), 0o700) == nil {
			_ = root.Link(filepath.Join(from, name), filepath.Join(to, name)) // Go says what is missing
		}
	}
	if !fspath.Exists(offer) {
		return nil
	}
	w.add(sandbox.Mount{Path: goModulesInside, Source: offer})
	settings := parseEnvironment(strings.Split(string(w.readSettings(w.expand(goSettingsFile))), "\n"))
	usual := cmp.Or(env.get("GOPROXY"), settings.get("GOPROXY"))
	if usual == "" || holdsPassword(usual) {
		usual = "https://proxy.golang.org,direct" // Go's default
	}
	return []string{"GOPROXY=file://" + goModulesInside + "," + usual}
}

// lockedGoFiles names, as a proxy does, the files that have a sum near the top of a tree.
func lockedGoFiles(tree string) (names []string) {
	const maxSums = 16 << 20
	for _, pattern := range []string{"go.work.sum", "go.sum", "*/go.sum", "*/*/go.sum"} {
		lists, _ := fs.Glob(os.DirFS(tree), pattern)
		for _, list := range lists {
			path := filepath.Join(action.OnDisk(tree), list)
			if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSums || action.OnDisk(path) != path {
				continue
			}
			sums, _ := os.ReadFile(path)
			for line := range strings.Lines(string(sums)) {
				if fields := strings.Fields(line); len(fields) == 3 {
					name := fields[0] + "/@v/" + fields[1] + ".zip"
					names = append(names, escapeCapitals(strings.Replace(name, "/go.mod.zip", ".mod", 1)))
				}
			}
		}
	}
	return slices.DeleteFunc(sorted(names), func(name string) bool { return !filepath.IsLocal(name) })
}

func escapeCapitals(name string) string {
	var escaped strings.Builder
	for _, c := range name {
		if unicode.IsUpper(c) {
			escaped.WriteByte('!')
		}
		escaped.WriteRune(unicode.ToLower(c))
	}
	return escaped.String()
}
