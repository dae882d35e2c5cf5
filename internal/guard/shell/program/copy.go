package program

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

// A copier puts each of its sources at a destination.
type copier struct {
	flags flags.Spec
	does  func(r *run, line *flags.Line, source, destination value.Value)
}

func (c copier) apply(r *run) {
	r.claim = modelled
	line := r.parse(c.flags)
	sources := line.Operands
	destination, into := line.Last("-t", "--target-directory")
	switch last := len(sources) - 1; {
	case into || last < 0:
	case last == 0:
		destination, into = value.Of("."), true
		if sources[0].Splits {
			r.doubt("the destination is not known until the command runs")
		}
	default:
		sources, destination = sources[:last], sources[last]
		into = !line.Has("-T", "--no-target-directory") && r.takesFiles(destination, len(sources))
		if into && line.Has("-n", "-h", "--no-dereference") && r.name == "ln" {
			r.write(destination, trace.Manner{NoFollow: true})
		}
	}
	for _, source := range r.covering(sources) {
		if into {
			c.does(r, line, source, placeIn(destination, source))
		} else {
			c.does(r, line, source, destination)
		}
	}
}

// takesFiles reports whether a destination is a folder to put the sources in.
func (r *run) takesFiles(destination value.Value, sources int) bool {
	return sources > 1 || strings.HasSuffix(destination.Text, "/") || r.trace.IsDir(r.Dir, destination)
}

// placeIn returns where a source ends up in a folder.
func placeIn(folder, source value.Value) value.Value {
	if !source.Known() {
		// The folder is the best guess at where, and says which zone is written.
		folder.Covers = ""
		return folder.Blur()
	}
	return below(folder, baseName(source.Text))
}

func copies(r *run, line *flags.Line, source, destination value.Value) {
	if !line.Has("-r", "-R", "-a", "--recursive", "--archive") || r.isFile(source) {
		r.put(destination, trace.Manner{}, r.read(source))
		return
	}
	r.search(source, action.Search{FollowsLinks: line.Has("-L", "--dereference")})
	r.merge(source, destination)
}

// isFile reports whether a path can be taken for a plain file. One that is missing may yet be made a folder.
func (r *run) isFile(path value.Value) bool {
	return !path.Known() || r.trace.Exists(r.Dir, path) && !r.trace.IsDir(r.Dir, path)
}

// merge records a copy of a folder's content. What is already at the destination, under other names, stays.
func (r *run) merge(source, destination value.Value) {
	if !r.trace.IsDir(r.Dir, destination) || !r.trace.Exists(r.Dir, source) && baseName(source.Text) != "." {
		r.write(destination, trace.Manner{Recursive: true})
		return
	}
	r.write(destination, r.filling(destination))
	for _, entry := range r.trace.Entries(r.Dir, source) {
		r.write(below(destination, entry.Name()), trace.Manner{Recursive: entry.IsDir()})
	}
}

// filling is the manner of putting files of any name in a folder. In an agent's own, one may be its settings.
func (r *run) filling(folder value.Value) trace.Manner {
	return trace.Manner{Recursive: action.SettingsFolder(r.enter(r.Dir, folder))}
}

func moves(r *run, _ *flags.Line, source, destination value.Value) {
	whole := source.Covers != "" || source.Form != value.Listed && r.trace.IsDir(r.Dir, source)
	r.trace.Delete(r.site, source, whole)
	content := r.trace.Peek(r.Dir, source)
	if source.Known() && action.SecretPath(source.Text) {
		// Under its new name, nothing would mark it as a secret.
		content.Taint |= r.read(source).Taint
	}
	r.put(destination, trace.Manner{Recursive: whole && source.Known(), NoFollow: true}, content)
}

func links(r *run, line *flags.Line, source, destination value.Value) {
	if line.Has("-s", "--symbolic") {
		r.write(destination, trace.Manner{NoFollow: true})
		r.trace.Link(r.site, destination, source)
		return
	}
	// A hard link is a second name through which the file can be read and changed.
	r.put(destination, trace.Manner{NoFollow: true}, r.read(source))
	r.write(source, trace.Manner{})
}

// A transfer copies between machines, or within one.
type transfer struct {
	flags     flags.Spec // the flags that take a value
	recursive []string
}

func (t transfer) apply(r *run) {
	line := t.flags.Parse(r.args)
	r.optionFiles(line)
	last := len(line.Operands) - 1
	if last < 0 {
		return
	}
	sources, destination := line.Operands[:last], line.Operands[last]
	host, sends := remoteHost(destination)
	r.taint = value.TaintOf(line.Operands) & value.Secret
	for _, source := range sources {
		if from, fetches := remoteHost(source); fetches {
			r.connect(from, 0)
			r.taint |= value.Downloaded
		} else if line.Has(t.recursive...) {
			r.search(source, action.Search{Skips: excluding(line.Values("--exclude"))})
		} else {
			r.read(source)
		}
	}
	if sends || last == 0 {
		r.connect(host, r.taint, action.Publishes)
	} else {
		t.receive(r, line, sources, destination)
	}
	if line.Has("--remove-source-files") {
		for _, source := range sources {
			r.trace.Delete(r.site, source, true)
		}
	}
}

func (t transfer) receive(r *run, line *flags.Line, sources []value.Value, destination value.Value) {
	prunes := slices.ContainsFunc(line.Options, func(o flags.Option) bool { return strings.HasPrefix(o.Name, "--del") })
	for _, source := range sources {
		target := destination
		contentOnly := strings.HasSuffix(source.Text, "/")
		if !contentOnly && r.takesFiles(destination, len(sources)) {
			target = placeIn(destination, source.Derive(source.Text[strings.LastIndexByte(source.Text, ':')+1:]))
		}
		if line.Has("-n", "--dry-run") {
			continue
		}
		if r.trace.IsDir(r.Dir, source) {
			r.merge(source, target)
		} else {
			r.write(target, trace.Manner{})
		}
		if prunes && target.Known() {
			r.trace.Delete(r.site, below(target, ""), true)
		}
	}
}

// excluding skips the names that match any of the patterns, as rsync and tar do.
func excluding(patterns []value.Value) func(string, bool) bool {
	return func(rel string, _ bool) bool {
		return slices.ContainsFunc(patterns, func(pattern value.Value) bool {
			pattern.Text = strings.TrimPrefix(strings.Trim(pattern.Text, "/"), "./")
			return matches(pattern, baseName(rel)) == value.Yes || matches(pattern, rel) == value.Yes
		})
	}
}
