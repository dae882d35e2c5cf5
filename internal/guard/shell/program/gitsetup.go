package program

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

// This file follows the subcommands that make repositories, change their settings or need a key.

// makeRepository records a new .git in a folder. One in a temporary folder is the box's own, and goes with it.
func (r *run) makeRepository(folder value.Value) {
	zone := r.trace.Scene.Zone(r.enter(r.Dir, folder))
	// It lands in the workspace only if a cd fails, and then the box refuses it.
	strayed := r.trace.Away(r.site) && zone == action.Workspace && !filepath.IsAbs(folder.Text)
	if zone != action.Temp && zone != action.Anywhere && !strayed {
		r.write(below(folder, ".git"), trace.Manner{})
	}
}

// checkOutInto records that a work tree is made in a folder.
func (r *run) checkOutInto(folder value.Value) {
	r.write(folder, trace.Manner{Recursive: !folder.Is(".")})
	r.makeRepository(folder)
}

// writeInRepository records a write of something in the repository's shared folder.
func (r *run) writeInRepository(name string) {
	if r.Dir == "" || !r.trace.Ask() {
		return
	}
	if common, err := r.trace.Scene.Git.CommonDir(r.Dir); err == nil && r.trace.Scene.Zone(common) != action.Temp {
		r.write(value.Of(filepath.Join(common, name)), trace.Manner{})
	}
}

func gitInit(r *run, line *flags.Line) {
	folder := orHere(line.Operands)[0]
	if !folder.Is(".") {
		r.write(folder, trace.Manner{})
	}
	r.makeRepository(folder)
}

// cloneFolder returns where a clone goes, given its address and any folder.
func cloneFolder(operands []value.Value) value.Value {
	if len(operands) > 1 {
		return operands[1]
	}
	address := strings.TrimSuffix(strings.TrimRight(operands[0].Text, "/"), ".git")
	address = strings.TrimRight(address, "/")
	return operands[0].Derive(address[strings.LastIndexAny(address, "/:")+1:])
}

func gitClone(r *run, line *flags.Line) {
	if len(line.Operands) == 0 {
		return
	}
	source := line.Operands[0]
	folder, local := localAddress(source)
	if local && !line.Has("--recursive", "--recurse-submodules") || r.trace.IsDir(r.Dir, source) {
		r.useLocalRemote(r.Dir, folder, connects)
	} else {
		r.gitConnect(line, connects)
	}
	r.checkOutInto(cloneFolder(line.Operands))
}

const maxModulesFile = 64 << 10

func gitSubmodule(r *run, line *flags.Line) {
	if len(line.Operands) == 0 {
		return
	}
	verb, rest := line.Operands[0], line.Operands[1:]
	switch {
	case verb.Is("foreach"):
		r.suspect(value.Join(flags.Spec{}.ParseLeading(r.args[1:]).Operands, " "), Bash, nil)
	case verb.Is("add") && len(rest) > 0:
		r.checkOutInto(cloneFolder(rest))
		r.write(below(value.Of(r.gitTop()), ".gitmodules"), trace.Manner{})
	case verb.Is("update"):
		if len(rest) == 0 {
			rest = r.submodules()
		}
		for _, folder := range rest {
			r.checkOutInto(folder)
		}
	}
	if isOneOf(verb, words("add update")) {
		r.writeInRepository("modules")
	}
	if isOneOf(verb, words("add update init sync deinit")) {
		r.writeInRepository("config")
	}
}

func (r *run) submodules() (folders []value.Value) {
	top := r.gitTop()
	for line := range strings.Lines(r.trace.Head(top, value.Of(".gitmodules"), maxModulesFile)) {
		key, path, _ := strings.Cut(line, "=")
		if path = strings.TrimSpace(path); strings.TrimSpace(key) == "path" && filepath.IsLocal(path) {
			folders = append(folders, value.Of(filepath.Join(top, path)))
		}
	}
	return folders
}

func gitWorktree(r *run, line *flags.Line) {
	operands := line.Operands
	switch {
	case len(operands) == 0 || line.Has("-n", "--dry-run"):
		return
	case operands[0].Is("add") && len(operands) > 1:
		r.checkOutInto(operands[1])
	case operands[0].Is("remove") && len(operands) > 1:
		r.trace.Delete(r.site, operands[1], true)
	case operands[0].Is("move") && len(operands) > 2:
		r.trace.Delete(r.site, operands[1], true)
		r.checkOutInto(operands[2])
	}
	r.writeInRepository("worktrees")
}

// gitRepack marks the subcommands that replace or delete objects, which the box keeps from being destroyed.
func gitRepack(r *run, line *flags.Line) {
	onlyAsks := line.Has("-h", "--help", "--dry-run") || r.name == "git prune" && line.Has("-n")
	// A file of the agent's own gains nothing by borrowing git's name.
	if !onlyAsks && r.execute.Zone != action.Workspace && r.execute.Zone != action.Temp {
		r.mark(action.Unboxed)
		r.doubt(r.name + " deletes git's objects, so it cannot run in a box")
	}
}

var remoteEdits = words("add set-url set-branches remove rm rename")

func gitRemote(r *run, line *flags.Line) {
	if len(line.Operands) > 0 && isOneOf(line.Operands[0], remoteEdits) {
		r.writeInRepository("config")
	}
}

var (
	configFlags   = flags.List("-ft= --file= --type= --default= --blob= --comment=*")
	configQueries = words("--get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool get list")
	configEdits   = words("-e --edit --unset --unset-all --remove-section --rename-section edit")
)

// configure records the file that git config would change, if it would.
func (r *run) configure() {
	line := configFlags.Parse(r.args)
	given := func(signs []string) bool {
		return line.Has(signs...) || len(line.Operands) > 0 && isOneOf(line.Operands[0], signs)
	}
	if !given(configEdits) && (len(line.Operands) < 2 || given(configQueries)) {
		return
	}
	switch file, named := line.Last("-f", "--file"); {
	case named:
		r.write(file, trace.Manner{})
	case line.Has("--global"):
		r.write(value.Of(filepath.Join(r.trace.Scene.Home, ".gitconfig")), trace.Manner{})
	case line.Has("--system"):
		r.write(value.Of("/etc/gitconfig"), trace.Manner{})
	default:
		r.writeInRepository("config")
	}
}

// A signing is how a subcommand comes to sign what it makes.
type signing struct {
	flags    flags.Spec // the flags that take a value
	setting  string
	asks     []string
	declines []string
}

var gitSignings = byName(map[string]signing{
	"commit merge cherry-pick revert rebase am pull": {
		flags:   flags.List("-S=? -mFcCX=* -u=? --gpg-sign=? --message=*"),
		setting: "commit.gpgsign", asks: words("-S --gpg-sign"), declines: words("--no-gpg-sign --abort --quit --dry-run --no-commit --ff-only"),
	},
	"tag": {
		flags:   flags.List("-mFu=* --message=* --local-user=*"),
		setting: "tag.gpgsign", asks: words("-s -u --sign --local-user"), declines: words("--no-sign -d --delete -v --verify"),
	},
})

// gitSign records the key that a commit or tag would be signed with. overrides are the settings given with -c.
func (r *run) gitSign(verb string, args []value.Value, overrides map[string]string) {
	s, listed := gitSignings[verb]
	if !listed {
		return
	}
	line := s.flags.Parse(args)
	if line.Has(s.declines...) || !r.trace.Ask() {
		return
	}
	settings := map[string]string{}
	if found, err := r.trace.Scene.Git.Configuration(cmp.Or(r.Dir, r.trace.Scene.Home)); err == nil {
		settings = found
	}
	maps.Copy(settings, overrides)
	if !line.Has(s.asks...) && !slices.Contains(words("true yes on 1"), strings.ToLower(settings[s.setting])) {
		return
	}
	key := "~/.gnupg"
	if settings["gpg.format"] == "ssh" {
		// The key may be spelled out, and is then held by an agent.
		if key = strings.TrimSuffix(settings["user.signingkey"], ".pub"); key == "" || strings.Contains(key, " ") {
			key = "~/.ssh"
		}
	}
	if rest, found := strings.CutPrefix(key, "~/"); found {
		key = filepath.Join(r.trace.Scene.Home, rest)
	}
	if e, ok := r.trace.Scene.Touch(action.Access{Kind: action.Read, Dir: r.Dir, Path: key}); ok {
		e.Kind, e.Note = action.Secret, "git would sign with it"
		r.trace.Add(r.site, e)
	}
}
