package program

import (
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

// A gitChange is a subcommand that Writ does not prove, with what it evidently does.
type gitChange struct {
	flags      flags.Spec // the flags that take a value
	always     deed
	takesFiles bool // it takes in the content of its operands
	// when gives the flags, or first operands, that bring each deed about.
	when map[deed][]string
	also func(r *run, line *flags.Line)
}

var gitChanges = byName(map[string]gitChange{
	"fetch pull ls-remote": {also: gitFetch, flags: fetchFlags},
	"clone":                {also: gitClone, flags: flags.List("-bcjou= --branch= --config= --template= --upload-pack= --reference= --depth= --filter= --origin=")},
	"send-email":           {takesFiles: true, always: publishes},
	"push": {also: gitPush, flags: pushFlags, when: map[deed][]string{
		destroys: words("-f -d --force --force-with-lease --delete --mirror --prune"),
	}},
	"init":      {also: gitInit, flags: flags.List("-b= --initial-branch= --template= --object-format=")},
	"remote":    {also: gitRemote, when: map[deed][]string{connects: words("update show prune -f")}},
	"submodule": {also: gitSubmodule, flags: flags.List("-bj= --branch= --name= --depth= --jobs= --reference="), when: map[deed][]string{connects: words("add update"), destroys: words("deinit")}},
	"lfs":       {when: map[deed][]string{connects: words("fetch pull clone"), publishes: words("push")}},
	"archive":   {when: map[deed][]string{connects: words("--remote")}},

	"reset":      {when: map[deed][]string{destroys: words("--hard")}},
	"clean":      {also: gitClean, flags: flags.List("-e= --exclude=")},
	"checkout":   {also: gitOverwrite, flags: flags.List("-bB= --orphan="), when: map[deed][]string{destroys: words("-f --force")}},
	"restore":    {also: gitOverwrite, flags: flags.List("-s= --source=")},
	"switch":     {when: map[deed][]string{destroys: words("-f --force --discard-changes")}},
	"stash":      {when: map[deed][]string{destroys: words("drop clear")}},
	"branch":     {when: map[deed][]string{destroys: words("-D -M -f --force")}},
	"reflog":     {when: map[deed][]string{destroys: words("expire delete")}},
	"update-ref": {when: map[deed][]string{destroys: words("-d")}},
	"gc":         {also: gitRepack, when: map[deed][]string{destroys: words("--prune")}},
	"worktree":   {also: gitWorktree, flags: flags.List("-bB= --reason=*"), when: map[deed][]string{destroys: words("-f --force")}},
	"credential": {always: printsSecret},
	"rm":         {also: gitRemove},
	"mv":         {also: func(r *run, _ *flags.Line) { r.doubted = true; changers["mv"].apply(r) }},
	"add stage":  {also: gitAdd},
	"commit tag": {takesFiles: true, flags: flags.List("-mcC=* -F=< --message=* --file=< --author=* --date=")},
	"apply am":   {takesFiles: true, also: gitApply, flags: flags.List("-pC= --directory= --exclude= --include=")},
	"rebase":     {also: gitRebase, flags: flags.List("-x=* --exec=*")},

	"filter-branch filter-repo": {always: destroys},
	"prune":                     {always: destroys, also: gitRepack},
	"repack maintenance":        {also: gitRepack},
})

func (c gitChange) apply(r *run) {
	line := c.flags.Parse(r.args)
	r.optionFiles(line)
	if c.takesFiles {
		for _, operand := range line.Operands {
			r.taint |= r.mention(operand)
		}
	}
	does := c.always
	for d, signs := range c.when {
		if line.Has(signs...) || len(line.Operands) > 0 && isOneOf(line.Operands[0], signs) {
			does |= d
		}
	}
	if does&connects != 0 {
		r.gitConnect(line, does)
	}
	if does&printsSecret != 0 {
		r.reveal(r.name, "it prints a stored secret", value.Secret)
	}
	if c.also != nil {
		c.also(r, line)
	}
	if does&destroys != 0 {
		r.discards()
	}
}

func (r *run) discards() {
	r.flag(action.Destructive, r.name+" would discard work that may have no other copy")
}

func (r *run) gitConnect(line *flags.Line, does deed) {
	host := ""
	if len(line.Operands) > 0 && !r.doubted && !strings.Contains(line.Operands[0].Text, "::") { // which starts a helper
		host, _ = remoteHost(line.Operands[0])
	}
	if does&changesRemote != 0 {
		r.connect(host, r.taint&value.Secret, action.Publishes)
	} else {
		r.connect(host, r.taint&value.Secret)
	}
}

// gitAdd notes that with force, a folder brings its ignored secrets along.
func gitAdd(r *run, line *flags.Line) {
	if r.unlisted(); !line.Has("-f", "--force") {
		return
	}
	for _, path := range orHere(line.Operands) {
		if r.trace.IsDir(r.Dir, path) {
			r.search(path, action.Search{})
		} else if value.HasWildcard(path.Text) || strings.HasPrefix(path.Text, ":") {
			r.search(value.Of("."), action.Search{})
		}
	}
}

func gitClean(r *run, line *flags.Line) {
	if line.Has("-n", "--dry-run") {
		return
	}
	r.discards()
	// A home folder that is a repository tracks next to nothing.
	for _, path := range orHere(line.Operands) {
		if folder := r.enter(r.Dir, path); line.Has("-d") && folder != "" && r.trace.Scene.Zone(folder) != action.Workspace {
			r.trace.Delete(r.site, path, true)
		}
	}
}

// gitOverwrite follows checkout and restore, which put back the files that they name.
func gitOverwrite(r *run, line *flags.Line) {
	if line.Has("-S", "--staged") && !line.Has("-W", "--worktree") {
		return
	}
	for i, path := range line.Operands {
		switch {
		case i < line.Dashes:
		case r.trace.IsDir(r.Dir, path) || strings.HasPrefix(path.Text, ":") || value.HasWildcard(path.Text):
			r.discards()
		case line.Dashes >= 0 || r.name == "git restore" || r.trace.Exists(r.Dir, path):
			r.write(path, trace.Manner{})
		}
	}
}

func gitRemove(r *run, line *flags.Line) {
	if !line.Has("--cached", "-n", "--dry-run") {
		for _, path := range line.Operands {
			r.trace.Delete(r.site, path, line.Has("-r"))
		}
	}
}

func gitRebase(r *run, line *flags.Line) {
	for _, command := range line.Values("-x", "--exec") {
		r.suspect(command, Bash, nil)
	}
}
