package council

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/writ/writ/internal/council/sitting"
)

const maxCritique = 2000

const critiqueDuty = `Others have answered the question. Critique each answer in the material in a few sentences: what is wrong, missing or ` +
	`well done. Rate each from 1 (poor) to 5 (excellent). Then rank them all by their letters, best first. Their order here means nothing.`

type critique struct {
	Reviews []review `json:"reviews"`
	Ranking []string `json:"ranking"`
}

type review struct {
	Answer   string `json:"answer"`
	Critique string `json:"critique"`
	Rating   int    `json:"rating"`
}

// A shown is an answer under a letter, in place of its author.
type shown struct {
	Letter string `json:"letter"`
	Answer string `json:"answer"`
	seat   string
}

// shuffled returns the answers that are not the reader's own, in an order that is the reader's alone and the same at each meeting.
func (m *meeting) shuffled(reader string) (all []shown) {
	for i := range m.Answers {
		if a := &m.Answers[i]; a.Seat != reader {
			all = append(all, shown{Answer: a.Text, seat: a.Seat})
		}
	}
	lot := func(s shown) string {
		return m.council.Key.Digest("writ/council-order", []byte(m.ID+" "+reader+" "+s.seat))
	}
	slices.SortFunc(all, func(a, b shown) int { return strings.Compare(lot(a), lot(b)) })
	for i := range all {
		all[i].Letter = string(rune('A' + i))
	}
	return all
}

func (m *meeting) critique(critics []string) {
	all := make([]sitting.Critique, len(critics))
	each(m, critics, func(i int, critic string) { all[i] = sitting.Critique{Seat: critic, Reviews: m.reviewsBy(critic)} })
	m.Critiques = slices.DeleteFunc(all, func(c sitting.Critique) bool { return len(c.Reviews) == 0 })
	m.Ranking = rank(m.Critiques)
}

func (m *meeting) reviewsBy(critic string) (reviews []sitting.Review) {
	answers := m.shuffled(critic)
	if len(answers) == 0 {
		return nil
	}
	var letters []string
	for _, a := range answers {
		letters = append(letters, a.Letter)
	}
	schema := object("reviews", listOf(object("answer", oneOf(letters...), "critique", aString, "rating", anInteger)), "ranking", listOf(oneOf(letters...)))
	said, _ := task[critique]{
		stage: sitting.Critiquing, prompt: prompt(critiqueDuty, map[string]any{"answers": answers}, schema),
		read: decoded(func(c *critique) error { return c.tidy(letters) }),
	}.ask(m, critic)
	for _, r := range said.Reviews {
		reviews = append(reviews, sitting.Review{Of: answers[slices.Index(letters, r.Answer)].seat, Rating: r.Rating, Text: r.Critique})
	}
	return reviews
}

// tidy puts the reviews in the order of the ranking.
func (c *critique) tidy(letters []string) error {
	var reviewed []string
	for i, r := range c.Reviews {
		c.Reviews[i] = review{strings.ToUpper(r.Answer), prose(r.Critique, maxCritique), r.Rating}
		if reviewed = append(reviewed, c.Reviews[i].Answer); r.Rating < 1 || r.Rating > 5 {
			return errors.New("a rating is not from 1 to 5")
		}
	}
	for i, letter := range c.Ranking {
		c.Ranking[i] = strings.ToUpper(letter)
	}
	if slices.Sort(reviewed); !slices.Equal(reviewed, letters) || !slices.Equal(slices.Sorted(slices.Values(c.Ranking)), letters) {
		return errors.New("it does not review and rank each answer once")
	}
	slices.SortFunc(c.Reviews, func(a, b review) int { return slices.Index(c.Ranking, a.Answer) - slices.Index(c.Ranking, b.Answer) })
	return nil
}

// rank orders answers by the share of their pairings that they won, since critics may have seen different numbers of them.
func rank(critiques []sitting.Critique) (ranking []sitting.Standing) {
	won, played := map[string]int{}, map[string]int{}
	for _, c := range critiques {
		for place, r := range c.Reviews {
			i := slices.IndexFunc(ranking, func(s sitting.Standing) bool { return s.Seat == r.Of })
			if i < 0 {
				i, ranking = len(ranking), append(ranking, sitting.Standing{Seat: r.Of})
			}
			ranking[i].Ranks, ranking[i].Ratings = append(ranking[i].Ranks, place+1), append(ranking[i].Ratings, r.Rating)
			won[r.Of] += len(c.Reviews) - 1 - place
			played[r.Of] += len(c.Reviews) - 1
		}
	}
	ahead := func(a, b sitting.Standing) int {
		return won[b.Seat]*max(played[a.Seat], 1) - won[a.Seat]*max(played[b.Seat], 1)
	}
	slices.SortFunc(ranking, func(a, b sitting.Standing) int { return cmp.Or(ahead(a, b), strings.Compare(a.Seat, b.Seat)) })
	for i := range ranking {
		if ranking[i].Place = i + 1; i > 0 && ahead(ranking[i-1], ranking[i]) == 0 {
			ranking[i].Place = ranking[i-1].Place
		}
	}
	return ranking
}
