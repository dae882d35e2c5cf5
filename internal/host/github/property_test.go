package github_test

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/writ/writ/internal/host/github"
	"github.com/writ/writ/internal/host/github/githubtest"
)

type dice struct{ *rand.Rand }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d dice) text() string {
	return pick(d, "", "Plain", "two\nlines\r\n", `"quoted" \ <b>`, "\x00\x1b\u2028", "é 日本 🙂", "rate limit timeout")
}

func (d dice) actor() *github.Actor {
	return pick(d, nil, ada, grace, &github.Actor{Login: "helper[bot]", Type: "Bot"}, &github.Actor{Login: "old", Type: "Mannequin"})
}

func (d dice) length() int {
	if d.IntN(60) == 0 {
		return 95 + d.IntN(20)
	}
	return d.IntN(3)
}

func (d dice) pull(number int) github.Pull {
	p := pull(number, d.length(), d.length())
	p.Title, p.Body, p.Author, p.MergedBy, p.Base = d.text(), d.text(), d.actor(), d.actor(), pick(d, "main", "release")
	p.MergedAt = epoch.Add(time.Duration(d.IntN(30)) * 40 * time.Second) // Many share a second.
	p.Incomplete = d.IntN(40) == 0
	for i := range p.Commits {
		p.Commits[i].Message, p.Commits[i].Name, p.Commits[i].Login = d.text(), d.text(), pick(d, "", "ada")
	}
	for i := range p.Reviews {
		review := &p.Reviews[i]
		review.Author, review.State = d.actor(), pick(d, github.Approved, github.ChangesRequested, github.Commented)
		review.Commit, review.Dismissed = pick(d, "", p.Head), pick(d, time.Time{}, epoch)
	}
	return p
}

func byNumber(held map[int]github.Pull) []github.Pull {
	return slices.SortedFunc(maps.Values(held), func(a, b github.Pull) int { return a.Number - b.Number })
}

// Whatever changes, interruptions, damage and setbacks came before, a run that ends reads exactly what is there.
func FuzzHistoriesReadBackExactly(f *testing.F) {
	for seed := range uint64(12) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		d, held := dice{rand.New(rand.NewPCG(seed, 0))}, map[int]github.Pull{}
		for range d.IntN(100) {
			number := 1 + d.IntN(150)
			held[number] = d.pull(number)
		}
		r := serve(t, byNumber(held))
		r.Limit(3+d.IntN(50), 0)
		for range 3 {
			if err := r.interrupt(d.IntN(4)); err != nil && !errors.Is(err, context.Canceled) {
				t.Fatal(err)
			}
			if path, content := r.cacheFile(); len(content) > 0 && d.IntN(3) == 0 {
				content[d.IntN(len(content))] ^= 1 << d.IntN(8)
				must(t, os.WriteFile(path, content, 0o600))
			}
			for range pick(d, 0, 5, 50) {
				if number := 1 + d.IntN(150); d.IntN(4) == 0 {
					delete(held, number)
					r.Delete(number)
				} else {
					held[number] = d.pull(number)
					r.Put(held[number])
				}
			}
			must(t, r.Sleep(t.Context(), pick(d, 0, time.Hour)))
			faults := make([]githubtest.Fault, 8)
			for range d.IntN(4) {
				faults[d.IntN(len(faults))] = pick(d, setbacks...).fault
			}
			r.Fail(faults...)
			r.expect(byNumber(held), 0)
		}
	})
}
