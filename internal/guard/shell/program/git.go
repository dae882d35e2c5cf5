package program

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
	"github.com/writ/writ/internal/host/fspath"
)

var gitGlobalFlags = flags.List(`-P -C= -c=* --no-pager --no-optional-locks --no-replace-objects --literal-pathspecs
	--git-dir= --work-tree= --namespace= --config-env=`)

// gitCosmetics are the settings that -c may change in a proven read.
var gitCosmetics = words("color.ui color.diff color.status core.quotepath core.abbrev log.date log.decorate diff.renames diff.noprefix")

func git(r *run) {
	line := r.account(gitGlobalFlags.ParseLeading(r.args))
	overrides := map[string]string{}
	for _, option := range line.Options {
		switch option.Name {
		case "-C":
			if option.Value != nil {
				r.site.Dir = r.enter(r.site.Dir, *option.Value)
			}
		case "-c":
			r.gitSetting(option.Value, overrides)
		case "--git-dir", "--work-tree", "--namespace", "--config-env":
			r.doubtWord(value.Of(option.Name))
		}
	}
	if len(line.Operands) == 0 || !line.Operands[0].Known() {
		return
	}
	verb := line.Operands[0].Text
	r.Dir, r.name, r.args = r.site.Dir, "git "+verb, line.Operands[1:]
	mark := r.trace.Mark()
	if query, listed := gitQueries[verb]; listed && query.asked(r) {
		query.apply(r)
	} else if change, listed := gitChanges[verb]; listed {
		change.apply(r)
	} else {
		r.unlisted()
	}
	if r.claim != onlyReads {
		r.gitMove(verb, line.Operands[1:])
		r.gitSign(verb, line.Operands[1:], overrides)
		r.gitHooks(verb, line.Operands[1:], overrides, mark)
	}
	r.followOptions("git "+verb, line.Operands[1:])
}

func (r *run) gitSetting(setting *value.Value, overrides map[string]string) {
	if setting == nil {
		return
	}
	key, text, _ := strings.Cut(setting.Text, "=")
	key = strings.ToLower(key)
	if overrides[key] = text; setting.Known() && (slices.Contains(gitCosmetics, key) || key == "core.pager" && text == "cat") {
		return
	}
	r.doubt("git -c " + value.Of(key).String() + " could start a program")
	if command, isShell := strings.CutPrefix(text, "!"); isShell || strings.Contains(text, " ") && !strings.HasPrefix(key, "user.") {
		r.suspect(value.Guess(command), Bash, nil)
	}
}

// A gitQuery is a subcommand that, given only the listed flags, reads the repository.
type gitQuery struct {
	flags flags.Spec
	// verbs are the words that must come next; "" stands for none.
	verbs []string
	// lists names the flags without one of which an operand would be created.
	lists []string
	// shows reports whether it prints what is in files. It is nil if it never does.
	shows func(line *flags.Line) bool
	// also is what else there is to say of it.
	also func(r *run, line *flags.Line)
}

// asked reports whether the arguments select the reading form of the subcommand.
func (q gitQuery) asked(r *run) bool {
	switch {
	case q.verbs != nil:
		if len(r.args) > 0 && isOneOf(r.args[0], q.verbs) {
			r.name, r.args = r.name+" "+r.args[0].Text, r.args[1:]
			return true
		}
		return slices.Contains(q.verbs, "") && len(q.flags.Parse(r.args).Operands) == 0
	case q.lists != nil:
		line := q.flags.Parse(r.args)
		return line.Stray == nil && (len(line.Operands) == 0 || line.Has(q.lists...))
	}
	return true
}

func (q gitQuery) apply(r *run) {
	r.claim = onlyReads
	line := r.parse(q.flags)
	r.outputs(line)
	if line.Has("--output") {
		r.doubtWord(value.Of("--output"))
	}
	for _, format := range line.Values("--format", "--pretty", "--sort") {
		if !format.Known() || strings.Contains(format.Text, "%G") || strings.Contains(format.Text, "signature") {
			r.doubt("to show a signature, git starts the program that checks it")
		}
	}
	if line.Stray != nil {
		r.unlisted()
	}
	r.distrustIndex(line.Operands)
	r.trace.List(r.site, value.Of("."), trace.Manner{Recursive: true})
	r.gitHazard()
	if q.also != nil {
		q.also(r, line)
	}
	if q.shows != nil && q.shows(line) {
		r.gitContents(line)
	}
}

func (r *run) gitHazard() {
	if r.doubted || r.Dir == "" || r.trace.Hurried() {
		r.doubted = true
		return
	}
	if hazard, err := r.trace.Scene.Git.Hazard(r.Dir); err != nil {
		r.doubt("the repository's settings cannot be checked: " + err.Error())
	} else if hazard != "" {
		r.doubt("the repository could make git start a program: " + hazard)
	}
}

// gitContents records the secrets that a subcommand which prints files could show.
func (r *run) gitContents(line *flags.Line) {
	named := 0
	for _, operand := range slices.Concat(line.Operands, line.Values("-L")) {
		if operand.Form == value.Listed {
			r.read(operand)
		} else if !operand.Known() && operand.Form != value.Token {
			r.doubt(operand.String() + " is not known until the command runs, and could name a secret")
		}
		_, path, inRevision := strings.Cut(operand.Text, ":")
		if inRevision {
			path = path[strings.LastIndexAny(path, ":)")+1:]
		} else {
			path = operand.Text
		}
		excluded := strings.HasPrefix(operand.Text, ":!") || strings.HasPrefix(operand.Text, ":^") || strings.HasPrefix(operand.Text, ":(exclude")
		if !excluded && action.SecretPath(strings.Trim(path, "*")) {
			r.read(value.Of(strings.Trim(path, "*")))
		}
		if inRevision && operand.Known() && operand.Text[0] != ':' && !strings.Contains(operand.Text, "{") {
			named++
		}
	}
	if named > 0 && named == len(line.Operands) && (r.name == "git show" || r.name == "git cat-file") || r.Dir == "" || r.trace.Hurried() {
		return
	}
	secrets, err := r.trace.Scene.Git.TrackedSecrets(r.Dir)
	if err != nil {
		r.doubt("the repository's files cannot be checked: " + err.Error())
	}
	for _, secret := range secrets {
		if r.gitReaches(line, secret) {
			r.read(value.Of(secret))
		}
	}
}

// gitReaches reports whether the paths after "--", or the file to blame, leave a file in view.
func (r *run) gitReaches(line *flags.Line, file string) bool {
	var paths []value.Value
	switch {
	case r.name == "git blame":
		paths = line.Operands
	// An object named before the dashes is shown whatever the paths are.
	case line.Dashes == 0 || line.Dashes > 0 && r.name != "git show" && r.name != "git cat-file":
		paths = line.Operands[line.Dashes:]
	}
	return len(paths) == 0 || line.Has("--follow") || slices.ContainsFunc(paths, func(path value.Value) bool {
		if !path.Known() || strings.HasPrefix(path.Text, ":") || strings.Contains(path.Text, `\`) {
			return true
		}
		spec := r.enter(r.Dir, path)
		return fspath.Within(spec, file) || value.Match(spec, file) != value.No || value.HasWildcard(r.Dir)
	})
}

// gitTop returns the top of the work tree that holds the run's folder, or nothing.
func (r *run) gitTop() string {
	for dir := r.enter(r.Dir, value.Of(".")); dir != ""; dir = filepath.Dir(dir) {
		if _, err := r.trace.Scene.Files.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return ""
}
