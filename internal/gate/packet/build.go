package packet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/host/terminal"
)

// Limits on what [Build] makes.
const (
	MaxText    = 100_000 // bytes of one packet's text
	MaxPackets = 40

	maxID           = 200
	maxQuestions    = 25     // in one packet
	maxQuestionText = 30_000 // bytes of them all
)

type builder struct {
	Material
	files      []*file
	census     census
	change     string // the census's digest
	background string
	views      map[*file]*view
	budget     int
	unseen     unseen
}

// Build makes the packets for a change. Each question is in a packet, or is
// untouched, or has a finding; and so is each line that a question concerns.
//
// A question passes only if it passes in every packet that asks it. A rule is
// broken if any part breaks it, so it is asked of each part that it concerns. A
// criterion may be met in any part, so it is asked once, of as much as fits.
func Build(m Material) (Built, error) {
	if err := checkQuestions(m.Questions); err != nil {
		return Built{}, err
	}
	var built Built
	var relevant []Question
	for _, q := range m.Questions {
		if q.Criterion || slices.ContainsFunc(m.Change.Files, q.concerns) {
			relevant = append(relevant, q)
		} else {
			built.Untouched = append(built.Untouched, q.ID)
		}
	}
	if len(relevant) == 0 {
		return built, nil
	}
	files, err := load(m.Change)
	if err != nil {
		return Built{}, err
	}
	b := builder{Material: m, files: files, census: takeCensus(files), views: map[*file]*view{}, budget: MaxPackets * MaxText}
	b.change, b.background, b.unseen.key = b.census.digest(), background(m, files), m.Key

	batches := b.batch(relevant)
	var parts []part
	for i, questions := range batches {
		// Each later batch keeps two packets: one for its rules and one for its criteria.
		parts = append(parts, b.divide(questions, MaxPackets-len(parts)-2*(len(batches)-i-1))...)
	}
	for i, p := range parts {
		built.Packets = append(built.Packets, b.seal(p, i+1, len(parts)))
	}
	built.Findings = b.unseen.findings()
	return built, nil
}

func checkQuestions(questions []Question) error {
	seen := map[string]bool{}
	for _, q := range questions {
		if q.ID == "" || len(q.ID) > maxID || terminal.Line(q.ID) != q.ID {
			return fmt.Errorf("a question's id must be 1 to %d bytes of visible text: %q", maxID, oneLine(q.ID, maxID))
		} else if seen[q.ID] {
			return fmt.Errorf("two questions have the id %q", q.ID)
		}
		seen[q.ID] = true
		for _, glob := range slices.Concat(q.Paths, q.Except) {
			if !doublestar.ValidatePattern(glob) {
				return fmt.Errorf("question %q: %q is not a glob", q.ID, glob)
			}
		}
	}
	return nil
}

// digest stands for all that a question asks.
func (q Question) digest() string {
	return canon.Digest("writ/packet-question", fmt.Appendf(nil, "%q %q %q %q %t", q.ID, q.Text, q.Paths, q.Except, q.Criterion))
}

// batch groups the questions so that each group leaves room for the change.
// Those of a group ask for as many seats, so that no other question is paid for twice.
// They go in order of digest, which says nothing of which is likely to fail.
func (b *builder) batch(questions []Question) (batches [][]Question) {
	order := map[string]string{}
	for _, q := range questions {
		order[q.ID] = q.digest()
	}
	slices.SortFunc(questions, func(x, y Question) int { return cmp.Or(x.Seats-y.Seats, strings.Compare(order[x.ID], order[y.ID])) })
	free := 0
	for _, q := range questions {
		size, last := len(ask(q)), len(batches)-1
		switch {
		case max(size, len(q.Text)) > maxQuestionText:
			b.unseen.question(q, "its text is too long for a packet", b.concerned([]Question{q}))
		case size <= free && len(batches[last]) < maxQuestions && batches[last][0].Seats == q.Seats:
			batches[last], free = append(batches[last], q), free-size
		case len(batches) == MaxPackets/2:
			b.unseen.question(q, "there are too many questions", b.concerned([]Question{q}))
		default:
			batches, free = append(batches, []Question{q}), maxQuestionText-size
		}
	}
	return batches
}

// divide shares out one batch's files among at most limit parts, which is two or more.
func (b *builder) divide(questions []Question, limit int) []part {
	room := MaxText - len(b.render(part{questions: questions, partial: true}, MaxPackets, MaxPackets, blankFence))
	if pieces, ok := together(b.concerned(questions), wideContext, room); ok {
		return []part{{questions: questions, pieces: pieces}}
	}
	var parts []part
	if criteria := slices.DeleteFunc(slices.Clone(questions), func(q Question) bool { return !q.Criterion }); len(criteria) > 0 {
		pieces, left := most(b.concerned(criteria), criteria, room)
		parts = append(parts, part{criteria, pieces, len(left) > 0})
		if len(left) > 0 {
			for _, q := range criteria {
				b.unseen.criterion(q, left)
			}
		}
	}
	rules := slices.DeleteFunc(slices.Clone(questions), func(q Question) bool { return q.Criterion })
	groups, left := spread(b.concerned(rules), room, limit-len(parts))
	b.unseen.overflow = append(b.unseen.overflow, left...)
	for _, p := range assign(rules, groups) {
		p.partial = len(groups) > 1 || len(left) > 0
		parts = append(parts, p)
	}
	return parts
}

// concerned returns the files that any of the questions is about.
func (b *builder) concerned(questions []Question) (views []*view) {
	for _, f := range b.files {
		if !slices.ContainsFunc(questions, func(q Question) bool { return q.concerns(f.Difference) }) {
			continue
		}
		if b.views[f] == nil {
			b.views[f] = newView(f, b.census, &b.budget)
			b.unseen.file(b.views[f])
		}
		views = append(views, b.views[f])
	}
	return views
}

func (b *builder) seal(p part, number, count int) Packet {
	// The fence is a digest of what it encloses, which therefore cannot hold it.
	fence := canon.Digest("writ/packet-fence", []byte(b.render(p, number, count, blankFence)))[:len(blankFence)]
	sealed := Packet{Text: b.render(p, number, count, fence), Change: b.change}
	sealed.Digest = canon.Digest("writ/packet", fmt.Appendf(nil, "%q\n%s\n%s", b.Subject, system, sealed.Text))
	for _, q := range p.questions {
		q.Text, sealed.Seats = q.digest(), q.Seats
		sealed.Questions, sealed.Asked = append(sealed.Questions, q.ID), append(sealed.Asked, q)
	}
	for _, piece := range p.pieces {
		excerpt := Excerpt{File: piece.name(), Lines: []Landmark{}}
		for _, r := range piece.shown {
			excerpt.Lines = append(excerpt.Lines, r.landmark)
		}
		sealed.Files = append(sealed.Files, excerpt)
	}
	return sealed
}
