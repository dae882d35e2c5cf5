package github_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/host/github"
	"github.com/writ/writ/internal/host/github/githubtest"
)

func TestPagesOfPullRequestsCostAPointEach(t *testing.T) {
	for count, requests := range map[int]int{0: 1, 1: 1, 40: 1, 41: 3, 81: 4} {
		r := serve(t, pulls(count))
		r.expect(pulls(count), 0)
		r.expectRequests(requests)
		for _, request := range r.asked {
			if request.Points != 1 {
				t.Errorf("%s costs %d points", request.Name, request.Points)
			}
		}
	}
}

func TestNestedListsArePagedSideBySide(t *testing.T) {
	for _, c := range []struct{ commits, reviews, dismissals, requests int }{
		{0, 0, 0, 1}, {100, 100, 100, 1}, {101, 1, 0, 2}, {1, 101, 0, 2}, {301, 0, 0, 4}, {120, 250, 210, 3},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			want := []github.Pull{pull(1, c.commits, c.reviews), pull(2, 1, 1)}
			for i := range c.dismissals {
				review := &want[0].Reviews[c.reviews-1-i]
				review.State, review.Dismissed = []string{github.Approved, github.ChangesRequested}[i%2], review.Submitted.Add(time.Minute)
			}
			r := serve(t, want)
			r.expect(want, 0)
			r.expectRequests(c.requests)
		})
	}
}

func TestDeletedAccountsAndBotsKeepTheirPlaces(t *testing.T) {
	bot := &github.Actor{Login: "dependabot[bot]", Type: "Bot"}
	want := []github.Pull{pull(1, 1, 1), pull(2, 1, 2)}
	want[0].Author, want[0].MergedBy, want[0].Reviews[0].Author = nil, nil, nil
	want[0].Commits[0].Login, want[0].Reviews[0].Commit, want[0].MergeCommit = "", "", ""
	want[1].Author, want[1].MergedBy, want[1].Reviews[0].Author = bot, bot, bot
	want[1].Reviews[1].Author = &github.Actor{Login: "imported", Type: "Mannequin"}
	serve(t, want).expect(want, 0)
}

// onePull is an answer written out by hand, so that the client and the server cannot agree on a mistake.
func onePull(message, authored string) string {
	return `{"data":{"repository":{"id":"R_1","ref":{"name":"main"},"pullRequests":{"totalCount":1,
	"pageInfo":{"hasNextPage":false,"endCursor":"YQ"},"nodes":[{"number":7,"title":"Bump","body":"",
	"updatedAt":"2025-03-02T00:00:00Z","mergedAt":"2025-03-01T00:00:00Z","baseRefName":"main","headRefName":"bump","headRefOid":"aa",
	"mergeCommit":null,"author":{"__typename":"Bot","login":"renovate"},"mergedBy":null,
	"commits":{"totalCount":1,"pageInfo":{"hasNextPage":false,"endCursor":"MQ"},"nodes":[{"commit":{"oid":"aa",
		"message":"` + message + `","authoredDate":"` + authored + `","author":null}}]},
	"reviews":{"totalCount":1,"pageInfo":{"hasNextPage":false,"endCursor":"Yg"},"nodes":[
		{"id":"PRR_1","state":"DISMISSED","submittedAt":"2025-03-01T00:00:00Z","commit":{"oid":"aa"},"author":null}]},
	"timelineItems":{"totalCount":9,"pageInfo":{"hasNextPage":false,"endCursor":"Yw"},"nodes":[
		{"createdAt":"2025-03-01T01:00:00Z","previousReviewState":"APPROVED","review":{"id":"PRR_1"}}]}}]}}}}`
}

func TestOddCommitsDoNotStopTheReading(t *testing.T) {
	for _, c := range []struct {
		message, date string
		want          github.Commit
	}{
		{"Bump", "2025-03-01T02:00:00+02:00", github.Commit{ID: "aa", Message: "Bump", Authored: epoch}},
		{"caf\xe9 \\ud800", "2025-03-01T00:00:00Z", github.Commit{ID: "aa", Message: "caf\ufffd \ufffd", Authored: epoch}},
		{"", "56789-01-01T00:00:00Z", github.Commit{ID: "aa"}},
		{"", "9999-12-31T23:00:00-05:00", github.Commit{ID: "aa"}},
	} {
		r := serve(t, nil)
		r.always(githubtest.Reply(http.StatusOK, onePull(c.message, c.date)))
		r.expect([]github.Pull{{
			Number: 7, Title: "Bump", Author: &github.Actor{Login: "renovate[bot]", Type: "Bot"}, MergedAt: epoch,
			Base: "main", Branch: "bump", Head: "aa", CommitCount: 1, Commits: []github.Commit{c.want},
			Reviews: []github.Review{{State: github.Approved, Commit: "aa", Submitted: epoch, Dismissed: epoch.Add(time.Hour)}},
		}}, 0)
	}
}

func TestReviewsAreThoseSubmittedInThatOrder(t *testing.T) {
	want, served := pull(1, 1, 3), pull(1, 1, 3)
	slices.Reverse(served.Reviews)
	served.Reviews = append(served.Reviews, github.Review{Author: ada, State: "PENDING"})
	serve(t, []github.Pull{served}).expect([]github.Pull{want}, 0)
}

func TestAShortReadShows(t *testing.T) {
	want := pulls(3)
	want[0].Incomplete = true
	want[1].CommitCount = 300
	served := slices.Clone(want)
	served[2].Reviews = []github.Review{{Author: ada, State: "DISMISSED", Submitted: epoch}}
	want[2].Reviews, want[2].Incomplete = nil, true
	serve(t, served).expect(want, 0)
}

func TestAnErrorInOneFieldSpoilsOnlyItsPullRequestUntilItPasses(t *testing.T) {
	for field, hide := range map[string]func(*github.Pull){
		"author":        func(p *github.Pull) { p.Author = nil },
		"reviews":       func(p *github.Pull) { p.Reviews = nil },
		"commits":       func(p *github.Pull) { p.Commits, p.CommitCount = nil, 0 },
		"timelineItems": func(*github.Pull) {},
	} {
		t.Run(field, func(t *testing.T) {
			r, want := serve(t, pulls(45)), pulls(45)
			hide(&want[1])
			want[1].Incomplete = true
			r.Withhold(2, field)
			r.expect(want, 0)
			r.Withhold(2, "")
			r.expect(pulls(45), 0)
			r.expectRequests(2)
		})
	}
}

func TestAnErrorThatPassesAtOnceLeavesNoMark(t *testing.T) {
	for _, field := range []string{"reviews", githubtest.Whole} {
		r := serve(t, pulls(3))
		r.Withhold(2, field)
		r.at(1, func() { r.Withhold(2, "") })
		r.expect(pulls(3), 0)
	}
}

func TestAnUnreadablePullRequestIsCounted(t *testing.T) {
	r := serve(t, pulls(45))
	r.Withhold(2, githubtest.Whole)
	r.expect(slices.Delete(pulls(45), 1, 2), 1)
	r.Withhold(2, "")
	r.expect(pulls(45), 0)
}

func TestAnErrorInALaterPageOfAListShows(t *testing.T) {
	want := pull(1, 1, 150)
	r := serve(t, []github.Pull{want})
	r.Script(func(request githubtest.Request) githubtest.Fault {
		r.Withhold(1, "")
		if request.Variables["reviews"] != nil {
			r.Withhold(1, githubtest.Whole)
		}
		return nil
	})
	want.Reviews, want.Incomplete = want.Reviews[:100], true
	r.expect([]github.Pull{want}, 0)
}

func TestAPullRequestThatAlwaysTimesOutDoesNotBlockTheRest(t *testing.T) {
	r, want := serve(t, pulls(5)), pulls(5)
	r.Spoil(3, "reviews")
	want[2].Reviews, want[2].Incomplete = nil, true
	r.expect(want, 0)
	r.Spoil(3, githubtest.Whole)
	r.expect(slices.Delete(want, 2, 3), 1)
}

func TestAListThatGoesInCirclesEnds(t *testing.T) {
	for _, query := range []string{"Pulls", "Numbers"} {
		r := serve(t, pulls(1))
		r.Withhold(1, githubtest.Whole)
		r.Script(func(request githubtest.Request) githubtest.Fault {
			if request.Name != query || request.Index > 20 {
				return nil
			}
			return githubtest.Reply(http.StatusOK, fmt.Sprintf(`{"data":{"repository":{"id":"R","ref":{},"pullRequests":
				{"totalCount":9,"pageInfo":{"hasNextPage":true,"endCursor":"%d"},"nodes":[null]}}}}`, request.Index%2))
		})
		r.expectError("does not advance")
	}
}

func TestWrongNamesAreExplained(t *testing.T) {
	r := serve(t, pulls(1))
	for _, c := range []struct{ repository, branch, want string }{
		{"octo/other", "main", "has no repository octo/other"},
		{"octo/rate_limit-timeout", "main", "has no repository"},
		{repository, "trunk", `has no branch "trunk"`},
		{"widgets", "main", "OWNER/NAME"},
		{"https://me:hunter2@example.com/octo/widgets", "main", `"example.com/octo/widgets" is not`},
	} {
		_, err := r.client.Merged(t.Context(), c.repository, c.branch, func(github.Pull) { t.Error("visited one") })
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s at %s gives %v, want %q", c.repository, c.branch, err, c.want)
		}
	}
	r.expectWaits()
}
