package console

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/narrate"
)

// An agent decides how many requests there are, and how long. These keep the page quick whatever it does.
const (
	maxCards   = 25
	maxPreview = 32 << 10
	maxLabel   = 80
)

// A desk is where a console's requests come from.
type desk interface {
	// pending returns the open requests, oldest first.
	pending() ([]waiting, error)
	// card returns [approval.ErrNotFound] for a request that no longer waits.
	card(key string) (card, error)
	// answer takes a key for the request's id.
	answer(approval.Answer) (done string, err error)
	// follow feeds a stream until that ends.
	follow(*stream) error
}

// A waiting request has a key that no other in its queue has.
type waiting struct {
	key string
	*approval.Request
}

func (r routes[V]) addQueue() {
	r.handle("GET /{$}", func(v V) { v.shared().goTo("queue") })
	r.page("/queue", "queue", func(v V) (any, error) { return v.shared().queue() })
	r.handle("GET /queue/card", func(v V) { v.shared().loneCard() })
	r.form("/queue/answer", func(v V) (string, error) { return v.shared().takeAnswer() })
	r.handle("GET /events", func(v V) { v.shared().events() })
}

// A queuePage has the oldest requests, or the newest, or only one at its full length.
type queuePage struct {
	Cards        []card
	Limit, Total int
	Newest       bool
	Only         string
	Around       frame
}

func (x *exchange) queue() (any, error) {
	requests, err := x.site.pending()
	if err != nil {
		return nil, err
	}
	page := queuePage{Limit: maxCards, Total: len(requests), Newest: x.FormValue("show") == "newest", Only: x.FormValue("only"), Around: x.site.frame()}
	if page.Only != "" {
		requests = slices.DeleteFunc(requests, func(r waiting) bool { return r.key != page.Only })
	} else if page.Newest {
		requests = requests[max(0, len(requests)-maxCards):]
	}
	page.Cards, err = x.cards(requests[:min(len(requests), maxCards)]...)
	return page, err
}

// loneCard is for the script, when it hears of a request. It is empty if that no longer waits.
func (x *exchange) loneCard() {
	x.Header().Set("Content-Type", "text/html; charset=utf-8")
	cards, err := x.cards(waiting{key: x.FormValue("id")})
	var html string
	if err == nil {
		html, err = execute("queue", "cards", cards)
	}
	if err != nil {
		x.failPlainly(err)
		return
	}
	_, _ = io.WriteString(x, html)
}

// A card that is Cut offers no yes, since the part that matters may be the part left out.
type card struct {
	guard.Card
	Key    string
	From   *team.Request   // at a hub
	Offers map[string]bool // the choices that would be taken from this visitor
	Barred string          // why no yes would
	Lines  int             // is shown beside a long preview, so that none of it can hide below the fold
	Cut    bool
}

func (c card) Box() string        { return narrate.Box(c.Card) }
func (c card) IsDiff() bool       { return narrate.IsDiff(c.Card) }
func (c card) Votes() string      { return votesOn(&c.Request) }
func (c card) Level() policy.Risk { return riskOf(&c.Request) }
func (c card) Needs() string      { return narrate.Needs(c.Request) }

// votesOn changes when a request's yeses do.
func votesOn(r *approval.Request) string { return fmt.Sprint(len(r.Yeses), r.LastVote) }

// riskOf is safe as a class, though a hub has only a machine's word for it.
func riskOf(r *approval.Request) policy.Risk {
	if r.Risk == policy.Low || r.Risk == policy.Medium {
		return r.Risk
	}
	return policy.High
}

// cards holds one whole preview in memory at a time.
func (x *exchange) cards(requests ...waiting) (cards []card, err error) {
	for _, request := range requests {
		c, err := x.site.card(request.key)
		if errors.Is(err, approval.ErrNotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		c.Key, c.Lines = request.key, strings.Count(strings.TrimSuffix(c.Preview, "\n"), "\n")+1
		if c.Cut = len(c.Preview) > maxPreview && x.FormValue("only") != c.Key; c.Cut {
			c.Preview = firstLines(c.Preview)
		}
		cards = append(cards, c)
	}
	return cards, nil
}

// firstLines copies the start of a long text.
func firstLines(text string) string {
	const lines, size = 12, 1000
	end := size
	for end > size-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	first := strings.SplitAfterN(text[:end], "\n", lines+1)
	return strings.Join(first[:min(len(first), lines)], "") + "…"
}

func (x *exchange) takeAnswer() (string, error) {
	answer := approval.Answer{
		ID: x.PostFormValue("id"), Choice: approval.Choice(x.PostFormValue("choice")), Hash: x.PostFormValue("hash"),
		Note: strings.TrimSpace(x.PostFormValue("note")),
	}
	if len(answer.Hash) < 96 {
		return "", refusal("An answer must carry the whole hash that was shown.")
	}
	return x.site.answer(answer)
}
