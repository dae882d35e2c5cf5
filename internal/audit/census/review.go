package census

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/audit/census/codebook"
	"github.com/writ/writ/internal/host/github"
)

// A Review is the best that a pull request had when it was merged.
type Review string

// The reviews, from the best. A pull request has the first that fits, so they do not overlap.
const (
	Approved        Review = "approved" // its final commit, by a person who had no hand in it
	Unknown         Review = "unknown"
	ApprovedEarlier Review = "approved_earlier"
	CommentsOnly    Review = "comments_only"
	BotOnly         Review = "bot_only"
	AuthorOnly      Review = "author_only"
	None            Review = "none"
	NoPullRequest   Review = "no_pull_request"
)

// Reviews lists them all, in that order.
var Reviews = []Review{Approved, Unknown, ApprovedEarlier, CommentsOnly, BotOnly, AuthorOnly, None, NoPullRequest}

func reviewOf(book *codebook.Codebook, p github.Pull) Review {
	if p.Incomplete || len(p.Commits) < p.CommitCount {
		return Unknown // what was not read could be a change of mind, or a reviewer's own commit
	}
	authors, had, verdicts := authorsOf(p), map[Review]bool{None: true}, map[string]github.Review{}
	for _, r := range p.Reviews {
		switch {
		case r.Submitted.After(p.MergedAt):
		case r.Author == nil, r.Author.Type == "Mannequin": // deleted, or imported with no account
			had[Unknown] = true
		case isBot(book, r.Author):
			had[BotOnly] = true
		case authors[strings.ToLower(r.Author.Login)]:
			had[AuthorOnly] = true
		default:
			if had[CommentsOnly] = true; r.State != github.Commented {
				verdicts[r.Author.Login] = r
			}
		}
	}
	for _, last := range verdicts {
		switch withdrawn := !last.Dismissed.IsZero() && !last.Dismissed.After(p.MergedAt); {
		case last.State != github.Approved:
		case last.Commit != p.Head || p.Head == "":
			had[ApprovedEarlier] = true // GitHub may dismiss it for just that
		case !withdrawn:
			had[Approved] = true
		}
	}
	return Reviews[slices.IndexFunc(Reviews, func(r Review) bool { return had[r] })]
}

func isBot(book *codebook.Codebook, actor *github.Actor) bool {
	marks := book.InAuthor(actor.Login)
	return actor.Type != "User" && actor.Type != "EnterpriseUserAccount" || marks.Reviewer || len(marks.Agents) > 0
}

// authorsOf returns the logins that had a hand in a pull request. Whoever set an agent to work is often just a co-author.
func authorsOf(p github.Pull) map[string]bool {
	logins := map[string]bool{}
	if p.Author != nil {
		logins[strings.ToLower(p.Author.Login)] = true
	}
	for _, commit := range p.Commits {
		if isUpdate(commit) {
			continue
		}
		logins[strings.ToLower(commit.Login)] = true
		for _, person := range codebook.CoAuthors(commit.Message) {
			_, address := codebook.Split(person)
			if account, ok := strings.CutSuffix(address, "@users.noreply.github.com"); ok {
				logins[account[strings.LastIndex(account, "+")+1:]] = true
			}
		}
	}
	return logins
}

// isUpdate reports whether a commit only brings the branch up to date, as GitHub's button does for a reviewer.
func isUpdate(commit github.Commit) bool { return strings.HasPrefix(commit.Message, "Merge branch '") }
