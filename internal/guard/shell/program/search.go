package program

import (
	"path"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

var searchers = table{
	"grep egrep fgrep ggrep": rule(grep),
	"rg":                     rule(ripgrep),
	"find gfind":             rule(find),
	"fd fdfind":              rule(fd),
	"git":                    rule(git),
}

var grepFlags = flags.List(`-# -abcEFGhHiIlLnoPqrRsTUvwxzZ -ABCm= -d= -e=* -f=< --regexp=* --file=<
	--basic-regexp --extended-regexp --fixed-strings --perl-regexp --ignore-case --no-ignore-case --invert-match
	--word-regexp --line-regexp --count --files-with-matches --files-without-match --only-matching --quiet --silent
	--no-messages --byte-offset --with-filename --no-filename --line-number --line-buffered --initial-tab --null
	--null-data --text --recursive --dereference-recursive --no-group-separator --color=? --colour=? --max-count=
	--after-context= --before-context= --context=? --binary-files= --directories= --group-separator=* --label=
	--include= --exclude= --exclude-dir=`)

func grep(r *run) {
	line := r.parse(grepFlags)
	paths := r.afterPattern(line, "-e", "--regexp", "-f", "--file")
	if slices.ContainsFunc(line.Options, func(o flags.Option) bool { return o.Name == "--context" && o.Value == nil }) {
		r.doubt("GNU and BSD grep differ on whether --context takes the next word")
	}
	recursive := line.Has("-r", "-R", "--recursive", "--dereference-recursive") ||
		slices.ContainsFunc(line.Values("-d", "--directories"), func(how value.Value) bool { return !how.Is("skip") })
	if recursive {
		how := action.Search{FollowsLinks: line.Has("-R", "--dereference-recursive"), Skips: grepSkips(line)}
		r.searchAll(line, paths, how, "-Z", "--null")
		return
	}
	switch in := r.readAll(paths); {
	case len(paths) == 0 && line.Has("-c", "--count") && !line.Has("-H", "--with-filename", "-l", "-L"):
		r.out = number
	case len(paths) == 1 && paths[0].Known() && line.Has("-c", "--count") && line.Only("-c", "--count", "-e", "-E", "-F", "-i", "-v", "-w"):
		r.out = number
	case len(paths) == 0 && line.Only("-e", "-E", "-F", "-i", "-v", "-w", "-x"):
		r.out = thinned(in)
	case len(paths) == 1 && paths[0].Form == value.Listed && line.Has("-l", "-L") && line.Only("-l", "-L", "-e", "-E", "-F", "-i", "-w"):
		r.out = thinned(paths[0])
	case len(paths) > 0 && line.Has("-l", "-L") && line.Only("-l", "-L", "-e", "-E", "-F", "-i", "-w") && !slices.ContainsFunc(paths, namesStdin):
		if roots, known := texts(paths); known {
			r.out = value.Listing{Dir: r.Dir, Roots: roots, Judge: itself, Thinned: true}.Value()
		}
	}
}

// afterPattern returns the operands that are paths. The first is the pattern unless a flag gives one.
func (r *run) afterPattern(line *flags.Line, patternFlags ...string) []value.Value {
	r.claim = onlyReads
	r.noteSought(r.args)
	if line.Has(patternFlags...) || len(line.Operands) == 0 {
		return line.Operands
	}
	if pattern := line.Operands[0]; pattern.Splits {
		r.doubt(pattern.String() + " could be more words than the pattern, or none")
	}
	return line.Operands[1:]
}

// searchAll searches the paths. With -l the output is a listing, which the given flags end with zero bytes.
func (r *run) searchAll(line *flags.Line, paths []value.Value, how action.Search, nulFlags ...string) {
	for _, path := range orHere(paths) {
		r.search(path, how)
	}
	if line.Has("-l", "--files-with-matches") {
		r.out = r.searched(line, paths, how, nulFlags...)
	}
}

// searched returns a listing of the files that a search would open.
func (r *run) searched(line *flags.Line, paths []value.Value, how action.Search, nulFlags ...string) value.Value {
	decorated := line.Has("-c", "--count", "--color", "--colour", "--json", "--stats", "-p", "--pretty")
	roots, known := texts(orHere(paths))
	if decorated || how.FollowsLinks || !known {
		return value.Value{}
	}
	// Only a search of contents is checked against ignore files that git does not read.
	if line.Has("--files") {
		how.SkipsIgnored, how.SkipsHidden = false, false
	}
	listing := value.Listing{
		Dir: r.Dir, Roots: roots, Judge: opened(how), Thinned: true,
		Bare: len(paths) == 0, SkipsIgnored: how.SkipsIgnored, Nul: line.Has(nulFlags...),
	}
	return listing.Value()
}

// opened picks out the files that a search would open.
func opened(how action.Search) func(value.Entry) (value.Truth, bool) {
	return func(e value.Entry) (value.Truth, bool) {
		if e.Depth == 0 {
			return value.Surely(!e.Type.IsDir()), true
		}
		parts := strings.Split(e.Path, "/")
		rel := strings.Join(parts[len(parts)-e.Depth:], "/")
		if how.SkipsHidden && path.Base(rel)[0] == '.' || how.Skips != nil && how.Skips(rel, e.Type.IsDir()) {
			return value.No, false
		}
		return value.Surely(e.Type.IsRegular()), true
	}
}

// texts returns the words' text, and whether all of it is known.
func texts(words []value.Value) ([]string, bool) {
	all := make([]string, len(words))
	for i, word := range words {
		if all[i] = word.Text; !word.Known() {
			return nil, false
		}
	}
	return all, true
}

// grepSkips follows GNU grep: the last rule to match a name decides, and a name
// that none matches is searched unless the first rule is an --include.
func grepSkips(line *flags.Line) func(string, bool) bool {
	if !line.Has("--include", "--exclude", "--exclude-dir") {
		return nil
	}
	return func(rel string, isDir bool) bool {
		name, skips, first := path.Base(rel), false, true
		for _, option := range line.Options {
			if option.Value == nil {
				continue
			}
			switch {
			case isDir && option.Name == "--exclude-dir":
				skips = skips || matches(*option.Value, name) == value.Yes
			case !isDir && option.Name == "--exclude":
				skips, first = skips || matches(*option.Value, name) == value.Yes, false
			case !isDir && option.Name == "--include":
				// BSD grep also tries a pattern on the whole path.
				included := matches(*option.Value, name) != value.No || matches(*option.Value, "./"+rel) != value.No
				skips, first = (skips || first) && !included, false
			}
		}
		return skips
	}
}

func matches(pattern value.Value, name string) value.Truth {
	if !pattern.Known() {
		return value.Maybe
	}
	return value.Match(pattern.Text, name)
}

var fdFlags = flags.List(`-01aFgHiIlpsu -deEtS= --absolute-path --case-sensitive --fixed-strings --full-path --glob --hidden
	--ignore-case --no-ignore --print0 --unrestricted --color= --exclude= --extension= --max-depth= --max-results=
	--min-depth= --size= --type= --changed-within= --changed-before=`)

func fd(r *run) {
	for _, path := range orHere(r.afterPattern(r.parse(fdFlags))) {
		r.trace.List(r.site, path, trace.Manner{Recursive: true})
	}
}
