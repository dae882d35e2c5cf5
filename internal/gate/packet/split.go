package packet

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
)

// overlap is how many rows a split file's next part repeats, so that none begins without context.
const overlap = 10

// A part is what one packet asks and shows.
type part struct {
	questions []Question
	pieces    []piece
	partial   bool // its questions concern more than it shows
}

func (p piece) size() int {
	_, size := p.fit(math.MaxInt)
	return size
}

// together returns all the views as one part's pieces, if they fit.
func together(views []*view, context, room int) ([]piece, bool) {
	var pieces []piece
	for _, v := range views {
		p := v.whole(context)
		if room -= p.size(); room < 0 {
			return nil, false
		}
		pieces = append(pieces, p)
	}
	return pieces, true
}

// spread fills up to limit parts in order of path, and splits only a file that
// no part could hold. It returns the views that are not shown in full.
func spread(views []*view, room, limit int) (parts [][]piece, left []*view) {
	free := -1
	for i, v := range views {
		for rest := v.whole(wideContext); ; {
			if size := rest.size(); size <= free {
				parts[len(parts)-1] = append(parts[len(parts)-1], rest)
				free -= size
				break
			}
			if len(parts) == limit {
				return parts, views[i:]
			}
			rows, size := rest.fit(room)
			parts, free = append(parts, []piece{{v, rest.shown[:rows]}}), room-size
			if rows == len(rest.shown) {
				break
			}
			rest.shown, free = rest.shown[rows-min(overlap, rows/4):], -1
		}
	}
	return parts, nil
}

// most fills one part for criteria, which cannot be judged piecemeal: first with
// the files that they name, then with the smallest. It returns the views left out.
func most(views []*view, criteria []Question, room int) (pieces []piece, left []*view) {
	type ranked struct {
		piece
		unnamed, bytes int
	}
	var all []ranked
	for _, v := range views {
		r := ranked{piece: v.whole(narrowContext), unnamed: 1}
		r.bytes = r.size()
		name := strings.ToLower(path.Base(v.Path()))
		name = cmp.Or(strings.TrimSuffix(name, path.Ext(name)), name)
		if len(name) > 2 && slices.ContainsFunc(criteria, func(q Question) bool { return strings.Contains(strings.ToLower(q.Text), name) }) {
			r.unnamed = 0
		}
		all = append(all, r)
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return cmp.Or(a.unnamed-b.unnamed, a.bytes-b.bytes) })
	var tooBig []piece
	for _, r := range all {
		if r.bytes <= room {
			pieces, room = append(pieces, r.piece), room-r.bytes
		} else {
			tooBig, left = append(tooBig, r.piece), append(left, r.view)
		}
	}
	if len(tooBig) > 0 {
		if rows, _ := tooBig[0].fit(room); rows > 0 {
			pieces = append(pieces, piece{tooBig[0].view, tooBig[0].shown[:rows]})
		}
	}
	slices.SortFunc(pieces, func(a, b piece) int { return strings.Compare(a.Path(), b.Path()) })
	return pieces, left
}

// assign asks each rule in the parts that hold a file which it concerns. One
// whose files are in no part is asked in the first, so that no rule goes unasked.
func assign(rules []Question, groups [][]piece) []part {
	parts := make([]part, len(groups))
	for _, q := range rules {
		asked := false
		for i, pieces := range groups {
			if slices.ContainsFunc(pieces, func(p piece) bool { return q.concerns(p.Difference) }) {
				parts[i].questions, asked = append(parts[i].questions, q), true
			}
		}
		if !asked {
			parts[0].questions = append(parts[0].questions, q)
		}
	}
	for i, pieces := range groups {
		parts[i].pieces = pieces
	}
	return parts
}
