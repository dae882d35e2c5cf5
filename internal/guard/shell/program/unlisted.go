package program

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/value"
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
	for i, arg := range r.args {
		flag, path := "", arg
		if name, _, attached := strings.Cut(arg.Start(), "="); attached {
			flag, path = name, arg.From(len(name)+1)
		} else if i > 0 {
			flag = r.args[i-1].Text
		}
		switch {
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
	if !word.Known() || word.MayBeFlag() || len(word.Text) > maxMention {
		return 0
	}
	if (action.SecretPath(word.Text) || r.isPrivate(word.Text)) && r.trace.Exists(r.Dir, word) {
		return r.trace.Read(r.site, word).Taint
	}
	return r.trace.Peek(r.Dir, word).Taint
}

const maxMention = 1024

func (r *run) isPrivate(path string) bool {
	return slices.ContainsFunc(r.trace.Scene.Private, func(folder string) bool { return action.Within(folder, path) })
}
