package program

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/value"
	"github.com/writ/writ/internal/host/fspath"
)

var (
	outputFlags = words("-o -out --out --output --output-file")
	// loginFlags name a file that a program proves its identity with.
	loginFlags = words(`-i --identity --key --key-file --keyfile --cert --cacert --kubeconfig --env-file
		-var-file --var-file --config --credentials --private-key`)
)

// unlisted notes what is evident of any program: the secret files that it is
// given, and where what it takes in may end up. It returns the taint of the
// files that are not given just for logging in.
func (r *run) unlisted() (given value.Taint) {
	r.input()
	var outputs []value.Value
	for _, h := range handedIn(r.args) {
		switch flag, path := h.flag, h.path; {
		case slices.Contains(outputFlags, flag):
			outputs = append(outputs, path)
		case slices.Contains(loginFlags, flag):
			r.mention(path)
		default:
			given |= r.mention(path)
		}
	}
	r.taint |= given
	for _, path := range outputs {
		r.trace.Stain(r.Dir, path, r.taint)
	}
	return given
}

// mention records a read if a word that may not be a path at all names a secret that exists.
func (r *run) mention(word value.Value) value.Taint {
	if strings.HasPrefix(word.Start(), "@") {
		word = word.From(1)
	}
	if word.Form == value.Pipe {
		return word.Taint
	}
	file, ok := r.fileOf(word)
	if !ok {
		return 0
	}
	if r.isPrivate(file) || (action.SecretPath(word.Text) || action.SecretPath(file)) && r.trace.Exists(r.Dir, word) {
		return r.trace.Read(r.site, word).Taint
	}
	return r.trace.Peek(r.Dir, word).Taint
}

const maxMention = 1024

func (r *run) isPrivate(path string) bool {
	return fspath.WithinAny(r.trace.Scene.Private, path)
}

// viewer covers pagers, which read their operands and can be told to start programs.
func viewer(r *run) {
	for _, path := range (flags.Spec{}).Parse(r.args).Operands {
		if r.trace.Exists(r.Dir, path) {
			r.read(path)
		}
	}
	r.unlisted()
}
