package github

import (
	"context"
	"slices"
	"strings"
	"time"
)

// pull reads one pull request, from the given cursors on. It gives nil for one that GitHub withholds.
func (a *api) pull(ctx context.Context, number int, cursors variables) (*pullNode, error) {
	cursors["number"] = number
	repository, err := a.ask(ctx, pullQuery, cursors)
	return repository.Pull, err
}

// finish reads the rest of a pull request's three lists, side by side.
func (a *api) finish(ctx context.Context, p *pullNode) error {
	for p.Commits.open() || p.Reviews.open() || p.Dismissals.open() {
		next, err := a.pull(ctx, p.Number, variables{
			"commits": cursor(p.Commits.Info.End), "reviews": cursor(p.Reviews.Info.End), "dismissals": cursor(p.Dismissals.Info.End),
		})
		if err != nil {
			return err
		}
		if next == nil {
			p.failed = true
			return nil
		}
		p.Commits.extend(next.Commits)
		p.Reviews.extend(next.Reviews)
		p.Dismissals.extend(next.Dismissals)
		p.failed = p.failed || next.failed
	}
	return nil
}

// open reports whether a list goes on.
func (p *page[Node]) open() bool {
	return p.Info.More && p.Info.End != "" && len(p.Nodes) < p.total()
}

func (p *page[Node]) total() int {
	if p.Total == nil {
		return 0
	}
	return *p.Total
}

// extend adds the next page. One that does not advance ends the list, short.
func (p *page[Node]) extend(next page[Node]) {
	if !p.open() || len(next.Nodes) == 0 || next.Info.End == p.Info.End {
		p.Info.More = false
		return
	}
	p.Nodes, p.Info = append(p.Nodes, next.Nodes...), next.Info
}

// entry puts a finished pull request in the package's own terms.
func (p *pullNode) entry() entry {
	reviews, whole := p.reviews()
	pull := &Pull{
		Number: p.Number, Title: p.Title, Body: p.Body, Author: p.Author.actor(), MergedBy: p.MergedBy.actor(),
		MergedAt: p.Merged.UTC(), Base: p.Base, Branch: p.Branch, Head: p.Head, MergeCommit: p.MergeCommit.ID,
		CommitCount: p.Commits.total(), Reviews: reviews,
		// An author that an error hid would pass for a deleted one, or for one who had no hand in the commits.
		Incomplete: !whole || p.failed,
	}
	for _, node := range p.Commits.Nodes {
		if node != nil {
			c := node.Commit
			pull.Commits = append(pull.Commits, Commit{
				ID: c.ID, Message: c.Message, Name: c.Author.Name, Email: c.Author.Email, Login: c.Author.User.Login, Authored: authored(c.Authored),
			})
		}
	}
	return entry{Pull: pull, Updated: p.Updated}
}

// authored gives the zero time for a date that cannot be read, or written again.
func authored(date string) time.Time {
	t, _ := time.Parse(time.RFC3339, date)
	if t = t.UTC(); t.Year() < 0 || t.Year() > 9999 {
		return time.Time{}
	}
	return t
}

// reviews gives those that were submitted, and whether they are all there.
func (p *pullNode) reviews() (reviews []Review, whole bool) {
	// A missing event shows in the review that it dismissed. That is surer than the timeline's
	// totalCount, which is not documented to heed the filter.
	dismissals := map[string]dismissalNode{}
	for _, event := range p.Dismissals.Nodes {
		if event != nil {
			dismissals[event.Review.ID] = *event
		}
	}
	whole = p.Reviews.Total != nil && len(p.Reviews.Nodes) >= p.Reviews.total()
	for _, node := range p.Reviews.Nodes {
		if node == nil {
			whole = false
			continue
		}
		state, dismissed := node.State, time.Time{}
		if state == "DISMISSED" {
			state, dismissed = dismissals[node.ID].Previous, dismissals[node.ID].Created
		}
		switch {
		case state == "PENDING":
		case node.Submitted.IsZero() || !slices.Contains([]string{Approved, ChangesRequested, Commented}, state):
			whole = false
		default:
			reviews = append(reviews, Review{
				Author: node.Author.actor(), State: state, Commit: node.Commit.ID, Submitted: node.Submitted.UTC(), Dismissed: dismissed.UTC(),
			})
		}
	}
	// A review may be begun long before it is submitted, and GitHub promises no order.
	slices.SortStableFunc(reviews, func(a, b Review) int { return a.Submitted.Compare(b.Submitted) })
	return reviews, whole
}

func (a *actorNode) actor() *Actor {
	switch {
	case a == nil:
		return nil
	case a.Type == "Bot":
		return &Actor{Login: strings.TrimSuffix(a.Login, "[bot]") + "[bot]", Type: a.Type}
	}
	return &Actor{Login: a.Login, Type: a.Type}
}
