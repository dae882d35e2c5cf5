package action

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/host/fspath"
)

// SystemToolchains are the system's folders of programs and libraries.
var SystemToolchains = []string{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/opt", "/nix", "/snap", "/home/linuxbrew"}

// UserToolchains are the folders of programs and libraries under a home folder.
// A file tool may read them, and they are readable in the box.
var UserToolchains = []string{
	"bin", ".local/bin", ".local/lib", ".local/include", ".nix-profile",
	"go/bin", "go/pkg/mod", "sdk",
	".cargo/bin", ".cargo/registry", ".cargo/git", ".rustup",
	".nvm", ".volta", ".bun/bin", ".deno/bin", ".local/share/fnm", ".local/share/pnpm",
	".pyenv", ".virtualenvs", ".local/share/uv/python", ".local/share/uv/tools", ".local/share/pipx", ".local/pipx",
	"miniconda3", "miniforge3", "anaconda3", ".conda/envs",
	".rbenv", ".rvm", ".sdkman/candidates", ".m2/repository", ".asdf", ".local/share/mise",
}

func (s *Scene) isToolchain(path string) bool {
	if !fspath.Within(s.Home, path) {
		return fspath.WithinAny(SystemToolchains, path)
	}
	rest := strings.TrimPrefix(strings.ReplaceAll(path[len(s.Home):], separator, "/"), "/")
	return slices.ContainsFunc(UserToolchains, func(folder string) bool { return rest == folder || strings.HasPrefix(rest, folder+"/") })
}
