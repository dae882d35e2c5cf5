// Package census measures how much agent-written code landed on a mainline without independent human review.
// It imputes nothing: what it cannot know, it bounds.
package census

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/writ/writ/internal/audit/census/codebook"
	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/host/git"
	"github.com/writ/writ/internal/host/github"
	"github.com/writ/writ/verify/format"
)

// A Request is a census to take.
type Request struct {
	Git git.Repository
	Terms
	Codebook *codebook.Codebook

	Registered *Registered    // nil for an exploratory one
	GitHub     *github.Client // nil for git alone
	Anchor     *format.Anchor // for notes of completions, which are otherwise unverified
	Follow     bool

	Cache    string // a folder
	Progress func(text string)
}

// A Census is the dataset, and what it adds up to.
type Census struct {
	Summary
	Rows     []*Commit // oldest first
	Codebook *codebook.Codebook
}

// A census is one being taken.
type census struct {
	Request
	history  *git.History
	mainline []*Commit // all of it, oldest first
	first    int       // the place at which the terms begin
	picked   []int     // the places of the commits that are counted, in order
	coverage Coverage
}

// Take reads the repository, and GitHub if it may.
func Take(ctx context.Context, r Request) (_ *Census, err error) {
	c := &census{Request: r}
	if c.history, err = r.Git.OpenHistory(ctx); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(cmp.Or(ctx.Err(), err), c.history.Close()) }()
	for _, stage := range []func(context.Context) error{c.readMainline, c.link, c.mapPeople, c.checkCompletions, c.follow} {
		if err := stage(ctx); err != nil {
			return nil, err
		}
	}
	return &Census{c.summarize(), c.rows(), r.Codebook}, nil
}

func (c *census) rows() []*Commit {
	rows := make([]*Commit, len(c.picked))
	for n, i := range c.picked {
		rows[n] = c.mainline[i]
	}
	return rows
}

// pick draws a sample by each commit's digest under the seed, so a larger one holds a smaller, and new commits change few of it.
func (c *census) pick() error {
	if c.Since != "" {
		if c.first = 1 + slices.IndexFunc(c.mainline, func(commit *Commit) bool { return commit.ID == c.Since }); c.first == 0 {
			return fmt.Errorf("--since names %.12s, which is not on the first-parent history of %.12s", c.Since, c.Commit)
		}
	}
	for i := c.first; i < len(c.mainline); i++ {
		c.picked = append(c.picked, i)
	}
	if c.Sample == 0 || c.Sample >= len(c.picked) {
		return nil
	}
	lots := make([]string, len(c.mainline))
	for _, i := range c.picked {
		lots[i] = canon.Digest("writ/census-sample", fmt.Appendf(nil, "%d %s", c.Seed, c.mainline[i].ID))
	}
	slices.SortFunc(c.picked, func(a, b int) int { return cmp.Compare(lots[a], lots[b]) })
	c.picked = c.picked[:c.Sample]
	slices.Sort(c.picked)
	return nil
}

// mapPeople comes after the marks are read, so that no .mailmap can hide one.
func (c *census) mapPeople(ctx context.Context) error {
	rows, people := c.rows(), map[string]bool{}
	for _, commit := range rows {
		people[commit.Author], people[commit.Committer] = true, true
	}
	if len(rows) == 0 {
		return nil
	}
	mapped, err := c.history.Mailmap(ctx, c.Commit, slices.Collect(maps.Keys(people)))
	for _, commit := range rows {
		commit.Author, commit.Committer = mapped[commit.Author], mapped[commit.Committer]
	}
	return err
}
