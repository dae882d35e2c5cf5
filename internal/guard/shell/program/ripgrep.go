package program

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

var ripgrepFlags = flags.List(`-.0abcFHiIlLnNopPqsSuUvwx -ABCEjmMtTd= -egr=* -f=< --regexp=* --file=< --glob=* --iglob=*
	--replace=* --after-context= --before-context= --context= --color= --colors= --encoding= --engine= --max-columns=
	--max-count= --max-depth= --maxdepth= --max-filesize= --sort= --sortr= --threads= --type= --type-not=
	--context-separator=* --binary --byte-offset --case-sensitive --column --count --count-matches --crlf --files
	--files-with-matches --files-without-match --fixed-strings --follow --heading --hidden --ignore-case --include-zero
	--invert-match --json --line-buffered --line-number --line-regexp --max-columns-preview --multiline
	--multiline-dotall --no-config --no-filename --no-heading --no-ignore --no-ignore-vcs --no-line-number --no-messages
	--null --only-matching --passthru --pcre2 --pretty --quiet --smart-case --stats --text --trim --type-list
	--unrestricted --vimgrep --with-filename --word-regexp`)

func ripgrep(r *run) {
	line := r.parse(ripgrepFlags)
	paths := r.afterPattern(line, "-e", "--regexp", "-f", "--file", "--files", "--type-list")
	r.distrustIndex(paths)
	if _, set := r.trace.Scene.Env["RIPGREP_CONFIG_PATH"]; set && !line.Has("--no-config") {
		r.doubt("RIPGREP_CONFIG_PATH can give rg any flag")
	}
	switch {
	case line.Has("--type-list"):
	case line.Has("--files"):
		if line.Has("-L", "--follow") {
			r.doubt("following links could lead anywhere")
		}
		for _, path := range orHere(paths) {
			r.trace.List(r.site, path, trace.Manner{Recursive: true})
		}
		r.out = r.searched(line, paths, ripgrepSearch(line), "-0", "--null")
	case len(paths) == 0 && r.Stdin.IsPipe():
		r.input()
	default:
		r.searchAll(line, paths, ripgrepSearch(line), "-0", "--null")
	}
}

func ripgrepSearch(line *flags.Line) action.Search {
	unrestricted := 0
	for _, option := range line.Options {
		if option.Name == "-u" || option.Name == "--unrestricted" {
			unrestricted++
		}
	}
	globs := line.Values("-g", "--glob")
	// A glob that selects a file overrides every reason to skip it, and a type overrides hiding.
	selects := line.Has("--iglob") || slices.ContainsFunc(globs, func(glob value.Value) bool { return !strings.HasPrefix(glob.Start(), "!") })
	how := action.Search{
		SkipsHidden:  !selects && unrestricted < 2 && !line.Has("-.", "--hidden", "-t", "--type"),
		SkipsIgnored: !selects && unrestricted < 1 && !line.Has("--no-ignore", "--no-ignore-vcs"),
		FollowsLinks: line.Has("-L", "--follow"),
	}
	if len(globs) > 0 && !line.Has("--iglob") {
		how.Skips = func(rel string, isDir bool) bool { return ripgrepSkips(globs, selects && !isDir, path.Base(rel)) }
	}
	return how
}

// ripgrepSkips applies globs, of which the last to match decides. Only a name is
// compared, since a glob with a slash starts from a folder other than the search's root.
func ripgrepSkips(globs []value.Value, skips bool, name string) bool {
	for _, glob := range globs {
		pattern, excludes := strings.CutPrefix(glob.Text, "!")
		if excludes {
			pattern = strings.TrimPrefix(pattern, "**/")
		} else {
			pattern = path.Base(pattern)
		}
		// A slash inside braces, or trailing space, would defeat that comparison.
		simple := glob.Known() && len(pattern) < maxMention && strings.Count(pattern, "{") < 3 && value.Plain(strings.Map(dropWildcards, glob.Text)+"x")
		matched, err := doublestar.Match(pattern, name)
		switch {
		case !simple || err != nil:
			skips = skips && glob.Known() && excludes
		case matched:
			skips = excludes
		}
	}
	return skips
}

func dropWildcards(c rune) rune {
	if strings.ContainsRune("!*?{}", c) {
		return -1
	}
	return c
}
