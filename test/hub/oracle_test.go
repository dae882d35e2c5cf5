//go:build unix

package hub

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/verify/format"
)

// A draw is a command, and what the test knows it to take.
type draw struct {
	program  string
	resource format.Name
	amount   int
}

func (d draw) command() string { return fmt.Sprint(d.program, " --amount ", d.amount) }

// randomDraw has few transfers to choose from, so that agents race for the same grants.
func randomDraw(random *rand.Rand, scale int) draw {
	return []draw{
		{"bank transfer", "account", scale * (4 + random.IntN(2))},
		{"shop buy", "account", 1 + random.IntN(5*scale)},
		{"cloud rent", "cloud", 1 + random.IntN(3*scale)},
	}[random.IntN(3)]
}

// An oracle adds up what agents were told that they may do. It shares nothing with the detector.
type oracle struct {
	mu    sync.Mutex
	taken map[format.Name]int
}

func (o *oracle) letThrough(d draw) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.taken == nil {
		o.taken = map[format.Name]int{}
	}
	o.taken[d.resource] += d.amount
}

// check needs a hub at rest, with no grant left to use.
func (o *oracle) check(t testing.TB, database string) {
	t.Helper()
	for resource, room := range map[format.Name]int{"account": accountRoom, "cloud": cloudRoom} {
		held := column[int](t, database, "SELECT coalesce(sum((body::json #>> '{draw,amount}')::int), 0) FROM all_reservations WHERE body::json #>> '{draw,resource}' = $1", string(resource))[0]
		tally := column[string](t, database, "SELECT coalesce(max(amount), '0') FROM all_tallies WHERE name = $1", string(resource))[0]
		if taken := o.taken[resource]; taken > room || held != 0 || tally != strconv.Itoa(taken) {
			t.Errorf("of %s, %d were let through where %d may be; the hub counts %s, and still holds %d", resource, taken, room, tally, held)
		}
	}
}

// checkGrants fails if a ledger has a use without two people's votes of its own, or if an agent got more than was used. It returns the uses.
func checkGrants(t testing.TB, records []string, permitted int) (uses int) {
	t.Helper()
	yeses := map[string]map[string]bool{}
	for _, body := range records {
		var record struct {
			Type    string `json:"type"`
			Request string `json:"request"`
			Vote    struct {
				Person string `json:"person"`
				Yes    bool   `json:"yes"`
			} `json:"vote"`
		}
		insist(json.Unmarshal([]byte(body), &record))
		switch {
		case record.Type == "request" && yeses[record.Request] == nil:
			yeses[record.Request] = map[string]bool{}
		case record.Type == "vote" && record.Vote.Yes:
			yeses[record.Request][record.Vote.Person] = true
		case record.Type == "use":
			if uses++; len(yeses[record.Request]) != len(approvers) {
				t.Errorf("a grant that is not there is used in %s", body)
			}
			delete(yeses, record.Request)
		}
	}
	if uses != permitted {
		t.Errorf("%d calls that need a grant were let through, and %d grants were used", permitted, uses)
	}
	return uses
}
