package invariant

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

var scriptExtensions = []string{".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts"}

func (t *tree) resolveScript(file, module string) target {
	module, _, _ = strings.Cut(module, "?") // a bundler's query
	if first, _, _ := strings.Cut(module, "/"); first == "." || first == ".." {
		return target{separator: "/", paths: scriptPaths(path.Join(path.Dir(file), module))}
	}
	name, prefixed := strings.CutPrefix(module, "node:")
	first, _, _ := strings.Cut(name, "/")
	found := target{module: name, separator: "/", standard: prefixed || slices.Contains(nodeLibrary, first)}
	a := t.aliasesFor(path.Dir(file))
	for _, alias := range slices.Sorted(maps.Keys(a.Paths)) {
		prefix, wild := strings.CutSuffix(alias, "*")
		if rest, ok := strings.CutPrefix(module, prefix); ok && (wild || rest == "") {
			for _, to := range a.Paths[alias] {
				found.paths = append(found.paths, scriptPaths(path.Join(a.root, strings.Replace(to, "*", rest, 1)))...)
			}
		}
	}
	if paths := scriptPaths(path.Join(a.root, module)); a.BaseURL != "" && slices.ContainsFunc(paths, func(p string) bool { return t.look(p) != nil }) {
		found.paths = append(found.paths, paths...)
	}
	return found
}

// scriptPaths gives the files that a path may mean. TypeScript imports x.ts as "x.js".
func scriptPaths(p string) []string {
	if slices.Contains(scriptExtensions, path.Ext(p)) {
		p = strings.TrimSuffix(p, path.Ext(p))
	}
	paths := []string{p}
	for _, extension := range scriptExtensions {
		paths = append(paths, p+extension, p+"/index"+extension)
	}
	return paths
}

// aliases are how a tsconfig.json maps names to folders.
type aliases struct {
	BaseURL string
	Paths   map[string][]string
	root    string
}

// aliasesFor returns those of the nearest configuration that has any.
func (t *tree) aliasesFor(folder string) aliases {
	a, seen := t.aliases[folder]
	if seen {
		return a
	}
	for _, name := range []string{"tsconfig.json", "tsconfig.app.json", "tsconfig.base.json", "jsconfig.json"} {
		var config struct{ CompilerOptions aliases }
		plain, err := hujson.Standardize(slices.Clone(t.look(path.Join(folder, name))))
		if err != nil || json.Unmarshal(plain, &config) != nil {
			continue
		}
		if options := config.CompilerOptions; options.BaseURL != "" || options.Paths != nil {
			a = options
			a.root = path.Join(folder, a.BaseURL)
			break
		}
	}
	if a.root == "" && folder != "." {
		a = t.aliasesFor(path.Dir(folder))
	}
	t.aliases[folder] = a
	return a
}
