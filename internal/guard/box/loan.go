package box

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/writ/writ/internal/host/fspath"
)

const (
	relendAfter = 20 * time.Second
	lentMark    = ".writ-lent"
)

// A loan warms a workspace's cache from the user's. Entries that never change
// become links to a read-only mount, and small indexes are copied. Archives are
// left for the tool to unpack, as a link to a folder misleads whatever walks it.
//
// An overlay would be simpler, but it could not be shared between the boxes of
// a workspace, and what one downloads the others must find.
type loan struct {
	wantedBy   string   // files, at or just under the top of a workspace that uses this tool
	link, copy []string // patterns; one that ends in a slash is for folders
	once       bool     // the tool can make whatever is missing, so a first loan is enough
}

// lend makes the workspace's caches, and adds what the user's have gained.
func (s *site) lend() error {
	wanted := map[string]bool{"": false}
	for _, c := range s.caches {
		if err := os.MkdirAll(c.root, 0o700); err != nil {
			return err
		}
		if _, known := wanted[c.loan.wantedBy]; !known {
			wanted[c.loan.wantedBy] = s.hasAny(c.loan.wantedBy)
		}
		if wanted[c.loan.wantedBy] {
			c.lend()
		}
	}
	now := time.Now()
	return os.Chtimes(s.folder, now, now) // the sweep goes by this
}

func (s *site) hasAny(names string) bool {
	entries, _ := os.ReadDir(s.workspace)
	folders := []string{"."}
	for _, entry := range entries {
		if entry.IsDir() && len(folders) < 200 {
			folders = append(folders, entry.Name())
		}
	}
	return slices.ContainsFunc(strings.Fields(names), func(name string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return fspath.Exists(filepath.Join(s.workspace, folder, name)) })
	})
}

// lent is where the box reads the user's cache.
func (c placedCache) lent() string { return inside(path.Join(lentFolder, c.name), c.users) }

// lend does what it can: whatever is not lent is only a miss.
func (c placedCache) lend() {
	outer, err := os.OpenRoot(c.root)
	if err != nil {
		return
	}
	defer outer.Close()
	if to := openFolder(outer, c.path); to != nil {
		defer to.Close()
		var since time.Time
		if mark, err := to.Lstat(lentMark); err == nil {
			if since = mark.ModTime(); c.loan.once {
				return
			}
		}
		began := time.Now().Add(-time.Second) // file times lag behind the clock
		c.lendFolder(to, ".", since)
		_ = create(to, lentMark, nil)
		_ = to.Chtimes(lentMark, began, began)
	}
}

// lendFolder lends the entries of one folder, if that has changed, and goes on below.
func (c placedCache) lendFolder(top *os.Root, folder string, since time.Time) {
	from := filepath.Join(c.users, folder)
	info, err := os.Stat(from)
	if err != nil {
		return
	}
	entries, _ := os.ReadDir(from)
	var to *os.Root
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		linked := matches(c.loan.link, name, entry)
		if !linked && entry.IsDir() && c.loan.reaches(name) {
			c.lendFolder(top, name, since)
		}
		if info.ModTime().Before(since) || !linked && !matches(c.loan.copy, name, entry) {
			continue
		}
		if to == nil {
			if to = openFolder(top, folder); to == nil {
				return
			}
			defer to.Close()
		}
		if linked {
			_ = to.Symlink(path.Join(c.lent(), name), entry.Name())
		} else if data, err := os.ReadFile(filepath.Join(from, entry.Name())); err == nil {
			_ = create(to, entry.Name(), data)
		}
	}
}

// reaches reports whether a pattern could match something in a folder.
func (l loan) reaches(folder string) bool {
	return slices.ContainsFunc(slices.Concat(l.link, l.copy), func(pattern string) bool {
		base, _ := doublestar.SplitPattern(pattern)
		return base == "." || strings.HasPrefix(base+"/", folder+"/") || strings.HasPrefix(folder, base+"/")
	})
}

func matches(patterns []string, name string, entry fs.DirEntry) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern, forFolders := strings.CutSuffix(pattern, "/")
		return (forFolders && entry.IsDir() || !forFolders && entry.Type().IsRegular()) && doublestar.MatchUnvalidated(pattern, name)
	})
}

func openFolder(root *os.Root, name string) *os.Root {
	if root.MkdirAll(name, 0o755) != nil {
		return nil
	}
	folder, _ := root.OpenRoot(name)
	return folder
}

// create never opens what is already there, which could be a pipe left to stall us.
func create(root *os.Root, name string, data []byte) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.Write(data)
	return err
}

// dropDeadLinks removes the links to what the user's cache no longer has. A
// tool could neither read such an entry nor write it anew.
func (s *site) dropDeadLinks() {
	for _, c := range s.caches {
		if c.loan.link != nil {
			c.dropDeadLinks()
		}
	}
}

func (c placedCache) dropDeadLinks() {
	root, err := os.OpenRoot(c.root)
	if err != nil {
		return
	}
	defer root.Close()
	_ = fs.WalkDir(root.FS(), filepath.ToSlash(c.path), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type() == fs.ModeSymlink {
			target, _ := root.Readlink(name)
			if rest, lent := strings.CutPrefix(target, c.lent()+"/"); lent && !fspath.Exists(filepath.Join(c.users, rest)) {
				_ = root.Remove(name)
			}
		}
		return nil
	})
}
