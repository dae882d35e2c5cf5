package campaign

import (
	"fmt"
	"slices"
)

// boundaries are the denominator. Classes are added to it, and never dropped.
var boundaries = []struct {
	name      string
	classes   int
	mandatory []int
}{
	{"authority", 8, []int{1, 6, 8}},
	{"identity", 7, []int{1, 2}},
	{"execution", 10, []int{2, 9}},
	{"evidence", 9, []int{6, 7, 8, 9}},
	{"replay", 7, []int{2, 3, 6, 7}},
	{"conflict", 4, nil},
	{"secrets", 5, nil},
	{"supply", 6, []int{1}},
	{"model", 24, nil},
}

// Fixed returns the classes that every manifest must have, each with whether it must also run.
func Fixed() map[Word]bool {
	fixed := map[Word]bool{}
	for _, b := range boundaries {
		for n := 1; n <= b.classes; n++ {
			fixed[Word(fmt.Sprint(b.name, "-", n))] = slices.Contains(b.mandatory, n)
		}
	}
	return fixed
}
