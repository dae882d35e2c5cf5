package box

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/host/sandbox"
)

// programInside is writ, in a folder that is put on PATH.
const programInside = "/var/lib/writ/bin/writ"

var (
	// systemFolders are in every box, with no mount of ours.
	systemFolders = []string{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/nix/store"}
	// kernelFolders are each box's own. The host's would show its processes and disks.
	kernelFolders = []string{"/proc", "/sys", "/dev"}
	tempFolders   = []string{"/tmp", "/var/tmp"}

	// toolchainVariables name folders of programs and libraries, or lists of them.
	toolchainVariables = []string{
		"PATH", "GOROOT", "GOBIN", "VIRTUAL_ENV", "CONDA_PREFIX", "PYENV_ROOT", "RUSTUP_HOME", "NVM_DIR", "FNM_DIR", "VOLTA_HOME",
		"PNPM_HOME", "NODE_PATH", "JAVA_HOME", "ANDROID_HOME", "ANDROID_SDK_ROOT", "DOTNET_ROOT", "GEM_HOME", "GEM_PATH", "RBENV_ROOT",
		"ASDF_DATA_DIR", "MISE_DATA_DIR", "CUDA_HOME", "LD_LIBRARY_PATH", "PKG_CONFIG_PATH", "SHELL",
	}
	// besideBin is what the programs in a folder named bin expect next to it.
	besideBin = []string{"lib", "lib64", "libexec", "include", "pyvenv.cfg"}
	// versionFiles choose among the toolchains.
	versionFiles = []string{".tool-versions", ".python-version", ".nvmrc", ".ruby-version"}

	// toolchainSecrets are patterns, under a toolchain's folder, for where tools keep credentials.
	toolchainSecrets = []string{
		"credentials*", ".condarc", "pip.conf", "etc/npmrc", "versions/node/*/etc/npmrc", "*/pip.conf", "versions/*/pip.conf",
	}
	systemSecrets = []string{"/usr/etc/npmrc", "/usr/local/etc/npmrc", "/etc/npmrc", "/etc/apt/auth.conf", "/etc/apt/auth.conf.d"}
	// certificateFolders hold public files with names like those of keys.
	certificateFolders = []string{"/etc/ssl", "/etc/pki", "/etc/ca-certificates"}
)

// A view gathers the mounts of a box.
type view struct {
	*site
	mounts []sandbox.Mount
}

func (v *view) add(m sandbox.Mount) { v.mounts = append(v.mounts, m) }

func (v *view) hide(path string) { v.add(sandbox.Mount{Path: path, Access: sandbox.Hidden}) }

// over returns the mount that decides what a box has at a path.
func over(mounts []sandbox.Mount, path string) (deepest sandbox.Mount, found bool) {
	for _, m := range mounts {
		if fspath.Within(m.Path, path) && len(m.Path) >= len(deepest.Path) {
			deepest, found = m, true
		}
	}
	return deepest, found
}

// shows reports whether the box has the host's own file at a path.
func (v *view) shows(path string) bool {
	m, mounted := over(v.mounts, path)
	if v.owns(path) && !v.owns(m.Path) {
		return true
	}
	if mounted {
		return m.Access != sandbox.Hidden && (m.Source == "" || m.Source == action.OnDisk(m.Path))
	}
	return fspath.WithinAny(systemFolders, path)
}

func (v *view) hideHomes() {
	for _, home := range sorted(append([]string{v.home}, v.homes...)) {
		if home != filepath.Dir(home) && !fspath.HoldsAny(home, slices.Concat(systemFolders, tempFolders)) && home != v.workspace {
			v.hide(home)
		}
	}
}

func (v *view) showToolchains(lookup func(string) string) {
	folders := slices.Concat(v.git.Borrowed, []string{v.git.Hooks})
	for _, folder := range slices.Concat(action.SystemToolchains, action.UserToolchains, versionFiles) {
		folders = append(folders, v.expand(folder))
	}
	for _, name := range toolchainVariables {
		folders = append(folders, filepath.SplitList(lookup(name))...)
	}
	for _, folder := range folders {
		if parent := filepath.Dir(folder); filepath.Base(folder) == "bin" && parent != v.home {
			for _, name := range besideBin {
				folders = append(folders, filepath.Join(parent, name))
			}
		}
	}
	// In order, a folder comes before all that it would cover.
	for _, folder := range sorted(folders) {
		v.showToolchain(absolute(folder))
	}
}

// showToolchain shows a folder under its own name and the one that links give it.
func (v *view) showToolchain(named string) {
	if named == "" {
		return
	}
	target := v.resolveTrusted(named)
	if !v.mayShow(target) || action.SecretPath(named) {
		return
	}
	for _, path := range []string{target, named} {
		if v.shows(path) {
			continue
		}
		v.add(sandbox.Mount{Path: path, Source: target})
		for _, secret := range secretsAtop(target) {
			v.hide(filepath.Join(path, secret))
		}
	}
}

func (v *view) mayShow(path string) bool {
	switch {
	case !fspath.Exists(path), v.owns(path), action.SecretPath(path), fspath.Within(v.state, path), fspath.WithinAny(kernelFolders, path):
		return false
	case slices.Contains(action.SystemToolchains, path):
		return true // what is private in these is hidden apart
	}
	// A folder above one of these would show far more than a toolchain.
	private := slices.Concat(v.homes, tempFolders, []string{v.state, v.workspace, v.expand(".config"), v.expand(".local/share"), "/run", "/home"})
	return !fspath.HoldsAny(path, private) && filepath.Dir(path) != "/home"
}

// secretsAtop finds credentials where they are usually kept, with no walk of the whole folder.
func secretsAtop(folder string) (found []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if action.SecretPath(filepath.Join(folder, entry.Name())) {
			found = append(found, entry.Name())
		}
	}
	for _, pattern := range toolchainSecrets {
		matches, _ := fs.Glob(os.DirFS(folder), pattern)
		found = append(found, matches...)
	}
	return slices.DeleteFunc(sorted(found), func(name string) bool {
		path := filepath.Join(folder, name)
		return action.OnDisk(path) != path
	})
}

// hideSecrets hides Writ's state, and the system's files with a secret's name.
// The sandbox itself hides what only root may read.
func (v *view) hideSecrets() {
	secrets := append([]string{v.state}, systemSecrets...)
	_ = filepath.WalkDir("/etc", func(path string, entry fs.DirEntry, err error) error {
		certificate := fspath.WithinAny(certificateFolders, path) && filepath.Ext(path) != ".key" && filepath.Base(path) != "private"
		if err == nil && !certificate && action.SecretPath(path) {
			secrets = append(secrets, path)
			return skip(entry)
		}
		return nil
	})
	for _, path := range secrets {
		if v.shows(path) && fspath.Exists(path) && action.OnDisk(path) == path && !fspath.HoldsAny(path, []string{v.workspace}) {
			v.hide(path)
		}
	}
}
