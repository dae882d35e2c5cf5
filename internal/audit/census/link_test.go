package census

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/writ/writ/internal/audit/census/codebook"
	"github.com/writ/writ/internal/host/github"
	"github.com/writ/writ/internal/host/github/githubtest"
)

func user(login string) *github.Actor { return &github.Actor{Login: login, Type: "User"} }

// pull is one that was approved, and has just landed as the last commit.
func (s *scene) pull(number int, own ...github.Commit) github.Pull {
	p := github.Pull{Number: number, Author: user("author"), Base: "main", Head: "final", MergeCommit: s.git("rev-parse", "HEAD"), MergedAt: s.now, Commits: own, CommitCount: len(own)}
	p.Reviews = []github.Review{{Author: user("reviewer"), State: github.Approved, Commit: "final", Submitted: s.now.Add(-time.Minute)}}
	return p
}

// own describes the last commit as its pull request has it, before a rebase.
func (s *scene) own() github.Commit {
	authored, err := time.Parse(time.RFC3339, s.git("log", "-1", "--format=%aI"))
	s.must(err)
	return github.Commit{ID: "before", Message: s.git("log", "-1", "--format=%B"), Authored: authored}
}

func (s *scene) on(pulls ...github.Pull) func(*Request) {
	server := githubtest.Serve(s.t, "acme/app", []string{"main", "release"}, pulls)
	return func(r *Request) {
		r.Repository, r.GitHub = "acme/app", &github.Client{API: server.URL, Token: githubtest.Token}
	}
}

func TestEachWayOfMerging(t *testing.T) {
	s := newScene(t)
	s.commit(person, "Start")
	s.merge("A merge that names nothing", func() { s.commit(person, "Work") })
	merged := s.pull(1)

	s.commit(person, "A squash that lost the mark (#2)", "a.go", "a\n")
	squashed := s.pull(2, github.Commit{Message: "Draft" + claude}, github.Commit{Message: "Tidy"})

	s.commit(person, "Pushed straight"+claude, "b.go", "b\n")
	s.commit(person, "Rebased first"+claude, "c.go", "c\n")
	first := s.own()
	s.commit(person, "Rebased second", "d.go", "d\n")
	rebased := s.pull(3, first, s.own())

	s.commit(person, "Borrows a review (#2)"+claude, "e.go", "e\n")
	s.commit(person, "Names an issue (#77)")
	s.commit(person, "Rewritten after its merge (#4)")
	rewritten := s.pull(4)
	rewritten.MergeCommit, rewritten.Branch, rewritten.Reviews = "gone", "devin/task", nil
	s.commit(person, "Picked from another branch (#5)")
	elsewhere, later := s.pull(5), s.pull(6)
	elsewhere.MergeCommit, elsewhere.Base = "other", "release"
	later.MergeCommit, later.MergedAt = "later", s.now.Add(time.Hour)

	c := s.take(s.on(merged, squashed, rebased, rewritten, elsewhere, later))
	expect(t, c.Rows, func(c *Commit) []any { return []any{c.Landing(), c.Link, c.Review(), c.Authorship(), c.MarkIn} },
		"direct no_pull_request unmarked",
		"merge merge_commit approved unmarked",
		"squash merge_commit approved agent pull_request",
		"direct no_pull_request agent message",
		"rebase rebase approved agent message",
		"rebase rebase approved unmarked",
		"direct no_pull_request agent message",
		"direct no_pull_request unmarked",
		"squash subject none agent pull_request",
		"direct no_pull_request unmarked")
	if c.Coverage != (Coverage{Known: true, Linked: 4, Merged: 4, Strays: 1}) || c.Result != Measured || c.Unreviewed.Commits != (Bounds{2, 2, 4}) || c.PullRequests != 4 {
		t.Errorf("%+v", c.Summary)
	}
}

func TestAGapIsBoundedAndNotImputed(t *testing.T) {
	s := newScene(t)
	var pulls []github.Pull
	for i := range 4 {
		s.commit(person, "Linked"+claude, "a.go", fmt.Sprintln(i))
		pulls = append(pulls, s.pull(i+1))
	}
	lost := s.pull(5, github.Commit{}, github.Commit{})
	lost.MergeCommit = "gone"
	for _, lines := range []int{1, 10, 100} {
		s.commit(person, "Unlinked"+claude, fmt.Sprint(lines, ".go"), numbered("a", lines))
	}
	withGitHub := s.on(append(pulls, lost)...)
	c := s.take(withGitHub)
	if c.Result != Measured || c.Coverage != (Coverage{Known: true, Linked: 4, Merged: 5, Gap: 2}) || c.Unreviewed.Commits != (Bounds{1, 3, 7}) || c.Unreviewed.Lines != (Bounds{1, 111, 118}) {
		t.Errorf("at the threshold: %+v", c.Summary)
	}
	if !c.Unreviewed.Exceeds(42) || c.Unreviewed.Exceeds(43) {
		t.Error("a limit is not held to the worst case")
	}
	if c := s.take(withGitHub, func(r *Request) { r.LeastCoverage = 81 }); c.Result != MethodRejected {
		t.Errorf("below the threshold: %+v", c.Summary)
	}
	if c := s.take(withGitHub, func(r *Request) { r.Commit, r.Since = "HEAD~4", "HEAD~6" }); c.Coverage != (Coverage{Known: true, Linked: 2, Merged: 2}) {
		t.Errorf("in an earlier span: %+v", c.Coverage)
	}
	if c := s.take(); c.Unreviewed.Commits != (Bounds{0, 7, 7}) {
		t.Errorf("without GitHub: %+v", c.Unreviewed)
	}
}

func TestAMarkedPullRequestThatIsNotFoundIsInTheWorstCase(t *testing.T) {
	s := newScene(t)
	s.commit(person, "Approved"+claude, "a.go", "a\n")
	found, approved, unreviewed := s.pull(1), s.pull(2), s.pull(3)
	approved.MergeCommit, approved.Branch = "gone", "codex/one"
	unreviewed.MergeCommit, unreviewed.Branch, unreviewed.Reviews = "gone", "codex/two", nil
	s.commit(person, "Small", "b.go", "b\n")
	s.commit(person, "Large", "c.go", numbered("c", 10))
	if u := s.take(s.on(found, approved, unreviewed)).Unreviewed; u.Commits != (Bounds{0, 1, 2}) || u.Lines != (Bounds{0, 10, 11}) || u.Supposed != 1 {
		t.Errorf("%+v", u)
	}
}

func TestAForksCommitsAreNotKnownToBeUnreviewed(t *testing.T) {
	s := newScene(t)
	s.commit(person, "Merged at the source (#7)"+claude, "a.go", "a\n")
	s.commit(person, "Pushed here"+claude, "b.go", "b\n")
	s.now = s.now.AddDate(0, 2, 0)
	s.commit(person, "Later")
	if c := s.take(following, s.on()); c.Unreviewed.Commits != (Bounds{1, 2, 2}) || c.Coverage.Strays != 1 || c.FollowUp.Unreviewed.Of != 1 {
		t.Errorf("%+v", c.Summary)
	}
}

func TestNoCommitBorrowsTheReviewOfALaterPullRequest(t *testing.T) {
	s := newScene(t)
	pushed := s.commit(person, "Prepare for (#1)"+claude, "a.go", "a\n")
	s.now = s.now.AddDate(0, 0, 2)
	s.commit(person, "The real one (#1)")
	if c := s.take(s.on(s.pull(1)), func(r *Request) { r.Commit = pushed }); c.Unreviewed.Commits != (Bounds{1, 1, 1}) || c.Coverage.Merged != 0 {
		t.Errorf("%+v", c.Summary)
	}
}

func TestACoAuthorIsKnownByAnAddressFromAnyPullRequest(t *testing.T) {
	s := newScene(t)
	s.commit(person, "An agent's")
	asked := s.pull(1, github.Commit{Message: "Work\n\nCo-authored-by: Some Name <Some@example.com>"})
	s.commit(person, "The reviewer's own")
	own := s.pull(2, github.Commit{Email: "some@Example.com", Login: "Reviewer"})
	if got := s.take(s.on(asked, own)).Rows[0].Review(); got != AuthorOnly {
		t.Errorf("whoever set the agent to work approved it, and it is %s", got)
	}
}

var mergedAt = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func reviewed(reviews ...github.Review) github.Pull {
	return github.Pull{Author: user("Author"), Head: "final", MergedAt: mergedAt, Reviews: reviews, Commits: []github.Commit{
		{Login: "pusher", Message: "Work\n\nCo-authored-by: Asker <7+asker@users.noreply.github.com>"},
		{Login: "updater", Message: "Merge branch 'main' into work"},
		{Login: "updater", Message: "Merge remote-tracking branch 'origin/main' into work"},
		{Message: "More\n\nCo-authored-by: Named <private@example.com>"},
	}}
}

func TestClassesOfReview(t *testing.T) {
	book, _ := codebook.Load("")
	book.Bots = append(book.Bots, "robot")
	before, after := mergedAt.Add(-time.Hour), mergedAt.Add(time.Hour)
	by := func(who *github.Actor, state string) github.Review {
		return github.Review{Author: who, State: state, Commit: "final", Submitted: before}
	}
	with := func(change func(*github.Review)) github.Review {
		r := by(user("other"), github.Approved)
		change(&r)
		return r
	}
	other, bot := user("other"), &github.Actor{Login: "lint[bot]", Type: "Bot"}
	for name, c := range map[string]struct {
		want    Review
		reviews []github.Review
	}{
		"no review":                        {None, nil},
		"an approval":                      {Approved, []github.Review{by(other, github.Approved)}},
		"and then a comment":               {Approved, []github.Review{by(other, github.Approved), by(other, github.Commented)}},
		"and then a change of mind":        {CommentsOnly, []github.Review{by(other, github.Approved), by(other, github.ChangesRequested)}},
		"of earlier code":                  {ApprovedEarlier, []github.Review{with(func(r *github.Review) { r.Commit = "draft" })}},
		"after the merge":                  {None, []github.Review{with(func(r *github.Review) { r.Submitted = after })}},
		"dismissed before the merge":       {CommentsOnly, []github.Review{with(func(r *github.Review) { r.Dismissed = before })}},
		"dismissed after it":               {Approved, []github.Review{with(func(r *github.Review) { r.Dismissed = after })}},
		"by a bot":                         {BotOnly, []github.Review{by(bot, github.Approved), by(user("author"), github.Commented)}},
		"by one who pushed to it":          {AuthorOnly, []github.Review{by(user("Pusher"), github.Approved)}},
		"by one who set the agent to work": {AuthorOnly, []github.Review{by(user("asker"), github.Approved)}},
		"by a co-author named by login":    {AuthorOnly, []github.Review{by(user("named"), github.Approved)}},
		"by a listed machine account":      {BotOnly, []github.Review{by(user("Robot"), github.Approved)}},
		"by one who only updated it":       {Approved, []github.Review{by(user("updater"), github.Approved)}},
		"by a deleted account":             {Unknown, []github.Review{by(nil, github.Approved), by(other, github.Commented)}},
		"beside a deleted account":         {Approved, []github.Review{by(nil, github.Approved), by(other, github.Approved)}},
	} {
		if got := hear(book, reviewed(c.reviews...)).settle(nil); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}

	partly := reviewed(by(other, github.Approved))
	if partly.CommitCount = len(partly.Commits) + 1; hear(book, partly).settle(nil) != Unknown {
		t.Error("a reviewer is independent, though not all the commits were read")
	}

	random := rand.New(rand.NewPCG(1, 2))
	dependent := []*github.Actor{nil, bot, user("author"), user("pusher"), user("asker"), {Login: "imported", Type: "Mannequin"}}
	for range 500 {
		var reviews []github.Review
		for range random.IntN(6) {
			reviews = append(reviews, by(dependent[random.IntN(len(dependent))], []string{github.Approved, github.Commented, github.ChangesRequested}[random.IntN(3)]))
		}
		if got := hear(book, reviewed(reviews...)).settle(nil); got == Approved || got == ApprovedEarlier || got == CommentsOnly {
			t.Fatalf("with no independent person, %+v is %s", reviews, got)
		}
	}
}
