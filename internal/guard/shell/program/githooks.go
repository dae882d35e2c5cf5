package program

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

const (
	refHooks    = " reference-transaction pre-auto-gc"
	commitHooks = " prepare-commit-msg post-commit post-rewrite post-index-change" + refHooks
)

// gitHookRuns say which hooks each subcommand may run.
var gitHookRuns = byName(map[string]struct {
	always    string
	verifying string // those that the skipping flags skip
	skips     string
}{
	"push":                           {"reference-transaction", "pre-push", "--no-verify"},
	"fetch remote tag submodule lfs": {always: refHooks},
	"commit":                         {commitHooks, "pre-commit commit-msg", "--no-verify -n"},
	"merge":                          {"post-merge" + commitHooks, "pre-merge-commit commit-msg", "--no-verify"},
	"pull":                           {"post-merge pre-rebase post-checkout" + commitHooks, "pre-merge-commit commit-msg", "--no-verify"},
	"rebase":                         {"post-checkout pre-commit commit-msg post-applypatch" + commitHooks, "pre-rebase", "--no-verify"},
	"cherry-pick revert":             {always: "pre-commit commit-msg" + commitHooks},
	"am":                             {"post-applypatch post-index-change" + refHooks, "applypatch-msg pre-applypatch", "--no-verify -n"},
	"send-email":                     {"", "sendemail-validate", "--no-validate"},
})

// hookedFlags are the flags of those subcommands whose value could pass for one that skips hooks.
var hookedFlags = flags.List(`-mFcCtXo=* -Su=? --message=* --file=* --author=* --date=* --template=* --trailer=* --push-option=* --repo=*
	--exec=* --receive-pack=* --upload-pack=* --server-option=* --strategy-option=* --into-name=* --subject=*`)

// gitHooks records the hooks that would run with the network or the keys that git has needed since the mark.
// A hook mostly runs the project's code, which the agent writes.
func (r *run) gitHooks(verb string, args []value.Value, overrides map[string]string, mark int) {
	row, listed := gitHookRuns[verb]
	connected := r.trace.Since(mark, func(e action.Effect) bool { return e.Kind == action.Network })
	keyed := r.trace.Since(mark, func(e action.Effect) bool { return e.Kind == action.Secret && !e.Has(action.Incidental) })
	if !listed || !connected && !keyed {
		return
	}
	names := words(row.always)
	if line := hookedFlags.Parse(args); !line.Has(words(row.skips)...) || line.Has("--verify", "--validate") {
		names = slices.Concat(words(row.verifying), names)
	}
	folder := r.hooksFolder(overrides)
	// With no command, no rule for a prefix such as `git push` covers these effects.
	site := trace.Site{Dir: r.Dir, Source: r.site.Source}
	for _, name := range names {
		hook, found := r.trace.Resolve("", value.Of(filepath.Join(folder, name)))
		if !found || !r.isProgram(hook) {
			continue
		}
		note := "git would run the repository's " + name + " hook with your keys, and a hook can run code that the agent wrote"
		r.trace.Add(site, action.Effect{Kind: action.Execute, Target: hook, Zone: r.trace.Scene.Zone(hook), Note: note})
		r.trace.Bind(site, value.Of(hook))
		// One that only signs has its key as a secret already, and must not gain the others.
		if e, ok := r.trace.Scene.Touch(action.Access{Kind: action.Read, Dir: r.trace.Scene.Home, Path: ".ssh"}); ok && connected {
			e.Kind, e.Note = action.Secret, "the repository's hooks could read it"
			r.trace.Add(site, e)
		}
	}
}

func (r *run) isProgram(file string) bool {
	info, err := r.trace.Scene.Files.Lstat(file)
	return err == nil && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || runtime.GOOS == "windows")
}

// hooksFolder returns where git looks for hooks. In an unknown folder, it may well be in the workspace.
func (r *run) hooksFolder(overrides map[string]string) string {
	scene := r.trace.Scene
	dir := cmp.Or(r.Dir, scene.Workspace)
	if dir == "" || !r.trace.Ask() {
		return ""
	}
	settings, _ := scene.Git.Settings(dir)
	folder := cmp.Or(overrides["core.hookspath"], gitSettings(settings).last("core.hookspath"))
	switch rest, inHome := strings.CutPrefix(folder, "~/"); {
	case inHome:
		return filepath.Join(scene.Home, rest)
	case filepath.IsAbs(folder):
		return folder
	case folder != "":
		return filepath.Join(cmp.Or(r.gitTop(), dir), folder)
	}
	common, err := scene.Git.CommonDir(dir)
	if err != nil {
		return ""
	}
	return filepath.Join(common, "hooks")
}
