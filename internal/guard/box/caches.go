package box

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/host/sandbox"
)

// A cache is a folder that a tool writes and later trusts. The box has one of
// the workspace's own in its place, so nothing outside reads what is put there.
type cache struct {
	name string
	// places are tried in order. Each starts with a variable, or from the home folder.
	places []string
	loan   loan
}

// An outer cache comes before those that are usually inside it.
var caches = []cache{
	{name: "xdg", places: []string{"$XDG_CACHE_HOME", ".cache"}},
	{name: "go-build", places: inCacheHome("$GOCACHE", "go-build"), loan: loan{
		wantedBy: "go.mod go.work", once: true,
		link: []string{"*/*-d"}, copy: []string{"*/*-a"},
	}},
	{name: "go-mod", places: []string{"$GOMODCACHE", "$GOPATH/pkg/mod", "go/pkg/mod"}, loan: loan{
		wantedBy: "go.mod go.work",
		link:     []string{"cache/download/**/@v/*.{mod,zip,info,ziphash}", "cache/download/sumdb/**"},
	}},
	{name: "go-sumdb", places: []string{"$GOPATH/pkg/sumdb", "go/pkg/sumdb"}, loan: loan{wantedBy: "go.mod go.work", copy: []string{"*/latest"}}},
	{name: "cargo-registry", places: []string{"$CARGO_HOME/registry", ".cargo/registry"}, loan: loan{
		wantedBy: "Cargo.toml",
		link:     []string{"cache/*/*.crate"}, copy: []string{"index/*/config.json", "index/*/.cache/**"},
	}},
	{name: "cargo-git", places: []string{"$CARGO_HOME/git", ".cargo/git"}, loan: loan{
		wantedBy: "Cargo.toml",
		link:     []string{"checkouts/*/*/", "db/*/objects/**"}, copy: []string{"db/*/{HEAD,config,packed-refs}", "db/*/refs/**"},
	}},
	{name: "maven", places: []string{".m2/repository"}, loan: loan{
		wantedBy: "pom.xml", link: []string{"**/*.{jar,pom,sha1}"}, copy: []string{"**/maven-metadata*.xml"},
	}},
	{name: "corepack", places: inCacheHome("$COREPACK_HOME", "node/corepack"), loan: loan{
		wantedBy: "package.json", link: []string{"v1/*/*/"}, copy: []string{"lastKnownGood.json"},
	}},
	{name: "playwright", places: inCacheHome("$PLAYWRIGHT_BROWSERS_PATH", "ms-playwright"), loan: loan{
		wantedBy: "package.json pyproject.toml", link: []string{"*-*/"},
	}},
	{name: "poetry", places: inCacheHome("$POETRY_VIRTUALENVS_PATH", "pypoetry/virtualenvs"), loan: loan{
		wantedBy: "poetry.lock", link: []string{"*/"}, copy: []string{"envs.toml"},
	}},
	{name: "npm", places: []string{"$npm_config_cache", "$NPM_CONFIG_CACHE", ".npm"}},
	{name: "pnpm", places: []string{"$PNPM_HOME/store", ".local/share/pnpm/store"}},
	{name: "yarn", places: []string{".yarn/berry"}},
	{name: "bun", places: []string{"$BUN_INSTALL/install/cache", ".bun/install/cache"}},
	{name: "pip", places: []string{"$PIP_CACHE_DIR"}},
	{name: "uv", places: []string{"$UV_CACHE_DIR"}},
	{name: "ccache", places: []string{"$CCACHE_DIR"}},
	{name: "gradle", places: []string{"$GRADLE_USER_HOME", ".gradle"}},
	{name: "nuget", places: []string{"$NUGET_PACKAGES", ".nuget/packages"}},
}

func inCacheHome(variable, name string) []string {
	return []string{variable, "$XDG_CACHE_HOME/" + name, ".cache/" + name}
}

// A placedCache is a cache of one site.
type placedCache struct {
	*cache
	at    string // where tools look for it
	users string // the user's own folder, which may be missing
	// The workspace's is at path under root. Contained code can rearrange all
	// that is under root, so a path there is never followed blindly.
	root, path string
}

// lentFolder is where the box can read the user's caches.
const lentFolder = "/var/cache/writ"

func (v *view) addCaches(lookup func(string) string) (placed []placedCache) {
	goSettings, _ := os.ReadFile(v.expand(goSettingsFile))
	goEnv := parseEnvironment(strings.Split(string(goSettings), "\n"))
	for i := range caches {
		c := &caches[i]
		at := v.place(c, func(name string) string { return cmp.Or(lookup(name), goEnv.get(name)) })
		users := v.resolveTrusted(at)
		if at == "" || v.owns(users) || fspath.HoldsAny(users, slices.Concat(v.homes, tempFolders)) || fspath.WithinAny(kernelFolders, users) {
			continue
		}
		p := placedCache{c, at, users, filepath.Join(v.folder, "caches", c.name), "."}
		v.mounts = slices.DeleteFunc(v.mounts, func(m sandbox.Mount) bool { return m.Path == at })
		if outer, _ := over(v.mounts, at); outer.Access == sandbox.Writable {
			p.root = outer.Source
			p.path, _ = filepath.Rel(outer.Path, at)
		} else if v.shows(at) && os.MkdirAll(at, 0o755) != nil {
			continue // there is nothing to mount on, and the user could not fill it either
		} else {
			v.add(sandbox.Mount{Path: at, Source: p.root, Access: sandbox.Writable})
		}
		if c.loan.wantedBy != "" && !fspath.Within(users, v.state) && !fspath.Within(v.state, users) && !action.SecretPath(users) {
			v.add(sandbox.Mount{Path: filepath.Join(lentFolder, c.name), Source: users})
		}
		placed = append(placed, p)
	}
	return placed
}

// lentAt returns where the box can read a path of one of the user's caches, if it can.
func (s *site) lentAt(path string) string {
	for _, m := range s.spec.Mounts {
		if filepath.Dir(m.Path) == lentFolder && fspath.Within(m.Source, path) {
			return m.Path + path[len(m.Source):]
		}
	}
	return ""
}

// place returns the first of a cache's places whose variable is set.
func (s *site) place(c *cache, lookup func(string) string) string {
	for _, place := range c.places {
		variable, found := strings.CutPrefix(place, "$")
		if !found {
			return s.expand(place)
		}
		variable, rest, _ := strings.Cut(variable, "/")
		if folders := filepath.SplitList(lookup(variable)); len(folders) > 0 {
			return absolute(filepath.Join(folders[0], rest))
		}
	}
	return ""
}
