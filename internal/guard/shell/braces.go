package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	maxVariants    = 1024
	maxBracedBytes = 16 << 10
	maxBraces      = 64
)

// braces returns the words that {a,b} and {1..3} make of one, and whether those are surely all.
func (x *expander) braces(word *syntax.Word) (variants [][]syntax.WordPart, complete bool) {
	opening := strings.Count(bareText(word.Parts), "{")
	if opening == 0 || opening > maxBraces {
		return [][]syntax.WordPart{word.Parts}, opening == 0
	}
	if len(word.Parts) > maxBraces || ownBytes(word.Parts) > maxBracedBytes {
		return [][]syntax.WordPart{word.Parts}, false
	}
	split := &syntax.Word{Parts: word.Parts}
	syntax.SplitBraces(split)
	variants, complete = alternatives(split.Parts)
	if x.Hurried() {
		variants = variants[:min(len(variants), maxBraces)]
	}
	if len(variants) > 1 || len(bareText(variants[0])) != len(bareText(word.Parts)) {
		x.needsBash(x.frame, word)
		x.Spend(len(variants) * len(x.frame.written(word)))
	}
	for i, parts := range variants {
		// The shell also expands some lists that the parser leaves alone, such as {a}b,c}.
		_, inside, _ := strings.Cut(bareText(parts), "{")
		_, last, _ := strings.Cut(inside, ",")
		// And it can join a brace's text to the name of a variable before it.
		joins := slices.ContainsFunc(parts, func(part syntax.WordPart) bool {
			parameter, ok := part.(*syntax.ParamExp)
			return ok && parameter.Short && len(variants) > 1 && strings.Contains(x.frame.written(word), x.frame.written(parameter)+"{")
		})
		complete = complete && !strings.Contains(last, "}") && !joins
		variants[i] = joinLiterals(parts)
	}
	return variants, complete
}

// bareText returns the unquoted literal text of a word.
func bareText(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		if literal, ok := part.(*syntax.Lit); ok {
			text.WriteString(literal.Value)
		}
	}
	return text.String()
}

func alternatives(parts []syntax.WordPart) (variants [][]syntax.WordPart, complete bool) {
	variants, complete = [][]syntax.WordPart{nil}, true
	for _, part := range parts {
		brace, ok := part.(*syntax.BraceExp)
		if !ok {
			for i := range variants {
				variants[i] = append(variants[i], part)
			}
			continue
		}
		endings, all := choices(brace)
		complete = complete && all && len(variants)*len(endings) <= maxVariants
		var longer [][]syntax.WordPart
		for _, variant := range variants {
			for _, ending := range endings[:min(len(endings), maxVariants-len(longer))] {
				longer = append(longer, slices.Concat(variant, ending))
			}
		}
		variants = longer
	}
	return variants, complete
}

func choices(brace *syntax.BraceExp) (choices [][]syntax.WordPart, complete bool) {
	if brace.Sequence {
		return sequence(brace)
	}
	complete = true
	for _, element := range brace.Elems {
		some, all := alternatives(element.Parts)
		if choices, complete = append(choices, some...), complete && all; len(choices) > maxVariants {
			return choices, false
		}
	}
	return choices, complete
}

// sequence follows only the plainest ranges: rising, by one, and without padding.
func sequence(brace *syntax.BraceExp) (items [][]syntax.WordPart, complete bool) {
	from, to := brace.Elems[0].Lit(), brace.Elems[1].Lit()
	first, _ := strconv.Atoi(from)
	last, _ := strconv.Atoi(to)
	name, plain := strconv.Itoa, isDecimal(from) && isDecimal(to)
	if from >= "A" {
		first, last, plain = int(from[0]), int(to[0]), from[0] >= 'a' || to[0] <= 'Z'
		name = func(c int) string { return string(rune(c)) }
	}
	if !plain || len(brace.Elems) > 2 || first > last || last-first >= maxVariants {
		return [][]syntax.WordPart{brace.Elems[0].Parts}, false
	}
	for i := range last - first + 1 {
		items = append(items, []syntax.WordPart{&syntax.Lit{Value: name(first + i)}})
	}
	return items, true
}

// joinLiterals lets a tilde see the slash that a brace has put after it.
func joinLiterals(parts []syntax.WordPart) (joined []syntax.WordPart) {
	for len(parts) > 0 {
		n := slices.IndexFunc(parts, func(part syntax.WordPart) bool { _, ok := part.(*syntax.Lit); return !ok })
		if n < 0 {
			n = len(parts)
		}
		if n == 0 {
			joined, parts = append(joined, parts[0]), parts[1:]
			continue
		}
		joined, parts = append(joined, &syntax.Lit{Value: bareText(parts[:n])}), parts[n:]
	}
	return joined
}
