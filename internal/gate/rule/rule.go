// Package rule reads a repository's standing rules: Markdown files with prose
// for people, and YAML front matter for what is checked.
package rule

import (
	"regexp"
	"slices"
	"time"

	"github.com/writ/writ/internal/guard/action"
)

// Folder is where a repository keeps its rules.
const Folder = ".writ/rules"

// DefaultTimeout is how long a rule's command may run unless the rule says otherwise.
const DefaultTimeout = 5 * time.Minute

// MaxSeats is the most reviewers that a rule may ask for.
const MaxSeats = 5

// A Rule is one file of the folder.
type Rule struct {
	ID    string // the file's name, without ".md"
	Path  string
	Title string // the first heading, or else the id
	Prose string // all that follows the front matter

	Paths, Except []string // globs; with no Paths, the rule is about every file

	Forbid, Require []Pattern
	CodeOnly        bool // the patterns see no comments, nor what is inside strings
	NewOnly         bool // it judges changes, and a whole tree is not held to it
	Imports         Boundary
	Binds           []Binding
	Command         string // must succeed; the gate runs it
	Timeout         time.Duration
	Judge           bool // a reviewing model is asked
	Seats           int  // how many must agree, if more than one
}

// A Pattern is a regular expression in which ^ and $ match at every line.
type Pattern struct {
	*regexp.Regexp
	Text string // as the rule has it
}

// A Boundary limits imports. Each entry is a module, a folder of the repository, or a glob for either.
type Boundary struct {
	Forbid []string
	Only   []string
}

// IsZero reports whether the boundary lets everything through.
func (b Boundary) IsZero() bool { return len(b.Forbid)+len(b.Only) == 0 }

// A Binding is something that a rule speaks of, and that must therefore exist.
type Binding struct {
	File   string // a file, a folder or a glob
	Symbol string // declared in it, or ""
	Line   int    // in the rule's file
}

// Covers reports whether the rule is about the file at path. A glob that matches a folder covers all that is in it.
func (r Rule) Covers(path string) bool {
	holds := func(glob string) bool { return action.GlobNames(glob, path) }
	return (len(r.Paths) == 0 || slices.ContainsFunc(r.Paths, holds)) && !slices.ContainsFunc(r.Except, holds)
}
