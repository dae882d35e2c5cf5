// Package action is the guard's vocabulary: a proposed tool call, the effects
// that it would have, and the places that those effects touch.
package action

import (
	"strings"
	"unicode"
)

// An Action is one proposed tool call, in terms that no longer depend on which
// agent proposed it.
type Action struct {
	Agent string
	Tool  string // the agent's own name for the tool
	Dir   string // the absolute folder in which the call would run

	// Input is the call's JSON arguments, less those that cannot affect what
	// runs, such as a description or a time-out. The action hash covers it.
	Input []byte

	// Through is what else decides what the tool does, such as which server serves it. The action hash covers that too.
	Through string

	Op Op
}

// An Op is what a tool call asks for. A nil Op is a tool that Writ does not know.
// Paths are as the agent gave them, and may be relative to the action's Dir.
type Op interface{ op() }

// Shell runs a POSIX shell command line.
type Shell struct{ Command string }

// ReadFile reads one file.
type ReadFile struct{ Path string }

// ListFiles lists the names under Path that match Glob.
type ListFiles struct{ Path, Glob string }

// SearchFiles searches file contents as `rg --hidden [--glob Glob] Path` does.
type SearchFiles struct{ Path, Glob string }

// ChangeFiles creates, edits, moves or deletes files.
type ChangeFiles struct{ Changes []Change }

// Fetch retrieves one URL or more.
type Fetch struct{ URLs []string }

// SearchWeb sends a query to the agent's search provider.
type SearchWeb struct{ Query string }

// CallMCP calls a tool of an MCP server.
type CallMCP struct {
	Server, Tool string
	OnlyReads    bool // by the hint of a server that the operator trusts
}

// BareWords is a tool's name less the punctuation, which each agent changes in its own way.
func BareWords(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
}

// Inert has no effect outside the conversation, like a to-do list.
type Inert struct{}

func (Shell) op()       {}
func (ReadFile) op()    {}
func (ListFiles) op()   {}
func (SearchFiles) op() {}
func (ChangeFiles) op() {}
func (Fetch) op()       {}
func (SearchWeb) op()   {}
func (CallMCP) op()     {}
func (Inert) op()       {}

// A Change is what would happen to one file.
type Change struct {
	Path   string
	Delete bool
	MoveTo string

	// Rewrite gives the new content from the old, so that a person can be shown
	// a diff. It reports false if the edit does not apply. It is nil when the
	// agent supplied a Patch, or when the new content cannot be worked out.
	Rewrite func(old string) (string, bool)

	// Patch is this file's part of a patch, as the agent wrote it.
	Patch string
}
