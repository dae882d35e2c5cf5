package console

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/narrate"
)

// An agent decides how many requests there are, and how long. These keep the page quick whatever it does.
const (
	maxCards   = 25
	maxPreview = 32 << 10
)

func (r router) addQueue() {
	r.page("/queue", "queue", (*visit).queue)
	r.handle("GET /queue/card", (*visit).loneCard)
	r.form("/queue/answer", (*visit).answer)
	r.handle("POST /stir", func(v *visit) { v.WriteHeader(http.StatusNoContent) }) // every form is a sign of life
	r.handle("GET /events", (*visit).events)
}

// A queuePage has the oldest requests, or the newest, or only one at its full length.
type queuePage struct {
	Cards        []card
	Limit, Total int
	Newest       bool
	Only         string
}

func (v *visit) queue() (any, error) {
	requests, err := v.console.Guard.Pending()
	if err != nil {
		return nil, err
	}
	page := queuePage{Limit: maxCards, Total: len(requests), Newest: v.FormValue("show") == "newest", Only: v.FormValue("only")}
	if page.Only != "" {
		requests = slices.DeleteFunc(requests, func(r *approval.Request) bool { return r.ID != page.Only })
	} else if page.Newest {
		requests = requests[max(0, len(requests)-maxCards):]
	}
	page.Cards, err = v.cards(requests[:min(len(requests), maxCards)]...)
	return page, err
}

// loneCard is for the script, when it hears of a request. It is empty if that no longer waits.
func (v *visit) loneCard() {
	v.Header().Set("Content-Type", "text/html; charset=utf-8")
	request, err := approval.Get(v.console.Guard.Ledger, v.FormValue("id"))
	if err != nil || request.State != approval.Open {
		return
	}
	cards, err := v.cards(request)
	var html string
	if err == nil {
		html, err = execute("queue", "cards", cards)
	}
	if err != nil {
		http.Error(v, visible(sentence(err)), v.statusOf(err))
		return
	}
	_, _ = io.WriteString(v, html)
}

// A card that is Cut offers no yes, since the part that matters may be the part left out.
type card struct {
	guard.Card
	Lines int // is shown beside a long preview, so that none of it can hide below the fold
	Cut   bool
}

func (c card) Box() string  { return narrate.Box(c.Card) }
func (c card) IsDiff() bool { return narrate.IsDiff(c.Card) }

// cards holds one whole preview in memory at a time.
func (v *visit) cards(requests ...*approval.Request) (cards []card, err error) {
	for _, request := range requests {
		found, err := v.console.Guard.CardsFor(request)
		if err != nil {
			return nil, err
		}
		for _, whole := range found {
			c := card{whole, strings.Count(strings.TrimSuffix(whole.Preview, "\n"), "\n") + 1, len(whole.Preview) > maxPreview && v.FormValue("only") != whole.ID}
			if c.Cut {
				c.Preview = firstLines(c.Preview)
			}
			cards = append(cards, c)
		}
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

func (v *visit) answer() (string, error) {
	answer := approval.Answer{
		ID: v.PostFormValue("id"), Choice: approval.Choice(v.PostFormValue("choice")), Hash: v.PostFormValue("hash"),
		Note: strings.TrimSpace(v.PostFormValue("note")), Device: v.device.Label(),
	}
	if len(answer.Hash) < 96 {
		return "", refusal("An answer must carry the whole hash that was shown.")
	}
	answered, err := v.console.Guard.Answer(answer)
	if err != nil {
		return "", err
	}
	return narrate.Answer(answered, answer.Choice), nil
}
