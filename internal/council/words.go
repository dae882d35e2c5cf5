package council

import (
	"regexp"
	"slices"
	"strings"
)

var (
	figure   = regexp.MustCompile(`\d{1,3}(?:,\d{3})+\b(?:\.\d+)?|\d+(?:\.\d+)*`)
	longWord = regexp.MustCompile(`\pL{4,}`)
)

// figures returns the numbers that some texts write in digits.
func figures(texts ...string) (all []string) {
	for _, found := range figure.FindAllString(strings.Join(texts, " "), -1) {
		all = append(all, strings.ReplaceAll(found, ",", ""))
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

// topic returns the words of four letters or more in some texts.
func topic(texts ...string) []string {
	return longWord.FindAllString(strings.ToLower(strings.Join(texts, " ")), -1)
}

func overlap(a, b []string) bool { return len(without(a, b)) < len(a) }

func without(all, these []string) []string {
	these = slices.Sorted(slices.Values(these))
	return slices.DeleteFunc(slices.Clone(all), func(item string) bool {
		_, found := slices.BinarySearch(these, item)
		return found
	})
}

func union[T comparable](a, b []T) []T {
	all := slices.Clone(a)
	for _, item := range b {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}
