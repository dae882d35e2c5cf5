package program

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/value"
)

// gitDiff notes that git diff compares any two paths once one lies outside a repository.
func gitDiff(r *run, line *flags.Line) {
	outside := func(path value.Value) bool {
		return filepath.IsAbs(path.Text) || strings.Contains("/"+path.Text+"/", "/../") || path.Form == value.Listed || path.Form == value.Pipe
	}
	if line.Has("--no-index") || len(line.Operands) > 1 && (slices.ContainsFunc(line.Operands, outside) || r.gitTop() == "") {
		for _, path := range line.Operands {
			r.search(path, action.Search{})
		}
	}
	if line.Has("--name-only") && line.Only("--name-only", "--cached", "--staged", "--diff-filter") && r.gitTop() == r.Dir {
		r.out = r.gitListing(nil, true).Value()
	}
}

func gitGrep(r *run, line *flags.Line) {
	paths := r.afterPattern(line, "-e", "-f")
	if line.Dashes > 0 {
		line.Dashes -= len(line.Operands) - len(paths)
	} else if len(paths) < len(line.Operands) {
		line.Dashes = -1
	}
	line.Operands = paths
	if line.Has("--no-index", "--untracked") {
		for _, path := range orHere(paths) {
			r.search(path, action.Search{})
		}
	}
	if line.Has("-l") && line.Only("-l", "-e", "-E", "-F", "-i", "-w", "-I") && (len(paths) == 0 || line.Dashes == 0) {
		listing := r.gitListing(paths, true)
		all := listing.Judge
		listing.Judge = func(e value.Entry) (value.Truth, bool) {
			printed, descend := all(e)
			return min(printed, value.Surely(e.Type.IsRegular())), descend
		}
		r.out = listing.Value()
	}
}

func gitListFiles(r *run, line *flags.Line) {
	if line.Only("-z", "-c", "--cached") {
		listing := r.gitListing(line.Operands, false)
		listing.Nul = line.Has("-z")
		r.out = listing.Value()
	}
}

// gitListing stands for the tracked files that fit the pathspecs.
func (r *run) gitListing(pathspecs []value.Value, thinned bool) value.Listing {
	specs, known := texts(pathspecs)
	if !known || slices.ContainsFunc(specs, func(spec string) bool { return !filepath.IsLocal(spec) || spec[0] == ':' }) {
		return value.Listing{Roots: []string{"."}, Judge: func(value.Entry) (value.Truth, bool) { return value.No, false }}
	}
	judge := func(e value.Entry) (value.Truth, bool) {
		if e.Type.IsDir() {
			return value.No, baseName(e.Path) != ".git"
		}
		fits := value.Surely(len(specs) == 0)
		for _, spec := range specs {
			spec = filepath.ToSlash(filepath.Clean(spec))
			fits = max(fits, value.Match(spec, e.Path), value.Match(spec+"/*", e.Path), value.Surely(spec == "." || spec == e.Path))
		}
		return fits, false
	}
	return value.Listing{
		Dir: r.Dir, Roots: []string{"."}, Judge: judge,
		Whole: len(specs) == 0, Thinned: thinned, Bare: true, SkipsIgnored: true, Indexed: true,
	}
}

var hash = value.Value{Form: value.Token, Splits: true}

func gitMergeBase(r *run, _ *flags.Line) { r.out = hash }

func gitRevList(r *run, line *flags.Line) {
	if line.Has("--count") && line.Only("--count", "--all", "--no-merges") {
		r.out = number
	} else if line.Only("-#", "-n", "--max-count", "--max-parents", "--all", "--tags", "--reverse", "--first-parent", "--no-merges") {
		r.out = hash
	}
}

func gitLog(r *run, line *flags.Line) {
	format, _ := line.Last("--format", "--pretty")
	if isOneOf(format, hashFormats) && r.name == "git log" && line.Only("-#", "-n", "--format", "--pretty", "--reverse", "--no-merges", "--grep") {
		r.out = hash
	}
}

var hashFormats = words("%H %h format:%H format:%h")

func gitBranch(r *run, line *flags.Line) {
	if len(r.args) == 1 && line.Has("--show-current") {
		r.out = r.gitCurrentBranch()
	}
}

// gitCurrentBranch is as harmless as a hash once its name is seen to be plain. A clone can name it like a flag.
func (r *run) gitCurrentBranch() value.Value {
	top := r.gitTop()
	head := r.trace.Head(top, value.Of(".git/HEAD"), maxMention)
	branch, _ := strings.CutPrefix(strings.TrimSpace(head), "ref: refs/heads/")
	if !plainRef(branch) {
		return value.Value{}
	}
	return hash
}

// gitDescribe is as harmless as a hash once every tag's name is seen to be plain.
func gitDescribe(r *run, line *flags.Line) {
	if r.doubted || !line.Only("--tags", "--abbrev", "--always", "--long", "--first-parent", "--match", "--exclude", "--exact-match") || !r.trace.Ask() {
		return
	}
	names, err := r.trace.Scene.Git.TagNames(r.Dir)
	if err == nil && !slices.ContainsFunc(names, func(name string) bool { return !plainRef(name) }) {
		r.out = hash
	}
}

func plainRef(name string) bool {
	return value.Plain(name) && name[0] != '-' && name[0] != '/' && !strings.Contains(name, ":") && !strings.Contains(name, "..") && !action.SecretPath(name)
}

func gitRevParse(r *run, line *flags.Line) {
	switch {
	case len(r.args) == 1 && line.Has("--show-toplevel"):
		// Where git fails it prints nothing, which would turn "$top/etc" into /etc.
		top := r.gitTop()
		r.out = value.Of(top + "\n")
		if top == "" || top != r.trace.Scene.Workspace || !r.Args[1].Is("rev-parse") || !r.trace.IsDir("", value.Of(r.Dir)) ||
			strings.Contains(strings.ToLower(r.enter(r.Dir, value.Of("."))[len(top):]), ".git") {
			r.out = r.out.Blur()
		}
	case len(r.args) == 2 && r.args[0].Is("--abbrev-ref") && r.args[1].Is("HEAD"):
		r.out = r.gitCurrentBranch()
	// It prints back an operand that is no revision.
	case line.Only("--short", "--verify", "-q") && len(line.Operands) == 1 && line.Dashes < 0 && line.Operands[0].Known() && isWord(line.Operands[0].Text):
		r.out = hash
	}
}

// gitPrivateSections are the parts of git's settings in which tokens are kept.
var gitPrivateSections = words("http credential url sendemail github gitlab")

func gitConfig(r *run, line *flags.Line) {
	r.configure()
	switch operands := line.Operands; {
	case line.Has("-l", "--list") && line.Has("--local"):
	case line.Has("-l", "--list", "--get-regexp"):
		r.doubt("git's settings outside the repository may hold tokens")
	case len(operands) != 1 || !operands[0].Known() || !strings.Contains(operands[0].Text, "."):
		r.doubt("git config changes a setting unless it is given just a key")
	case slices.Contains(gitPrivateSections, strings.ToLower(strings.Split(operands[0].Text, ".")[0])):
		r.doubt(operands[0].String() + " may hold a token")
	}
}
