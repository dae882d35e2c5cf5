package program

import (
	"cmp"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

// This file works out where a remote is: a folder needs no network and no keys.

// These hold the flags that take a value.
var (
	fetchFlags = flags.List(`-josX= --depth= --deepen= --jobs= --shallow-since= --shallow-exclude= --negotiation-tip= --refmap=
		--filter= --upload-pack= --server-option= --strategy= --strategy-option= --cleanup= --sort= --submodule-prefix=`)
	pushFlags = flags.List("-o= --push-option= --repo= --receive-pack= --exec= --recurse-submodules=")
)

func gitFetch(r *run, line *flags.Line) { r.useRemotes(line, connects) }

func gitPush(r *run, line *flags.Line) {
	r.useRemotes(line, publishes)
	if slices.ContainsFunc(line.Operands, func(refspec value.Value) bool { return strings.IndexAny(refspec.Start(), "+:") == 0 }) {
		r.discards()
	}
}

// gitSettings are all the values of each of git's settings.
type gitSettings map[string][]string

func (s gitSettings) last(key string) string {
	if values := s[key]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// settingsInForce returns nil if git may go by others than those on disk now.
func (r *run) settingsInForce() gitSettings {
	edited := r.trace.Since(0, func(e action.Effect) bool {
		return e.Kind == action.Write && e.Has(action.RunsLater) && strings.Contains(filepath.Base(e.Target), "config")
	})
	moved := slices.ContainsFunc(r.Env, func(v Variable) bool {
		return v.Name == "HOME" || strings.HasPrefix(v.Name, "GIT_CONFIG") || v.Name == "GIT_DIR"
	})
	if r.doubted || edited || moved || r.Dir == "" || !r.trace.Ask() {
		return nil
	}
	settings, err := r.trace.Scene.Git.Settings(r.Dir)
	if err != nil {
		return nil
	}
	return settings
}

func (r *run) useRemotes(line *flags.Line, does deed) {
	settings := r.settingsInForce()
	if settings == nil {
		r.gitConnect(line, does)
		return
	}
	var addresses []value.Value
	for _, remote := range r.chosenRemotes(line, settings, does) {
		addresses = append(addresses, settings.addresses(remote, does)...)
	}
	// A submodule has a remote of its own.
	if len(addresses) == 0 || line.Has("--recurse-submodules") {
		addresses = append(addresses, value.Value{})
	}
	for _, address := range addresses {
		if folder, local := localAddress(address); local {
			r.useLocalRemote(cmp.Or(r.gitTop(), r.Dir), folder, does)
		} else {
			r.gitConnect(&flags.Line{Operands: []value.Value{address}}, does)
		}
	}
}

// chosenRemotes returns the remotes that a command names, or else those that git falls back on.
func (r *run) chosenRemotes(line *flags.Line, s gitSettings, does deed) (remotes []value.Value) {
	switch {
	case does == connects && (line.Has("--all") || len(line.Operands) == 0 && s.last("fetch.all") == "true"):
		for _, key := range slices.Sorted(maps.Keys(s)) {
			if name, ok := subsection(key, "remote", "url"); ok {
				remotes = append(remotes, value.Of(name))
			}
		}
		return remotes
	case line.Has("--multiple", "-m"):
		return line.Operands
	case len(line.Operands) > 0:
		return line.Operands[:1]
	case line.Has("--repo"):
		return line.Values("--repo")
	case !r.trace.Ask():
		return nil
	}
	branch := "branch." + r.trace.Scene.Git.Branch(r.Dir)
	name := cmp.Or(s.last(branch+".remote"), "origin")
	if does == publishes {
		name = cmp.Or(s.last(branch+".pushremote"), s.last("remote.pushdefault"), name)
	}
	return []value.Value{value.Of(name)}
}

func subsection(key, section, name string) (string, bool) {
	rest, inSection := strings.CutPrefix(key, section+".")
	middle, named := strings.CutSuffix(rest, "."+name)
	return middle, inSection && named
}

// addresses returns where a remote's name, or an address given in its place, leads.
func (s gitSettings) addresses(remote value.Value, does deed) (addresses []value.Value) {
	key := "remote." + remote.Text
	if !remote.Known() {
		return []value.Value{remote}
	}
	if s[key+".vcs"] != nil {
		return []value.Value{{}}
	}
	urls, rules := s[key+".url"], words("insteadof")
	switch {
	case does == publishes && s[key+".pushurl"] != nil:
		urls = s[key+".pushurl"]
	case does == publishes:
		rules = words("pushinsteadof insteadof")
	case len(urls) > 1:
		urls = urls[:1]
	}
	if urls == nil {
		return []value.Value{value.Of(s.rewrite(remote.Text, rules))}
	}
	for _, address := range urls {
		// What is configured is never another remote's name.
		if address = s.rewrite(address, rules); !strings.ContainsAny(address, `/\:`) && address != "." {
			address = "./" + address
		}
		addresses = append(addresses, value.Of(address))
	}
	return addresses
}

// rewrite applies the longest match of the first sort of rule that has one.
func (s gitSettings) rewrite(address string, rules []string) string {
	for _, rule := range rules {
		longest, rewritten := -1, ""
		for _, key := range slices.Sorted(maps.Keys(s)) {
			base, ok := subsection(key, "url", rule)
			for _, prefix := range s[key] {
				if ok && len(prefix) > longest && strings.HasPrefix(address, prefix) {
					longest, rewritten = len(prefix), base+address[len(prefix):]
				}
			}
		}
		if longest >= 0 {
			return rewritten
		}
	}
	return address
}

// localAddress returns the folder that an address names. A bare word is taken
// for a remote that is yet to be set up.
func localAddress(address value.Value) (folder value.Value, local bool) {
	text := address.Text
	if path, found := strings.CutPrefix(text, "file://"); found && address.Known() {
		path, err := url.PathUnescape(path)
		return value.Of(path), err == nil && strings.HasPrefix(path, "/")
	}
	_, remote := remoteHost(address)
	spelledAsPath := strings.Contains(text, "/") || text == "." || text == ".." || strings.HasSuffix(text, ".git")
	return address, address.Known() && (filepath.IsAbs(text) || !remote && spelledAsPath)
}

func (r *run) useLocalRemote(dir string, folder value.Value, does deed) {
	if rest, found := strings.CutPrefix(folder.Text, "~/"); found {
		folder = value.Of(filepath.Join(r.trace.Scene.Home, rest))
	}
	if bare := value.Of(folder.Text + ".git"); !r.trace.Exists(dir, folder) && r.trace.Exists(dir, bare) {
		folder = bare
	}
	site := r.site
	site.Dir = dir
	switch {
	case dir != "" && r.enter(dir, folder) == r.gitTop(): // the repository itself
	case does == publishes:
		r.trace.Write(site, folder, trace.Manner{Recursive: true}, value.Value{Taint: r.taint})
	default:
		if e, ok := r.trace.Scene.Touch(action.Access{Kind: action.Read, Dir: dir, Path: folder.Text, Recursive: true}); ok {
			r.trace.Add(site, e)
		}
	}
}
