// Package github reads a repository's merged pull requests, through GitHub's GraphQL API.
package github

import "time"

// A Pull is a merged pull request. Ids of commits are git's own.
type Pull struct {
	Number      int       `json:"number"`
	Title       string    `json:"title"`
	Body        string    `json:"body"`
	Author      *Actor    `json:"author"` // nil for a deleted account, as every actor is
	MergedBy    *Actor    `json:"merged_by"`
	MergedAt    time.Time `json:"merged_at"`
	Base        string    `json:"base"`   // the branch that it was merged into
	Branch      string    `json:"branch"` // its own
	Head        string    `json:"head"`   // its final commit
	MergeCommit string    `json:"merge_commit"`
	CommitCount int       `json:"commit_count"` // by GitHub's count, even if fewer could be read
	Commits     []Commit  `json:"commits"`      // oldest first
	Reviews     []Review  `json:"reviews"`      // those that were submitted, oldest first
	Incomplete  bool      `json:"incomplete"`   // a review is missing, or an error hid some part of it
}

// An Actor is an account.
type Actor struct {
	Login string `json:"login"` // a bot's ends in "[bot]", as on GitHub's pages
	Type  string `json:"type"`  // User, Bot, Mannequin, Organization or EnterpriseUserAccount
}

// A Commit is one of a pull request's own.
type Commit struct {
	ID       string    `json:"id"`
	Message  string    `json:"message"`
	Name     string    `json:"name"` // of its author, as the next three are
	Email    string    `json:"email"`
	Login    string    `json:"login"` // or "", if GitHub knows no account for the address
	Authored time.Time `json:"authored"`
}

// The states of a review.
const (
	Approved         = "APPROVED"
	ChangesRequested = "CHANGES_REQUESTED"
	Commented        = "COMMENTED"
)

// A Review is as it was submitted, whatever became of it.
type Review struct {
	Author    *Actor    `json:"author"`
	State     string    `json:"state"`
	Commit    string    `json:"commit"` // or "", if GitHub no longer has it
	Submitted time.Time `json:"submitted"`
	Dismissed time.Time `json:"dismissed,omitzero"`
}
