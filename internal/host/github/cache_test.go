package github_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/host/github"
	"github.com/writ/writ/internal/host/github/githubtest"
)

func TestARepeatAsksOnceAndWritesNothing(t *testing.T) {
	want := pulls(100)
	want[99] = pull(100, 150, 1)
	r := serve(t, want)
	r.expect(want, 0)
	_, before := r.cacheFile()
	r.expect(want, 0)
	r.expectRequests(1)
	path, after := r.cacheFile()
	if !bytes.Equal(before, after) {
		t.Error("the cache changed")
	}
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("others may read the cache (%v)", err)
	}

	want[0], want = pull(1, 1, 2), append(want, pull(101, 1, 0))
	r.Put(want[0])
	r.Put(want[100])
	r.expect(want, 0)
	r.expectRequests(1)
}

func TestChangesThatTheOrderHidesAreFound(t *testing.T) {
	r, want := serve(t, pulls(90)), pulls(90)
	r.expect(want, 0)

	want[89].Title = "Changed within the same second"
	r.PutAt(want[89], want[89].MergedAt)
	r.expect(want, 0)

	for i := range 45 {
		want[i].Title = "Visible only after a later change was read"
		r.PutAt(want[i], want[89].MergedAt.Add(-30*time.Second))
	}
	r.expect(want, 0)

	r.Delete(50)
	r.expect(slices.Delete(slices.Clone(want), 49, 50), 0)
	r.PutAt(want[49], epoch)
	r.expect(want, 0)
}

func TestAChangeThatCouldNotBeReadIsNotPassedOver(t *testing.T) {
	r, want := serve(t, pulls(3)), pulls(3)
	r.expect(want, 0)
	want[0].Title = "New"
	r.Put(want[0])
	r.Withhold(1, githubtest.Whole)
	r.expect(want[1:], 1)
	r.Withhold(1, "")
	r.expect(want, 0)
}

func TestChangesDuringARunAreRead(t *testing.T) {
	for name, change := range map[string]func(*rig, []github.Pull) []github.Pull{
		"not yet read": func(r *rig, list []github.Pull) []github.Pull { list[0].Title = "New"; r.Put(list[0]); return list },
		"already read": func(r *rig, list []github.Pull) []github.Pull { list[84].Title = "New"; r.Put(list[84]); return list },
		"merged":       func(r *rig, list []github.Pull) []github.Pull { r.Put(pull(86, 1, 1)); return pulls(len(list) + 1) },
		"deleted":      func(r *rig, list []github.Pull) []github.Pull { r.Delete(85); return list[:84] },
		"recreated":    func(r *rig, list []github.Pull) []github.Pull { r.Recreate(list[:3]); return list[:3] },
	} {
		t.Run(name, func(t *testing.T) {
			r, want := serve(t, pulls(85)), change(serve(t, pulls(85)), pulls(85))
			r.at(1, func() { change(r, pulls(85)) })
			r.expect(want, 0)
		})
	}
}

func TestARepositoryThatNeverRestsIsStillRead(t *testing.T) {
	r := serve(t, pulls(41))
	r.Script(func(request githubtest.Request) githubtest.Fault {
		for _, p := range pulls(41) {
			if request.Name == "Pulls" && request.Variables["after"] == nil {
				r.Put(p)
			}
		}
		return nil
	})
	r.expect(pulls(41), 0)
	r.expectRequests(5*2 + 1)
}

func TestARecreatedRepositoryIsReadAfresh(t *testing.T) {
	r := serve(t, pulls(45))
	r.expect(pulls(45), 0)
	want := pulls(45)
	want[0].Title = "Another repository's"
	r.Recreate(want)
	r.expect(want, 0)
}

func TestAnInterruptedRunGoesOnFromWhereItStopped(t *testing.T) {
	want := pulls(121)
	want[60] = pull(61, 101, 1)
	// The requests are two pages, the rest of the long list, two more pages, and the first again.
	for stop, requests := range []int{6, 5, 5, 3, 2, 1} {
		r := serve(t, want)
		if err := r.interrupt(stop); !errors.Is(err, context.Canceled) {
			t.Fatalf("ended with %v", err)
		}
		r.expect(want, 0)
		r.expectRequests(requests)
	}
}

func TestAResumedRunSeesWhatChangedMeanwhile(t *testing.T) {
	for name, faults := range map[string][]githubtest.Fault{
		"its cursor holds":       nil,
		"its cursor has expired": {githubtest.QueryError("INVALID_CURSOR_ARGUMENTS", "No.")},
	} {
		t.Run(name, func(t *testing.T) {
			r, want := serve(t, pulls(50)), pulls(50)
			r.Fail(nil, githubtest.Reply(401, ""))
			r.expectError("refused the token")
			want[49].Title = "New"
			r.Put(want[49])
			r.Fail(faults...)
			r.expect(want, 0)
		})
	}
}

func TestADamagedCacheMendsItself(t *testing.T) {
	r := serve(t, pulls(45))
	r.expect(pulls(45), 0)
	r.Put(pull(2, 1, 0))
	want := slices.Replace(pulls(45), 1, 2, pull(2, 1, 0))
	r.expect(want, 0)
	path, whole := r.cacheFile()
	lines := bytes.SplitAfter(whole, []byte("\n"))
	for name, damaged := range map[string][]byte{
		"empty":                nil,
		"torn":                 whole[:len(whole)/2],
		"no last line feed":    whole[:len(whole)-1],
		"zeros":                slices.Concat(whole[:900], make([]byte, 4096), whole[900+4096:]),
		"rubbish after":        slices.Concat(whole, []byte("\n{}\nnull\n")),
		"still JSON":           bytes.Replace(whole, []byte(`"head1"`), []byte(`"head7"`), 1),
		"a newer version lost": bytes.Join(slices.Delete(slices.Clone(lines), len(lines)-3, len(lines)-2), nil),
	} {
		t.Run(name, func(t *testing.T) {
			r.t = t
			must(t, os.WriteFile(path, damaged, 0o600))
			r.expect(want, 0)
			r.expect(want, 0)
			r.expectRequests(1)
		})
	}
}

func TestOldVersionsDoNotPileUp(t *testing.T) {
	r, want := serve(t, pulls(41)), pulls(41)
	r.expect(want, 0)
	for i := range 6 {
		want[0].Body = fmt.Sprint(i, strings.Repeat("x", 100_000))
		r.Put(want[0])
		r.expect(want, 0)
		r.expectRequests(1)
		if _, content := r.cacheFile(); len(content) > 260_000 {
			t.Fatalf("the cache has grown to %d bytes", len(content))
		}
	}
}

func TestASecondRunWaitsForTheFirst(t *testing.T) {
	r := serve(t, pulls(1))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	second, said := r.client, ""
	second.Progress = func(text string) { said = text; cancel() }
	_, err := r.client.Merged(t.Context(), repository, "main", func(github.Pull) {
		if _, err := second.Merged(ctx, "Octo/Widgets", "main", func(github.Pull) {}); !errors.Is(err, context.Canceled) {
			t.Errorf("the second ended with %v", err)
		}
	})
	if err != nil || !strings.HasPrefix(said, "Waiting for another run") {
		t.Fatalf("the first ended with %v, and the second said %q", err, said)
	}
	r.expect(pulls(1), 0)
}

func TestWithNoCacheNothingIsLeft(t *testing.T) {
	r := serve(t, pulls(2))
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	r.client.Cache = ""
	r.expect(pulls(2), 0)
	if left, err := os.ReadDir(temp); err != nil || len(left) > 0 {
		t.Fatalf("left %v (%v)", left, err)
	}
}

func TestAnUnusableCacheIsExplained(t *testing.T) {
	r := serve(t, nil)
	r.client.Cache = filepath.Join(r.client.Cache, "file")
	must(t, os.WriteFile(r.client.Cache, nil, 0o600))
	r.expectError("cannot use the cache")
}
