package github_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/host/github"
	"github.com/writ/writ/internal/host/github/githubtest"
)

const repository = "octo/widgets"

var (
	epoch = time.Date(2025, 3, 1, 0, 0, 0, 0, time.UTC)
	ada   = &github.Actor{Login: "ada", Type: "User"}
	grace = &github.Actor{Login: "grace", Type: "User"}
)

// A rig is a client with a cache, and the server that it reads.
type rig struct {
	*githubtest.Server
	t      *testing.T
	client github.Client
	waits  []time.Duration // of the last run
	said   []string
	asked  []githubtest.Request // by the last run
}

func serve(t *testing.T, pulls []github.Pull) *rig {
	r := &rig{t: t, Server: githubtest.Serve(t, repository, []string{"main"}, pulls)}
	r.client = github.Client{
		API: r.URL, Token: githubtest.Token, Cache: t.TempDir(),
		Progress: func(text string) { r.said = append(r.said, text) },
		Sleep: func(ctx context.Context, d time.Duration) error {
			r.waits = append(r.waits, d)
			return r.Sleep(ctx, d)
		},
	}
	return r
}

func (r *rig) read(ctx context.Context) (pulls []github.Pull, unread int, err error) {
	before := r.Requests()
	r.waits = nil
	unread, err = r.client.Merged(ctx, repository, "main", func(p github.Pull) { pulls = append(pulls, p) })
	r.asked = r.Log()[before:]
	return pulls, unread, err
}

func (r *rig) expect(want []github.Pull, wantUnread int) {
	r.t.Helper()
	got, unread, err := r.read(r.t.Context())
	if err != nil || len(got) != len(want) || unread != wantUnread {
		r.t.Fatalf("read %d with %d unread (%v), want %d with %d", len(got), unread, err, len(want), wantUnread)
	}
	for i := range want {
		if !reflect.DeepEqual(got[i], want[i]) {
			r.t.Fatalf("read\n%.2000s\nwant\n%.2000s", fmt.Sprintf("%+v", got[i]), fmt.Sprintf("%+v", want[i]))
		}
	}
}

func (r *rig) expectError(want string) (message string) {
	r.t.Helper()
	got, _, err := r.read(r.t.Context())
	if err == nil || !strings.Contains(err.Error(), want) || len(got) > 0 {
		r.t.Fatalf("visited %d and ended with %v, want none and %q", len(got), err, want)
	}
	return err.Error()
}

func (r *rig) expectRequests(want int) {
	r.t.Helper()
	if len(r.asked) != want {
		r.t.Fatalf("made %d requests, want %d", len(r.asked), want)
	}
}

func (r *rig) expectWaits(want ...time.Duration) {
	r.t.Helper()
	if !slices.Equal(r.waits, want) {
		r.t.Fatalf("waited %v, want %v", r.waits, want)
	}
}

func (r *rig) always(fault githubtest.Fault) {
	r.Script(func(githubtest.Request) githubtest.Fault { return fault })
}

// at does something just before the answer to one of the coming requests, counted from 0.
func (r *rig) at(index int, do func()) {
	index += r.Requests()
	r.Script(func(request githubtest.Request) githubtest.Fault {
		if request.Index == index {
			do()
		}
		return nil
	})
}

// interrupt makes a run that is cancelled at one of its requests, if it makes that many.
func (r *rig) interrupt(index int) error {
	ctx, cancel := context.WithCancel(r.t.Context())
	defer cancel()
	r.at(index, cancel)
	defer r.Script(nil)
	_, _, err := r.read(ctx)
	return err
}

func (r *rig) cacheFile() (path string, content []byte) {
	r.t.Helper()
	paths, _ := filepath.Glob(filepath.Join(r.client.Cache, "*.log"))
	if len(paths) != 1 {
		r.t.Fatalf("the cache has the files %q, want one", paths)
	}
	content, err := os.ReadFile(paths[0])
	must(r.t, err)
	return paths[0], content
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// pull is merged as many hours after the epoch as its number.
func pull(number, commits, reviews int) github.Pull {
	merged := epoch.Add(time.Duration(number) * time.Hour)
	p := github.Pull{
		Number: number, Title: fmt.Sprint("Change ", number), Body: "Why", Author: ada, MergedBy: grace, MergedAt: merged,
		Base: "main", Branch: "topic", Head: fmt.Sprint("head", number), MergeCommit: fmt.Sprint("merge", number), CommitCount: commits,
	}
	for i := range commits {
		p.Commits = append(p.Commits, github.Commit{
			ID: fmt.Sprint(number, "-", i), Message: "Step", Name: "Ada", Email: "ada@example.com", Login: "ada", Authored: epoch,
		})
	}
	for i := range reviews {
		submitted := merged.Add(time.Duration(i-reviews) * time.Second)
		p.Reviews = append(p.Reviews, github.Review{Author: grace, State: github.Approved, Commit: p.Head, Submitted: submitted})
	}
	return p
}

// pulls are numbered from 1. A page holds 40.
func pulls(count int) (list []github.Pull) {
	for i := range count {
		list = append(list, pull(i+1, 1, 1))
	}
	return list
}
