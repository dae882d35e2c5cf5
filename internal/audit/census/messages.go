package census

import (
	"context"
	"regexp"
	"strings"

	"github.com/writ/writ/internal/audit/census/codebook"
	"github.com/writ/writ/internal/host/git"
)

// A branchCommit is as much as is kept of one that is off the mainline, until the merge that brought it is known.
type branchCommit struct {
	parents, reverts []string
	marks            codebook.Found
	byBot            bool
}

// readMessages describes the commits from a place on, with those that they merged. It is given the places of those in the cache.
func (c *census) readMessages(ctx context.Context, from int, cached map[string]int) error {
	if from == len(c.mainline) {
		return nil
	}
	mainline, branches, merged := map[string]*Commit{}, map[string]branchCommit{}, map[*Commit][]string{}
	for _, commit := range c.mainline[from:] {
		mainline[commit.ID] = commit
	}
	err := c.history.Log(ctx, c.Commit, c.parent(from), func(l git.Logged) {
		if place, ok := cached[l.ID]; ok && place < from {
			return // git lists some that it was told to leave out, where dates run backwards
		}
		if commit := mainline[l.ID]; commit == nil {
			marks := c.Codebook.InMessage(l.Message)
			marks.Add(c.Codebook.InAuthor(l.Author))
			branches[l.ID] = branchCommit{l.Parents, revertsNamed(l.Message), marks, c.Codebook.IsBot(l.Author)}
		} else if commit.describe(c.Codebook, l); commit.Merge {
			merged[commit] = l.Parents[1:]
		}
	})
	for _, commit := range c.mainline[from:] {
		commit.claim(merged[commit], branches)
	}
	return err
}

// claim takes the commits that a merge reaches, and no older merge has taken.
func (l *Local) claim(next []string, unclaimed map[string]branchCommit) {
	byBot := map[bool]bool{}
	for i := 0; i < len(next); i++ {
		b, ok := unclaimed[next[i]]
		if delete(unclaimed, next[i]); ok && len(b.parents) < 2 {
			byBot[b.byBot] = true
		}
		next, l.Reverts = append(next, b.parents...), append(l.Reverts, b.reverts...)
		l.mark(b.marks, InMergedCommits)
	}
	l.ByBot = l.ByBot || byBot[true] && !byBot[false]
}

var revertNamed = regexp.MustCompile(`This reverts commit ([0-9a-f]{40,64})`)

func revertsNamed(message string) (ids []string) {
	for _, found := range revertNamed.FindAllStringSubmatch(message, -1) {
		ids = append(ids, strings.Clone(found[1]))
	}
	return ids
}

func (l *Local) describe(book *codebook.Codebook, logged git.Logged) {
	l.Tree, l.Merge, l.Subject = logged.Tree, len(logged.Parents) > 1, logged.Subject
	l.Author, l.Committer, l.Authored, l.Committed = logged.Author, logged.Committer, logged.Authored, logged.Committed
	l.Reverts = revertsNamed(logged.Message)
	number, branch := book.Link(l.Subject)
	title := l.Subject
	if l.Named = number; l.Merge {
		// A merge's author only merged, and GitHub puts the title under the subject.
		_, body, _ := strings.Cut(logged.Message, "\n\n")
		title, _, _ = strings.Cut(body, "\n")
	} else {
		l.mark(book.InAuthor(l.Author), InAuthor)
		l.ByBot = book.IsBot(l.Author)
	}
	l.mark(book.InMessage(logged.Message), InMessage)
	l.mark(book.InBranch(branch), InMessage)
	l.Fixes, l.Undoes = book.IsFix(title) || book.IsFix(l.Subject), book.IsRevert(title) || book.IsRevert(l.Subject)
}
