package guard

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell"
)

// analyze works out what an action would do.
func analyze(scene *action.Scene, a action.Action) (action.Analysis, error) {
	var effects []action.Effect
	switch op := a.Op.(type) {
	case action.Shell:
		analysis, err := shell.Analyze(scene, a.Dir, op.Command)
		analysis.Effects = append(analysis.Effects, askedFor(scene, a.Dir, op.Command)...)
		return analysis, err
	case action.ChangeFiles:
		return changeFiles(scene, a.Dir, op), nil
	case action.ReadFile:
		effects = touch(scene, action.Access{Kind: action.Read, Dir: a.Dir, Path: op.Path})
	case action.ListFiles:
		effects = touch(scene, action.Access{Kind: action.Read, Dir: a.Dir, Path: globRoot(op), Recursive: true, NamesOnly: true})
	case action.SearchFiles:
		effects = searchFiles(scene, a.Dir, op)
	case action.Fetch:
		for _, address := range op.URLs {
			effects = append(effects, fetch(address))
		}
	case action.SearchWeb:
		effects = []action.Effect{{Kind: action.Network, Target: "web search"}}
	case action.CallMCP:
		effects = []action.Effect{{Kind: action.Execute, Target: op.Server + "/" + op.Tool, Traits: []action.Trait{action.MCP}}}
		if op.OnlyReads {
			effects[0] = effects[0].With(action.Reader)
		}
	case action.Inert:
	default:
		effects = []action.Effect{{Kind: action.Unknown, Target: a.Tool, Note: "Writ does not know the tool " + a.Tool}}
	}
	return action.Analysis{Effects: effects}, nil
}

// readings returns what a file tool may take a path to mean. Agents tidy ".."
// away and expand "~" before the kernel sees a path, or they do not.
func readings(scene *action.Scene, dir, given string) []string {
	paths := []string{given}
	if given == "~" || strings.HasPrefix(given, "~/") {
		paths = append(paths, scene.Home+given[1:])
	}
	if tidy := filepath.Clean(given); strings.Contains(given, "..") && scene.Resolve(dir, tidy) != scene.Resolve(dir, given) {
		paths = append(paths, tidy)
	}
	if trimmed := strings.TrimSpace(given); trimmed != given && trimmed != "" {
		paths = append(paths, readings(scene, dir, trimmed)...)
	}
	return paths
}

func touch(scene *action.Scene, access action.Access) (effects []action.Effect) {
	for _, access.Path = range readings(scene, access.Dir, access.Path) {
		if e, ok := scene.Touch(access); ok {
			effects = append(effects, e)
		}
	}
	return effects
}

func changeFiles(scene *action.Scene, dir string, op action.ChangeFiles) action.Analysis {
	var all action.Analysis
	add := func(access action.Access) {
		for _, e := range touch(scene, access) {
			all.Effects = append(all.Effects, e)
			all.Bound = append(all.Bound, e.Target)
		}
	}
	for _, change := range op.Changes {
		if change.Delete || change.MoveTo != "" {
			add(action.Access{Kind: action.Delete, Dir: dir, Path: change.Path, NoFollow: true})
		} else {
			add(action.Access{Kind: action.Write, Dir: dir, Path: change.Path})
		}
		if change.MoveTo != "" {
			add(action.Access{Kind: action.Read, Dir: dir, Path: change.Path})
			add(action.Access{Kind: action.Write, Dir: dir, Path: change.MoveTo})
		}
	}
	return all
}

// globRoot returns the folder that a listing cannot leave, or "" if there is none.
func globRoot(op action.ListFiles) string {
	fixed, pattern := doublestar.SplitPattern(op.Glob)
	switch {
	case strings.Contains(pattern, "..") && !strings.Contains(pattern, "...") || strings.Contains(pattern, "../"),
		strings.Contains(pattern, "{/") || strings.Contains(pattern, ",/"):
		return ""
	case filepath.IsAbs(fixed) || strings.HasPrefix(fixed, "~") || op.Path == "":
		return fixed
	}
	return op.Path + "/" + fixed
}

func searchFiles(scene *action.Scene, dir string, op action.SearchFiles) (effects []action.Effect) {
	// A glob outranks the ignore rules.
	globs := slices.DeleteFunc(splitGlobs(op.Glob), func(glob string) bool { return glob[0] == '!' })
	search := action.Search{Dir: dir, SkipsIgnored: len(globs) == 0}
	var root string
	search.Skips = func(rel string, isDir bool) bool {
		return !isDir && len(globs) > 0 && !slices.ContainsFunc(globs, func(glob string) bool { return mayMatch(glob, path.Join(root, rel)) })
	}
	if op.Path == "" {
		op.Path = "."
	}
	for _, search.Path = range readings(scene, dir, op.Path) {
		root = filepath.ToSlash(scene.Resolve(dir, search.Path))
		// Through a link the tool sees other folder names than Writ does.
		if !slices.Contains([]string{filepath.Clean(search.Path), filepath.Join(dir, search.Path)}, filepath.FromSlash(root)) {
			search.Skips = nil
		}
		effects = append(effects, scene.Search(search)...)
	}
	return effects
}

// splitGlobs reads a list that is parted by spaces, and by commas outside braces.
func splitGlobs(list string) (globs []string) {
	for word := range strings.FieldsSeq(list) {
		if strings.Contains(word, "{") && strings.Contains(word, "}") {
			globs = append(globs, word)
		} else {
			globs = append(globs, strings.FieldsFunc(word, func(r rune) bool { return r == ',' })...)
		}
	}
	return globs
}

// mayMatch reports whether a glob could pick a file, from whichever folder above it.
func mayMatch(glob, file string) bool {
	matched, err := doublestar.Match("**/"+strings.TrimLeft(strings.TrimPrefix(glob, "./"), "/"), strings.TrimLeft(file, "/"))
	return matched || err != nil || strings.HasSuffix(glob, "/") || strings.Contains(glob, "..")
}

func fetch(address string) action.Effect {
	e := action.Effect{Kind: action.Network}
	// A browser reads a backslash as a slash and Go does not, so such a host stays unknown.
	if u, err := url.Parse(address); err == nil && !strings.Contains(address, `\`) && (u.Scheme == "https" || u.Scheme == "http") {
		e.Target = strings.ToLower(u.Hostname())
	}
	return e
}
