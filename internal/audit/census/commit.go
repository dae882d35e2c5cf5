package census

import (
	"github.com/writ/writ/internal/audit/census/codebook"
)

// A Commit is one of the mainline, and all that the census has found of it.
type Commit struct {
	Local

	Pull       *Pull // nil with no pull request
	Link       Link
	Stray      bool // it has none, but names one that GitHub does not list as merged
	Completion Completion
	Fate       Fate
}

// Local is what git alone says of a commit. It never changes, so it is cached.
type Local struct {
	ID, Tree            string
	Merge               bool
	Author, Committer   string
	Authored, Committed int64
	Subject             string
	Named               int // the pull request that the subject names

	Marks   codebook.Found
	MarkIn  Place // the most visible that has an agent's
	ByBot   bool
	Fixes   bool
	Undoes  bool     // by its title
	Reverts []string // the commits that it says it takes back

	Change
}

// A Change is how a commit differs from its first parent.
type Change struct {
	Measured                 bool // a sample leaves the rest out
	Kind                     codebook.Kind
	Files, Renames, Binaries int
	Added, Deleted           int
	TestFiles, TestLines     int
}

// Lines counts those added and deleted.
func (c Change) Lines() int { return c.Added + c.Deleted }

// A Class is what a commit changes.
type Class string

// HasCode is the class that the census asks about.
const HasCode Class = "has_code"

// Classes lists them all.
var Classes = []Class{HasCode, "docs_only", "other", "empty"}

// Class returns that of the change.
func (c Change) Class() Class {
	return [...]Class{0: "empty", codebook.Docs: "docs_only", codebook.Other: "other", codebook.Code: HasCode}[c.Kind]
}

// An Authorship is who wrote a commit, as far as marks tell.
type Authorship string

// The authorships. Unmarked is not human.
const (
	Agent    Authorship = "agent"
	Bot      Authorship = "bot"
	Unmarked Authorship = "unmarked"
)

// Authorships lists them all.
var Authorships = []Authorship{Agent, Bot, Unmarked}

// Authorship returns the commit's.
func (c *Commit) Authorship() Authorship {
	switch {
	case len(c.Marks.Agents) > 0:
		return Agent
	case c.ByBot:
		return Bot
	}
	return Unmarked
}

// A Place is where an agent's mark survived a merge.
type Place string

// The places, from the most visible. Only GitHub shows the last.
const (
	InAuthor        Place = "author"
	InMessage       Place = "message"
	InMergedCommits Place = "merged_commits"
	InPullRequest   Place = "pull_request"
)

// Places lists them all.
var Places = []Place{InAuthor, InMessage, InMergedCommits, InPullRequest}

// mark must be called for the more visible places first.
func (l *Local) mark(found codebook.Found, place Place) {
	if l.Marks.Add(found); l.MarkIn == "" && len(found.Agents) > 0 {
		l.MarkIn = place
	}
}

// A Link is how a commit's pull request is known.
type Link string

// The links.
const (
	BySubject     Link = "subject"
	ByMergeCommit Link = "merge_commit" // GitHub says that this is what it merged
	ByRebase      Link = "rebase"       // it is one of the pull request's own commits
)

// A Landing is how a commit came onto the mainline.
type Landing string

// Landings lists them all.
var Landings = []Landing{"merge", "squash", "rebase", "direct"}

// Landing returns the commit's. One commit that was rebased cannot be told from a squash.
func (c *Commit) Landing() Landing {
	switch {
	case c.Merge:
		return "merge"
	case c.Link == ByRebase:
		return "rebase"
	case c.Pull != nil:
		return "squash"
	}
	return "direct"
}

// Review returns that of the commit's pull request.
func (c *Commit) Review() Review {
	if c.Pull == nil {
		return NoPullRequest
	}
	return c.Pull.Review
}
