package invariant

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/gate/rule"
	"github.com/writ/writ/internal/gate/source"
)

// resolve works out where an import leads by looking at a few files, and never by listing the tree.
func (t *tree) resolve(f *source.File, module string, b rule.Boundary) target {
	switch f.Language {
	case source.Go:
		return t.resolveGo(module, roots(f.Path, b))
	case source.Python:
		return t.resolvePython(f.Path, module, roots(f.Path, b))
	case source.Rust:
		return resolveRust(f.Path, module)
	}
	return t.resolveScript(f.Path, module)
}

// above returns the folders that hold p, nearest first.
func above(p string) (folders []string) {
	for p != "." && p != "/" {
		p = path.Dir(p)
		folders = append(folders, p)
	}
	return folders
}

// roots are the folders from which an absolute import may start: those above the file, and those that the boundary speaks of.
func roots(file string, b rule.Boundary) []string {
	folders := append(above(file), "src")
	for _, entry := range slices.Concat(b.Forbid, b.Only) {
		for _, folder := range above(path.Join(entry, "_")) {
			if !strings.ContainsAny(folder, "*?[{") && !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

var goModule = regexp.MustCompile(`(?m)^\s*module[\s("]+([^\s"]+)`)

func (t *tree) resolveGo(module string, roots []string) target {
	found := target{module: module, separator: "/"}
	for _, root := range roots {
		if name := goModule.FindSubmatch(t.look(path.Join(root, "go.mod"))); name != nil {
			if rest, ok := strings.CutPrefix(module+"/", string(name[1])+"/"); ok {
				found.paths = append(found.paths, path.Join(root, rest))
			}
		}
	}
	first, _, _ := strings.Cut(module, "/")
	found.standard = found.paths == nil && !strings.Contains(first, ".")
	return found
}

func (t *tree) resolvePython(file, module string, roots []string) target {
	name := strings.TrimLeft(module, ".")
	dots := len(module) - len(name)
	name = strings.ReplaceAll(name, ".", "/")
	isPackage := func(folder string) bool { return folder != "." && t.look(path.Join(folder, "__init__.py")) != nil }
	if dots > 0 {
		from := path.Join(file, strings.Repeat("../", dots))
		// The name starts above the outermost package or, with no __init__.py at all, at the top.
		absolute := strings.TrimPrefix(path.Join(from, name), "src/")
		for _, folder := range above(file) {
			if isPackage(folder) {
				absolute = strings.TrimPrefix(path.Join(from, name), path.Dir(folder)+"/")
			}
		}
		return target{module: absolute, separator: ".", paths: modulePaths(from, name, ".py")}
	}
	found := target{module: name, separator: "."}
	first, _, _ := strings.Cut(name, "/")
	for _, root := range roots {
		if isPackage(root) {
			continue
		}
		paths := modulePaths(root, name, ".py")
		if slices.ContainsFunc(paths[1:], func(p string) bool { return t.look(p) != nil || isPackage(strings.TrimSuffix(p, ".py")) }) {
			found.paths = append(found.paths, paths...)
		}
	}
	found.standard = found.paths == nil && slices.Contains(pythonLibrary, first)
	return found
}

// modulePaths gives a module as a folder, and then each file that may hold it, since the end of the name may be a symbol.
func modulePaths(root, name, extension string) []string {
	paths := []string{path.Join(root, name)}
	for ; name != "." && name != "" && name != "/"; name = path.Dir(name) {
		paths = append(paths, path.Join(root, name)+extension)
	}
	return paths
}

func resolveRust(file, module string) target {
	parts := strings.Split(module, "::")
	found := target{module: strings.Join(parts, "/"), separator: "::", standard: slices.Contains(rustLibrary, parts[0])}
	crate := "."
	if i := slices.IndexFunc(above(file), func(folder string) bool { return path.Base(folder) == "src" }); i >= 0 {
		crate = above(file)[i]
	}
	from := strings.TrimSuffix(file, ".rs")
	if slices.Contains([]string{"mod", "lib", "main"}, path.Base(from)) {
		from = path.Dir(from)
	}
	switch parts[0] {
	case "crate":
		from, parts = crate, parts[1:]
	case "self", "super":
		for ; len(parts) > 0 && (parts[0] == "self" || parts[0] == "super"); parts = parts[1:] {
			if parts[0] == "super" {
				from = path.Dir(from)
			}
		}
	default:
		return found
	}
	found.paths = modulePaths(from, strings.Join(parts, "/"), ".rs")
	found.module = path.Join("crate", strings.TrimPrefix(found.paths[0]+"/", crate+"/"))
	return found
}
