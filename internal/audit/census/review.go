package census

import (
	"regexp"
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

// A hearing is what a pull request's review depends on. It is settled last, once it is known whose each co-author's address is.
type hearing struct {
	others    []Review // from those who are plainly no independent person
	people    []reviewer
	coAuthors []string // their addresses
}

type reviewer struct {
	login string
	gave  Review
}

func hear(book *codebook.Codebook, p github.Pull) (h hearing) {
	if p.Incomplete || len(p.Commits) < p.CommitCount {
		return hearing{others: []Review{Unknown}} // what was not read could be a change of mind, or a reviewer's own commit
	}
	authors, coAuthors := authorsOf(p)
	gave := map[string]Review{}
	for _, r := range p.Reviews {
		switch who := strings.ToLower(login(r.Author)); {
		case r.Submitted.After(p.MergedAt):
		case r.Author == nil, r.Author.Type == "Mannequin": // deleted, or imported with no account
			h.others = append(h.others, Unknown)
		case isBot(book, r.Author):
			h.others = append(h.others, BotOnly)
		case authors[who]:
			h.others = append(h.others, AuthorOnly)
		case r.State != github.Commented || gave[who] == "": // a comment takes back no verdict
			gave[who] = worth(r, p)
		}
	}
	for who, review := range gave {
		h.people, h.coAuthors = append(h.people, reviewer{who, review}), coAuthors
	}
	return h
}

// worth is that of an independent person's review.
func worth(r github.Review, p github.Pull) Review {
	switch {
	case r.State != github.Approved:
		return CommentsOnly
	case r.Commit != p.Head || p.Head == "":
		return ApprovedEarlier // GitHub may dismiss it for just that
	case !r.Dismissed.IsZero() && !r.Dismissed.After(p.MergedAt):
		return CommentsOnly
	}
	return Approved
}

// settle takes the login for each address that GitHub knows one for.
func (h hearing) settle(accounts map[string]string) Review {
	had := append([]Review{None}, h.others...)
	for _, person := range h.people {
		if slices.ContainsFunc(h.coAuthors, func(address string) bool { return accounts[address] == person.login }) {
			person.gave = AuthorOnly
		}
		had = append(had, person.gave)
	}
	return Reviews[slices.IndexFunc(Reviews, func(r Review) bool { return slices.Contains(had, r) })]
}

func isBot(book *codebook.Codebook, actor *github.Actor) bool {
	marks := book.InAuthor(actor.Login)
	return actor.Type != "User" && actor.Type != "EnterpriseUserAccount" || book.IsBot(actor.Login) || marks.Reviewer || len(marks.Agents) > 0
}

// authorsOf returns who had a hand in a pull request. Whoever set an agent to work is often just a co-author, named by login or by address.
func authorsOf(p github.Pull) (logins map[string]bool, addresses []string) {
	logins = map[string]bool{strings.ToLower(login(p.Author)): true}
	for _, commit := range p.Commits {
		if update.MatchString(commit.Message) {
			continue
		}
		logins[strings.ToLower(commit.Login)] = true
		for _, person := range codebook.CoAuthors(commit.Message) {
			name, address := codebook.Split(person)
			logins[name] = true
			if account, ok := strings.CutSuffix(address, "@users.noreply.github.com"); ok {
				logins[account[strings.LastIndex(account, "+")+1:]] = true
			} else if !slices.Contains(addresses, address) {
				addresses = append(addresses, address)
			}
		}
	}
	return logins, addresses
}

// An update only brings the branch up to date, as GitHub's button does for a reviewer.
var update = regexp.MustCompile(`^Merge (remote-tracking )?branch '`)
