package sandbox

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/host/sandbox/wire"
)

const (
	initPath   = wire.Staging + "/init"
	socketsDir = "/run/writ"
)

var (
	// systemPaths leave out /run and /var, where the host keeps its sockets.
	systemPaths = []string{
		"/bin", "/etc", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store", "/opt", "/sbin", "/usr",
		"/sys/devices/system", "/sys/fs/cgroup", "/sys/kernel/mm",
	}
	scratchFolders = []string{"/tmp", "/var/tmp"}
)

// A layout is a Spec worked out: what bubblewrap mounts, and what is left to init.
type layout struct {
	dir    string
	mounts []Mount // outermost first
	args   []string
	setup  wire.Setup
}

func newLayout(spec Spec) (*layout, error) {
	l := &layout{dir: spec.Dir, mounts: allMounts(spec), setup: wire.Setup{
		Workspace: spec.Workspace, GitDir: spec.GitDir, GitCommonDir: spec.GitCommonDir,
		Places: spec.ProtectedPlaces, Unwatched: spec.Unwatched, Protected: spec.ProtectedPaths, Disposable: spec.Disposable,
	}}
	if err := l.addOwn(spec.Program); err != nil {
		return nil, err
	}
	var seal []string
	for i, mount := range l.mounts {
		switch mount.Access {
		case ReadOnly:
			l.show(mount)
		case Writable:
			l.add("--bind", mount.source(), mount.Path)
		case CopyOnWrite, Layered:
			if err := l.overlay(mount, strconv.Itoa(i), spec.Omitted); err != nil {
				return nil, err
			}
		case Hidden:
			if l.hide(mount.Path) {
				seal = append(seal, "--remount-ro", mount.Path)
			}
		}
	}
	l.add(append(seal, "--remount-ro", "/dev", "--remount-ro", "/")...)
	return l, nil
}

// allMounts gives the one mount that counts at each path.
func allMounts(spec Spec) []Mount {
	var mounts []Mount
	for _, path := range systemPaths {
		mounts = append(mounts, Mount{Path: path})
	}
	if resolver, err := filepath.EvalSymlinks("/etc/resolv.conf"); err == nil && spec.HostNetwork {
		mounts = append(mounts, Mount{Path: resolver})
	}
	mounts = append(mounts, rootsSecrets()...)
	if !spec.Disposable { // or else a copy that went missing would leave the workspace itself there
		mounts = append(mounts, Mount{Path: spec.Workspace, Access: Writable}, Mount{Path: spec.GitCommonDir, Access: Writable})
	}
	mounts = append(mounts, spec.Mounts...)

	byPath := map[string]Mount{}
	for _, mount := range mounts {
		if _, err := os.Stat(mount.source()); err != nil && mount.Access != Hidden {
			continue
		}
		byPath[mount.Path] = mount
		// The folders that lead to a mount must not pass for scratch space, where
		// a write meant for the host would succeed and then vanish.
		if top := topOfScratch(mount.Path); top != "" && byPath[top] == (Mount{}) {
			byPath[top] = Mount{Path: top, Access: Hidden}
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b Mount) int { return strings.Compare(a.Path, b.Path) })
}

func topOfScratch(path string) string {
	for _, folder := range scratchFolders {
		if rest, ok := strings.CutPrefix(path, folder+"/"); ok {
			top, _, _ := strings.Cut(rest, "/")
			return folder + "/" + top
		}
	}
	return ""
}

// rootsSecrets hides what only root may read in /etc, as it needs no capability for that.
func rootsSecrets() (hidden []Mount) {
	if os.Geteuid() != 0 {
		return nil
	}
	_ = filepath.WalkDir("/etc", func(path string, entry fs.DirEntry, _ error) error {
		if info, err := os.Lstat(path); err == nil && info.Mode()&0o004 == 0 {
			hidden = append(hidden, Mount{Path: path, Access: Hidden})
			if entry.IsDir() {
				return fs.SkipDir
			}
		}
		return nil
	})
	return hidden
}

// addOwn makes and mounts what every box has of its own.
func (l *layout) addOwn(program string) error {
	for _, name := range append([]string{"layers", "sockets", "blank/folder"}, scratchFolders...) {
		if err := os.MkdirAll(l.own(name), 0o755); err != nil {
			return err
		}
	}
	l.add("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/dev/shm")
	l.add("--ro-bind", program, initPath)
	l.add("--bind", l.own("layers"), wire.Staging+"/layers")
	l.add("--ro-bind", l.own("blank"), filepath.Dir(wire.BlankFile))
	l.add("--ro-bind", l.own("sockets"), socketsDir)
	for _, folder := range scratchFolders {
		l.add("--bind", l.own(folder), folder)
	}
	if _, shown := l.showing(l.dir); shown {
		l.setup.Hidden = append(l.setup.Hidden, l.dir)
	}
	return os.WriteFile(l.own("blank/file"), nil, 0)
}

func (l *layout) show(mount Mount) {
	if target, err := os.Readlink(mount.Path); err == nil && slices.Contains(systemPaths, mount.Path) {
		l.add("--symlink", target, mount.Path)
	} else {
		l.add("--ro-bind", mount.source(), mount.Path)
	}
}

// hide reports whether it made an empty folder, to be sealed once all is mounted in it.
func (l *layout) hide(path string) bool {
	_, shown := l.showing(filepath.Dir(path))
	if (shown || fspath.WithinAny(l.setup.Hidden, path)) && len(l.nested(path)) == 0 {
		// Init's mask follows links, needs no mount point, and comes back if the host replaces the file.
		l.setup.Hidden = append(l.setup.Hidden, path)
		return false
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return false
	}
	l.add("--tmpfs", path)
	return true
}

// overlay leaves the mounting to init, as only recent bubblewraps can do it.
func (l *layout) overlay(mount Mount, id string, omitted []string) error {
	lower, upper, work := "/lower/"+id, "/layers/"+id+"/upper", "/layers/"+id+"/work"
	for _, layer := range []string{upper, work} {
		if err := os.MkdirAll(l.own(layer), 0o755); err != nil {
			return err
		}
	}
	l.add("--ro-bind", mount.source(), mount.Path, "--ro-bind", mount.source(), wire.Staging+lower)
	l.setup.Overlays = append(l.setup.Overlays, wire.Overlay{
		Path: mount.Path, Nested: l.nested(mount.Path), Needed: mount.Access == Layered,
		Omitted: slices.DeleteFunc(slices.Clone(omitted), func(path string) bool { return !fspath.Within(mount.Path, path) }),
		Lower:   wire.Staging + lower, Upper: wire.Staging + upper, Work: wire.Staging + work,
	})
	return nil
}

// showing returns the mount that decides a path, and whether it shows the host's files.
func (l *layout) showing(path string) (Mount, bool) {
	for _, mount := range slices.Backward(l.mounts) {
		if fspath.Within(mount.Path, path) {
			return mount, mount.Access != Hidden
		}
	}
	return Mount{}, false
}

// nested lists the outermost mounts below dir, unless they only hide things.
func (l *layout) nested(dir string) (paths []string) {
	for _, mount := range l.mounts {
		below := mount.Path != dir && fspath.Within(dir, mount.Path) && !fspath.WithinAny(paths, mount.Path)
		if below && (mount.Access != Hidden || len(l.nested(mount.Path)) > 0) {
			paths = append(paths, mount.Path)
		}
	}
	return paths
}

// hostSockets lists the host's sockets that a mount happens to show. Being
// read-only does not stop a connection to them.
func (l *layout) hostSockets() (paths []string, err error) {
	table, err := os.ReadFile("/proc/net/unix")
	for line := range strings.Lines(string(table)) {
		_, name, bound := strings.Cut(strings.TrimSuffix(line, "\n"), " /")
		if !bound {
			continue
		}
		for _, mount := range l.mounts {
			rest, under := strings.CutPrefix(filepath.Clean("/"+name), mount.source()+"/")
			if path := filepath.Join(mount.Path, rest); under && l.showsByChance(path) {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), err
}

func (l *layout) showsByChance(socket string) bool {
	mount, shown := l.showing(socket)
	intended := mount.Path == socket ||
		mount.Access == Writable && mount.Path != l.setup.Workspace && mount.Path != l.setup.GitCommonDir
	return shown && !intended
}

func (l *layout) add(args ...string)     { l.args = append(l.args, args...) }
func (l *layout) own(name string) string { return filepath.Join(l.dir, name) }
