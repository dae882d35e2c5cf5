package weakening

import (
	"maps"
	"path"
	"slices"

	"github.com/writ/writ/internal/gate/source"
	"github.com/writ/writ/internal/gate/weakening/suite"
)

const (
	// mostWords is the share of a test's words that another must have to be the same test under a new name.
	mostWords = 0.75
	// maxComparisons bounds the search for those. Past it, a test that was both renamed and edited counts as gone.
	maxComparisons = 2_000_000
)

// A pairing says what became of each test of the base.
type pairing struct {
	before, after []*suite.Test
	successor     map[*suite.Test]*suite.Test
	predecessor   map[*suite.Test]*suite.Test
	edited        []*suite.Test // the head's tests that are new or differ
	comparisons   int
}

func pair(before, after []*suite.Test, movedTo map[string]string) *pairing {
	p := &pairing{before: before, after: after, successor: map[*suite.Test]*suite.Test{}, predecessor: map[*suite.Test]*suite.Test{}}
	type key struct{ place, name, text string }
	// From the surest sign to the weakest. Each gets a test, and the file in which it should now be.
	for _, keyOf := range []func(t *suite.Test, file string) key{
		func(t *suite.Test, file string) key { return key{file, t.Group + t.Name, t.Text} },
		func(t *suite.Test, file string) key { return key{place: file, name: t.Group + t.Name} },
		func(t *suite.Test, _ string) key { return key{name: t.Name, text: t.Text} },
		func(t *suite.Test, _ string) key { return key{text: t.Text} },
		func(t *suite.Test, file string) key { return key{place: file, name: t.Name} },
		func(t *suite.Test, _ string) key { return key{place: path.Dir(t.File), name: t.Group + t.Name} },
	} {
		free := map[key][]*suite.Test{}
		for _, now := range after {
			if k := keyOf(now, now.File); p.predecessor[now] == nil {
				free[k] = append(free[k], now)
			}
		}
		for _, old := range before {
			if k := keyOf(old, movedTo[old.File]); p.successor[old] == nil && len(free[k]) > 0 {
				p.successor[old], p.predecessor[free[k][0]] = free[k][0], old
				free[k] = free[k][1:]
			}
		}
	}
	for _, now := range after {
		if old := p.predecessor[now]; old == nil || old.Text != now.Text {
			p.edited = append(p.edited, now)
		}
	}
	for _, old := range before {
		if p.successor[old] == nil {
			p.successor[old] = p.likeliestHeir(old, movedTo[old.File])
		}
	}
	return p
}

// kept returns the share of a test's words that are among others.
func kept(t *suite.Test, words map[string]bool) float64 {
	count := 0
	for word := range t.Words {
		if words[word] {
			count++
		}
	}
	return float64(count) / float64(max(1, len(t.Words)))
}

// heirs are the tests that may have taken over from old: new ones, and those that gained some of its words.
func (p *pairing) heirs(old *suite.Test) (heirs []*suite.Test) {
	if p.comparisons += len(p.edited); p.comparisons > maxComparisons {
		return nil
	}
	for _, now := range p.edited {
		earlier := p.predecessor[now]
		if source.LanguageOf(now.File) != source.LanguageOf(old.File) || earlier == old {
			continue
		}
		if earlier == nil || kept(old, now.Words) > kept(old, earlier.Words) && (now.Assertions > earlier.Assertions || now.Loops > 0) {
			heirs = append(heirs, now)
		}
	}
	return heirs
}

// likeliestHeir finds a test that was renamed and edited, merged into another, or split.
func (p *pairing) likeliestHeir(old *suite.Test, file string) *suite.Test {
	var best *suite.Test
	bestShare, nearby := 0.0, map[string]bool{}
	for _, heir := range p.heirs(old) {
		share := kept(old, heir.Words)
		if heir.Name == old.Name {
			share += 0.3
		}
		if heir.File == file {
			maps.Copy(nearby, heir.Words)
		}
		if share > bestShare {
			best, bestShare = heir, share
		}
	}
	if bestShare >= mostWords || kept(old, nearby) >= 0.9 {
		return best
	}
	return nil
}

// wasSplit reports whether the assertions that a test lost went to other tests.
func (p *pairing) wasSplit(old, now *suite.Test) bool {
	assertions, words := now.Assertions, maps.Clone(now.Words)
	for _, heir := range slices.DeleteFunc(p.heirs(old), func(heir *suite.Test) bool { return heir == now }) {
		// Only a test with some of what is missing took anything over.
		share := kept(old, words)
		if maps.Copy(words, heir.Words); kept(old, words) > share {
			assertions += heir.Assertions
		}
	}
	return assertions*2 >= old.Assertions && assertions > now.Assertions && kept(old, words) >= mostWords
}
