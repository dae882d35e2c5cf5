package invariant

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/rule"
	"github.com/writ/writ/internal/gate/source"
	"github.com/writ/writ/internal/guard/action"
)

func checkImports(r rule.Rule, old, now *source.File, base, head *tree) (findings []finding.Finding) {
	if r.Imports.IsZero() {
		return nil
	}
	imports, err := now.Imports()
	if err != nil {
		return []finding.Finding{unchecked(r, now, err.Error())}
	}
	var excused map[string]bool
	for _, imported := range imports {
		why := crossing(r.Imports, head.resolve(now, imported.Module, r.Imports))
		if why == "" {
			continue
		}
		if excused == nil {
			excused = oldCrossings(r.Imports, old, base)
		}
		if !excused[head.resolve(now, imported.Module, r.Imports).identity()] {
			findings = append(findings, violation(r, now.Path, imported.Line, "The import of %.200q %s.", imported.Module, why))
		}
	}
	return findings
}

func oldCrossings(b rule.Boundary, old *source.File, base *tree) map[string]bool {
	crossings := map[string]bool{}
	imports, _ := old.Imports() // a base that cannot be read excuses nothing
	for _, imported := range imports {
		if t := base.resolve(old, imported.Module, b); crossing(b, t) != "" {
			crossings[t.identity()] = true
		}
	}
	return crossings
}

// crossing says how an import breaks the boundary, if it does.
func crossing(b rule.Boundary, t target) string {
	if i := slices.IndexFunc(b.Forbid, t.isIn); i >= 0 {
		return "is forbidden here, as part of " + b.Forbid[i]
	}
	if len(b.Only) > 0 && !slices.ContainsFunc(b.Only, t.isIn) {
		return "is not among those allowed here"
	}
	return ""
}

// A target is what an import leads to.
type target struct {
	module    string   // its absolute name, with slashes; "" if it has none
	separator string   // what the language writes for those slashes
	paths     []string // where in the repository it may be
	standard  bool     // it is in the language's standard library
}

// identity is the same for two spellings of one import, as from two folders.
func (t target) identity() string {
	if len(t.paths) > 0 {
		return "./" + t.paths[0]
	}
	return t.module
}

// isIn reports whether an entry of a boundary names the target, or something that holds it.
func (t target) isIn(entry string) bool {
	if entry == "std" {
		return t.standard
	}
	folder, onlyFolder := strings.CutPrefix(entry, "./")
	if slices.ContainsFunc(t.paths, func(p string) bool { return action.GlobNames(folder, p) }) {
		return true
	}
	module := strings.ReplaceAll(strings.TrimPrefix(entry, "node:"), t.separator, "/")
	return !onlyFolder && t.module != "" && (action.GlobNames(module, t.module) || action.GlobNames(module+"/**", t.module))
}
