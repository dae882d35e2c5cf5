package census

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/writ/writ/internal/audit/census/codebook"
	"github.com/writ/writ/internal/host/github"
)

// A Pull is as much as the census keeps of a pull request. Without GitHub that is its number.
type Pull struct {
	Number           int
	Author, MergedBy string
	Review           Review

	hearing      hearing
	mergedAt     int64
	intoBranch   bool
	mergeCommit  string
	commits      int
	own          []fingerprint
	marks, inOwn codebook.Found // of the pull request itself, and of its commits
	byBot        bool
	last         int // one more than the place of its last commit on the mainline, or 0
}

// A fingerprint is what a rebase leaves of a commit: when it was written, and how its subject starts.
type fingerprint struct {
	authored int64
	subject  uint64
}

var subjectSeed = maphash.MakeSeed()

func fingerprintOf(authored int64, message string) fingerprint {
	subject, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(message), "\r", ""), "\n\n")
	return fingerprint{authored, maphash.String(subjectSeed, strings.Join(strings.Fields(subject), " "))}
}

// Coverage is how many of the pull requests that GitHub says were merged have been found on the mainline.
type Coverage struct {
	Known  bool `json:"known"`
	Linked int  `json:"linked"`
	Merged int  `json:"merged"`
	// Gap is how many commits the others could have landed as.
	Gap int `json:"gap_commits"`
	// MarkedGap is the part of that from those that bear an agent's mark, and were not approved.
	MarkedGap int `json:"marked_gap_commits"`
	// Strays is how many commits name a pull request that GitHub does not list as merged, as a fork's do.
	Strays int `json:"stray_commits"`
}

func (c *census) link(ctx context.Context) error {
	if c.GitHub == nil {
		c.linkBySubjects()
		return nil
	} else if c.Branch == "" {
		return errors.New("no branch is checked out, so name the one that pull requests are merged into with --branch")
	}
	pulls, accounts := map[int]*Pull{}, map[string]string{}
	unread, err := c.GitHub.Merged(ctx, c.Repository, c.Branch, func(p github.Pull) {
		pulls[p.Number] = c.reduce(p)
		for _, commit := range p.Commits {
			if commit.Login != "" {
				accounts[strings.ToLower(commit.Email)] = strings.ToLower(commit.Login)
			}
		}
	})
	if err != nil {
		return fmt.Errorf("%w\nFor what git alone can tell, add --local", err)
	}
	for _, p := range pulls {
		p.Review = p.hearing.settle(accounts)
	}
	c.linkByGitHub(pulls)
	c.cover(pulls, unread)
	return nil
}

func (c *census) linkBySubjects() {
	for _, commit := range c.mainline {
		if commit.Named != 0 {
			commit.Pull, commit.Link = &Pull{Number: commit.Named, Review: Unknown}, BySubject
		}
	}
}

func (c *census) reduce(p github.Pull) *Pull {
	book := c.Codebook
	pull := &Pull{
		Number: p.Number, Author: login(p.Author), MergedBy: login(p.MergedBy), hearing: hear(book, p), marks: book.InBranch(p.Branch),
		mergedAt: p.MergedAt.Unix(), intoBranch: p.Base == c.Branch, mergeCommit: p.MergeCommit, commits: max(p.CommitCount, 1), byBot: book.IsBot(login(p.Author)),
	}
	if pull.marks.Add(book.InAuthor(pull.Author)); !pull.byBot || len(pull.marks.Agents) > 0 { // a bot that updates dependencies quotes their histories
		pull.marks.Add(book.InMessage(p.Title + "\n\n" + p.Body))
	}
	for _, commit := range p.Commits {
		pull.own = append(pull.own, fingerprintOf(commit.Authored.Unix(), commit.Message))
		pull.inOwn.Add(book.InAuthor(commit.Name + " <" + commit.Email + ">"))
		pull.inOwn.Add(book.InMessage(commit.Message))
	}
	return pull
}

func login(actor *github.Actor) string {
	if actor == nil {
		return ""
	}
	return actor.Login
}

// day is also the longest that a commit is taken to wait in a merge queue.
const day = 24 * 60 * 60

// linkByGitHub believes a subject only of a pull request that was merged by then and is nowhere else, or any commit could borrow another's review.
func (c *census) linkByGitHub(pulls map[int]*Pull) {
	// Stacked pull requests can land as one commit. The one into the branch has all the code.
	byCommit := map[string][]*Pull{}
	for _, p := range pulls {
		byCommit[p.mergeCommit] = append(byCommit[p.mergeCommit], p)
	}
	for i, commit := range c.mainline {
		if landed := byCommit[commit.ID]; landed != nil {
			for _, p := range landed {
				p.last = i + 1
			}
			commit.join(slices.MaxFunc(landed, compareLanded), ByMergeCommit)
		}
	}
	for i, commit := range c.mainline {
		if p := pulls[commit.Named]; commit.Pull == nil && p != nil && p.intoBranch && p.last == 0 && p.mergedAt <= commit.Committed+day {
			p.last = i + 1
			commit.join(p, BySubject)
		}
	}
	for i, commit := range slices.Backward(c.mainline) {
		if commit.Link != ByMergeCommit && commit.Link != BySubject {
			continue
		}
		if rebased := c.rebased(i); len(rebased) > 1 {
			for _, one := range rebased {
				one.join(commit.Pull, ByRebase)
			}
		} else {
			commit.mark(commit.Pull.inOwn, InPullRequest) // which a squash can lose
		}
	}
}

func compareLanded(a, b *Pull) int {
	if a.intoBranch != b.intoBranch {
		return map[bool]int{true: 1, false: -1}[a.intoBranch]
	}
	return cmp.Or(a.commits-b.commits, a.Number-b.Number)
}

func (c *Commit) join(p *Pull, link Link) {
	c.Pull, c.Link, c.ByBot = p, link, c.ByBot || p.byBot
	c.mark(p.marks, InPullRequest)
}

// rebased returns the run of commits that ends at a place, and are all its pull request's own.
func (c *census) rebased(end int) []*Commit {
	own, start := slices.Clone(c.mainline[end].Pull.own), end
	for ; start >= 0; start-- {
		commit := c.mainline[start]
		at := slices.Index(own, fingerprintOf(commit.Authored, commit.Subject))
		if at < 0 || start < end && commit.Pull != nil {
			break
		}
		own = slices.Delete(own, at, at+1)
	}
	return c.mainline[start+1 : end+1]
}

// cover counts a pull request that is not on the mainline if it was merged between the terms' two commits.
func (c *census) cover(pulls map[int]*Pull, unread int) {
	times := landingTimes(c.mainline)
	landedBy := func(end int) (last int64) {
		for i, commit := range c.mainline[:end] {
			if last = max(last, times[i]); commit.Link != BySubject && commit.Pull != nil {
				last = max(last, commit.Pull.mergedAt) // a merge queue makes the commit well before
			}
		}
		return last
	}
	from, until := landedBy(c.first), landedBy(len(c.mainline))
	c.coverage = Coverage{Known: true, Merged: unread}
	for _, p := range pulls {
		switch {
		case !p.intoBranch:
		case p.last > c.first:
			c.coverage.Linked++
			c.coverage.Merged++
		case p.last == 0 && from < p.mergedAt && p.mergedAt <= until:
			c.coverage.Merged++
			c.coverage.Gap += p.commits
			if p.Review != Approved && len(p.marks.Agents)+len(p.inOwn.Agents) > 0 {
				c.coverage.MarkedGap += p.commits
			}
		}
	}
	for _, commit := range c.mainline[c.first:] {
		if commit.Stray = commit.Pull == nil && commit.Named != 0 && pulls[commit.Named] == nil; commit.Stray {
			c.coverage.Strays++
		}
	}
	if unread > 0 {
		c.coverage.Gap = len(c.mainline)
	}
}
