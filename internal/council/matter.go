package council

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/internal/host/model"
)

// Limits on a matter.
const (
	MaxQuestion = 32 << 10
	MaxContext  = 400 << 10 // about 100,000 tokens, which every call carries
	maxFiles    = 500
	maxName     = 500
	maxSeats    = 8
)

// A File is text that the seats see with the question.
type File struct {
	Name   string `json:"name"`
	Text   string `json:"text"`
	Masked bool   `json:"masked,omitzero"`
}

// A matter is all that a sitting is about. It holds no secret that Writ can find.
type matter struct {
	Question string         `json:"question"`
	Files    []File         `json:"files"`
	Claims   []Given        `json:"claims,omitempty"` // for a comparison
	Seats    []sitting.Seat `json:"seats"`
}

func newMatter(r Motion) (m matter, err error) {
	if m.Seats, err = chooseSeats(r.Configured, r.Seats); err != nil {
		return m, err
	}
	size := 0
	for _, f := range r.Files {
		size += len(f.Text)
	}
	switch question := strings.TrimSpace(r.Question); {
	case question == "" && len(r.Claims) == 0:
		return m, errors.New("the question is empty")
	case len(question) > MaxQuestion:
		return m, fmt.Errorf("the question is over the limit of %d kB: attach the long part as a file", MaxQuestion>>10)
	case size > MaxContext || len(r.Files) > maxFiles:
		return m, fmt.Errorf("the context is %d kB in %d files, and the limit is %d kB in %d: attach less", size>>10, len(r.Files), MaxContext>>10, maxFiles)
	default:
		m.Question = redact.Text(question, MaxQuestion)
	}
	for _, f := range r.Files {
		text := redact.Text(f.Text, len(f.Text))
		m.Files = append(m.Files, File{redact.Text(f.Name, maxName), text, f.Masked || text != f.Text})
	}
	m.Claims, err = settleGiven(r.Claims, m.Seats)
	return m, err
}

func chooseSeats(configured []model.Seat, names []string) (seats []sitting.Seat, err error) {
	if len(configured) == 0 {
		return nil, config.ErrNoSeats
	}
	for _, name := range names {
		if !slices.ContainsFunc(configured, func(s model.Seat) bool { return s.Name == name }) {
			return nil, fmt.Errorf("there is no seat %q: `writ seats` lists them", name)
		}
	}
	for _, s := range configured {
		if len(names) == 0 || slices.Contains(names, s.Name) {
			seats = append(seats, sitting.Seat{Name: s.Name, Maker: s.Maker, Model: s.Model})
		}
	}
	if len(seats) > maxSeats {
		return nil, fmt.Errorf("a council has at most %d seats: choose among them with --seats", maxSeats)
	}
	return seats, nil
}

// line makes a model's text one bounded line, without secrets. Those go first: a key of many lines is not known once they are joined.
func line(text string, limit int) string {
	return strings.Join(strings.Fields(redact.Text(text, limit)), " ")
}

// prose is line for text that keeps its layout.
func prose(text string, limit int) string { return redact.Text(strings.TrimSpace(text), limit) }
