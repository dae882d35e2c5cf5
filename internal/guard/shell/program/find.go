package program

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

var findPreamble = words("-H -P -E -s -x -L")

func find(r *run) {
	r.claim = onlyReads
	args := r.args
	for ; len(args) > 0 && isOneOf(args[0], findPreamble); args = args[1:] {
		if args[0].Is("-L") {
			r.doubt("following links could lead anywhere")
		}
	}
	end := slices.IndexFunc(args, func(arg value.Value) bool { return arg.Known() && arg.MayBeFlag() || arg.Is("(") || arg.Is("!") })
	if end < 0 {
		end = len(args)
	}
	roots := orHere(args[:end])
	for _, root := range roots {
		if root.MayBeFlag() {
			r.doubtWord(root)
		}
		r.trace.List(r.site, root, trace.Manner{Recursive: true})
	}
	r.distrustIndex(roots)
	query := parseFind(r, args[end:])
	for _, act := range query.actions {
		r.findAction(act, query.paths(r.Dir, roots, act), roots)
	}
	if len(query.actions) > 1 {
		r.out = value.Value{Taint: r.out.Taint}
	}
}

func (r *run) findAction(act *findNode, paths value.Value, roots []value.Value) {
	switch act.name {
	case "-print", "-print0":
		r.out = paths
	case "-delete":
		r.doubt("find -delete removes what it finds")
		r.trace.Delete(r.site, paths, false)
	case "-fprint", "-fprint0", "-fprintf", "-fls":
		r.write(act.args[0], trace.Manner{})
	case "-exec", "-ok", "-execdir", "-okdir":
		if act.name != "-exec" {
			r.doubt(act.name + " is not a listed flag of find")
		}
		r.findExec(act.args, paths, roots[0])
	}
}

func (r *run) findExec(command []value.Value, paths, root value.Value) {
	last := len(command) - 1
	paths.Splits = command[last].Is("+")
	if paths.Form == value.Listed && paths.Listing.Whole {
		paths.Text = root.Text
	}
	r.start(r.with(substitute(command[:last], "{}", paths)))
	r.taint |= r.out.Taint
	r.out = r.out.Blur()
}

// substitute puts an item in place of a marker, as find and xargs do.
func substitute(command []value.Value, marker string, item value.Value) []value.Value {
	guess := item
	if !item.Likely() {
		// Inside a longer word, the most that can be said of a path is which folder it is in.
		guess = value.Value{Text: item.Text, Taint: item.Taint}
	}
	if item.Form == value.Listed {
		item.Text, item.Shown = "", marker
	}
	command = slices.Clone(command)
	for i, word := range command {
		switch {
		case word.Is(marker):
			command[i] = item
		case !word.Known():
			command[i] = word.Blur()
			command[i].Shown, command[i].Splits = word.Shown, word.Splits
		case strings.Contains(word.Text, marker) && len(word.Text) < maxMention*maxMention:
			var parts []value.Value
			for part := range strings.SplitSeq(word.Text, marker) {
				parts = append(parts, guess, value.Of(part))
			}
			if command[i] = value.Concat(parts[1:]...); !command[i].Known() {
				command[i].Shown = word.String()
			}
		}
	}
	return command
}
