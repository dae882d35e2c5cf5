package guard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
)

// markOutOfScope marks the changes that evidently lie outside the approved
// outcome. It is an early warning: the gate sees whatever a program does unseen.
func (a *Assessor) markOutOfScope(r *Assessment) error {
	changes := func(e action.Effect) bool {
		return (e.Kind == action.Write || e.Kind == action.Delete) && e.Zone == action.Workspace && e.Target != ""
	}
	effects := r.analysis.Effects
	if a.Scope == nil || !slices.ContainsFunc(effects, changes) {
		return nil
	}
	scope, err := a.Scope(r.Workspace)
	if scope == nil {
		return err
	}
	var outside []string
	for _, e := range effects {
		if changes(e) && liesOutside(scope, r.Workspace, e) {
			outside = append(outside, e.Target)
		}
	}
	if outside == nil {
		return nil
	}
	// What git ignores is no part of the work. If git cannot say, nothing is.
	ignored, _ := a.git.Ignored(r.Workspace, outside)
	for i, e := range effects {
		if changes(e) && slices.Contains(outside, e.Target) && !ignored[e.Target] {
			effects[i] = e.With(action.OutOfScope)
		}
	}
	return nil
}

func liesOutside(scope *action.Scope, workspace string, e action.Effect) bool {
	relative, err := filepath.Rel(workspace, e.Target)
	if relative = filepath.ToSlash(relative); err != nil || relative == "." || strings.HasPrefix(relative+"/", ".git/") {
		return false
	}
	if info, err := os.Lstat(e.Target); err == nil && info.IsDir() || strings.HasPrefix(e.Command, "mkdir ") {
		return !scope.ReachesInto(relative)
	}
	return !scope.Covers(relative)
}
