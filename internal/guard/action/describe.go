package action

import (
	"strings"

	"github.com/writ/writ/internal/host/fspath"
)

var verbs = map[Kind]string{
	Read: "read", Write: "write", Delete: "delete", Execute: "run", Network: "connect to", Secret: "read the secret",
}

var unknownTargets = map[Kind]string{
	Read: "a file", Write: "a file", Delete: "a file", Execute: "a program", Network: "a host", Secret: "of a name",
}

// Describe puts the effect in plain words, with paths given from the workspace.
func (e Effect) Describe(workspace string) string {
	target := e.Target
	if e.Zone == Workspace && fspath.Within(workspace, target) {
		target = "." + target[len(workspace):]
	}
	if target == "" {
		target = unknownTargets[e.Kind] + " not known in advance"
	}
	text := verbs[e.Kind] + " " + target
	if e.Kind == Unknown {
		text = "do something that Writ cannot tell"
	}
	var remarks []string
	for _, trait := range e.Traits {
		if trait != Modelled {
			remarks = append(remarks, string(trait))
		}
	}
	if remarks != nil {
		text += " (" + strings.Join(remarks, ", ") + ")"
	}
	if e.Note != "" {
		text += ": " + e.Note
	}
	return text
}
