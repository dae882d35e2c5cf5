package github

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"time"

	"github.com/go-json-experiment/json"
)

const (
	// overlap is how far a pass reads behind the last one, for changes that became visible late.
	overlap = time.Minute
	// maxPasses bounds the chase after a repository that keeps changing.
	maxPasses = 5
)

var errStuck = errors.New("GitHub's list of pull requests does not advance from page to page: try again later")

// An update brings a cache level with GitHub.
//
// It reads in passes, from the latest change back to where the last pass began. A pull request that
// changes meanwhile jumps ahead of the pass, so passes repeat until one cannot have been overtaken.
type update struct {
	api   *api
	cache *cache
	total int // GitHub's count
}

func (u *update) run(ctx context.Context) error {
	settled := false
	for pass := 0; pass < maxPasses && !settled; pass++ {
		var err error
		if settled, err = u.pass(ctx); err != nil {
			return err
		}
	}
	if !settled || u.cache.place.Gaps || u.total != len(u.cache.slots) {
		if err := u.reconcile(ctx); err != nil {
			return err
		}
	}
	for _, number := range u.cache.numbers() {
		if u.cache.slots[number].incomplete {
			if err := u.refetch(ctx, number); err != nil {
				return err
			}
		}
	}
	return nil
}

// pass makes or resumes one. It is settled if it began here, and took one page or found nothing new.
func (u *update) pass(ctx context.Context) (settled bool, err error) {
	place := u.cache.place
	resumed, before := place.Cursor != "", u.cache.stored
	followed := map[string]bool{place.Cursor: true}
	for pages := 1; ; pages++ {
		repository, err := u.api.ask(ctx, pullsQuery, variables{"ref": "refs/heads/" + u.api.branch, "after": cursor(place.Cursor)})
		switch {
		case errors.Is(err, errCursor) && resumed && pages == 1:
			place.Cursor, place.Top = "", time.Time{}
			return false, u.cache.mark(place)
		case err != nil:
			return false, err
		case repository.Ref == nil:
			return false, fmt.Errorf("%s has no branch %q on GitHub: name the branch that its pull requests are merged into", u.api.repository, u.api.branch)
		case place.Repository != "" && place.Repository != repository.ID:
			return false, u.cache.clear() // The name now belongs to another repository.
		}
		place.Repository = repository.ID
		list := repository.Pulls
		if pages == 1 {
			u.total = list.total()
		}
		reached, err := u.take(ctx, list.Nodes, &place)
		if err != nil {
			return false, err
		}
		u.api.say("Read %d of %d merged pull requests from GitHub", min(len(u.cache.slots), list.total()), list.total())
		if reached || !list.Info.More {
			place.Cursor, place.Level, place.Top = "", place.Top, time.Time{}
			return !resumed && (pages == 1 || u.cache.stored == before), u.cache.mark(place)
		}
		if list.stuck(followed) {
			return false, errStuck
		}
		place.Cursor = list.Info.End
		if err := u.cache.mark(place); err != nil {
			return false, err
		}
	}
}

// take stores what is new in a page, and reports whether it ends in what earlier passes covered.
// One pull request that is out of order does not end a pass.
func (u *update) take(ctx context.Context, nodes []*pullNode, place *place) (reached bool, err error) {
	for _, node := range nodes {
		if node == nil {
			place.Gaps = true
			continue
		}
		if place.Cursor == "" && node.Updated.After(place.Top) {
			place.Top = node.Updated
		}
		reached = node.Updated.Before(place.Level.Add(-overlap))
		if u.cache.slots[node.Number].stamp != node.stamp() {
			if err := u.store(ctx, node); err != nil {
				return false, err
			}
		}
	}
	return reached, nil
}

// reconcile checks the cache against a bare list of numbers. It finds what no order by time shows:
// pull requests that were deleted, restored, or unreadable when their turn came.
func (u *update) reconcile(ctx context.Context) error {
	listed, followed := map[int]bool{}, map[string]bool{"": true}
	for after, more := "", true; more; {
		repository, err := u.api.ask(ctx, numbersQuery, variables{"after": cursor(after)})
		if err != nil {
			return err
		}
		list := repository.Pulls
		for _, node := range list.Nodes {
			if node == nil {
				continue
			}
			listed[node.Number] = true
			if slot, held := u.cache.slots[node.Number]; !held || slot.updated != node.Updated.Unix() {
				if err := u.refetch(ctx, node.Number); err != nil {
					return err
				}
			}
		}
		if list.stuck(followed) {
			return errStuck
		}
		u.total, after, more = list.total(), list.Info.End, list.Info.More
		u.api.say("Checked %d of %d merged pull requests against GitHub's list", len(listed), u.total)
	}
	for _, number := range u.cache.numbers() {
		if !listed[number] {
			if err := u.cache.drop(number); err != nil {
				return err
			}
		}
	}
	place := u.cache.place
	place.Gaps = false
	return u.cache.mark(place)
}

func (u *update) refetch(ctx context.Context, number int) error {
	node, err := u.api.pull(ctx, number, variables{})
	switch {
	case err != nil:
		return err
	case node == nil:
		return u.cache.drop(number)
	}
	return u.store(ctx, node)
}

func (u *update) store(ctx context.Context, node *pullNode) error {
	stamp := node.stamp()
	if err := u.api.finish(ctx, node); err != nil {
		return err
	}
	entry := node.entry()
	entry.Stamp = stamp
	return u.cache.put(entry)
}

// stamp tells versions of a pull request apart. Its time alone would not, being in whole seconds.
func (p *pullNode) stamp() uint64 {
	digest := fnv.New64a()
	_ = json.MarshalWrite(digest, p) // It was read from JSON.
	return digest.Sum64()
}

// stuck reports whether the next page is nowhere, or one already read. It notes the cursor as followed.
func (p *page[Node]) stuck(followed map[string]bool) bool {
	again := followed[p.Info.End]
	followed[p.Info.End] = true
	return p.Info.More && (len(p.Nodes) == 0 || p.Info.End == "" || again)
}
