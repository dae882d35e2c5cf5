package vectors

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

func page(name string) string {
	return strings.ReplaceAll(string(must(os.ReadFile(repository+"/docs/"+name))), "\r\n", "\n")
}

// tableRows returns the cells of the table that has this heading.
func tableRows(page, heading string) (rows [][]string) {
	_, table, found := strings.Cut(page, heading+"\n")
	if !found {
		panic("the specification has no table " + heading)
	}
	table, _, _ = strings.Cut(table, "\n\n")
	for _, row := range strings.Split(table, "\n")[1:] {
		cells := strings.Split(strings.Trim(row, "|"), "|")
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		rows = append(rows, cells)
	}
	return rows
}

func quoted(cell string) (words []string) {
	for _, match := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(cell, -1) {
		words = append(words, match[1])
	}
	return words
}

// messages are the specification's, by code.
var messages = sync.OnceValue(func() map[string]string {
	byCode := map[string]string{}
	for _, row := range tableRows(page("format.md"), "| Code | Message |") {
		byCode[quoted(row[0])[0]] = row[1]
	}
	return byCode
})

func sameSet[A, B any](t *testing.T, what string, specified map[string]A, reached map[string]B) {
	t.Helper()
	if want, got := slices.Sorted(maps.Keys(specified)), slices.Sorted(maps.Keys(reached)); !slices.Equal(want, got) {
		t.Errorf("%s\nin the specification: %q\n      in the vectors: %q", what, want, got)
	}
}

func TestEveryCodeIsReached(t *testing.T) {
	reached := map[string]bool{}
	for _, v := range allVectors(t) {
		reached[v.Code] = true
	}
	sameSet(t, "codes", messages(), reached)
}

func TestEveryFindingIsReachedUnderItsZero(t *testing.T) {
	specified, zero := map[string]bool{}, ""
	for _, row := range tableRows(page("replay.md"), "| Zero | Finding | Means |") {
		if row[0] != "" {
			zero = quoted(row[0])[0]
		}
		for _, finding := range quoted(row[1]) {
			specified[finding] = true
			if !slices.Contains(findingsOf[zero], finding) {
				t.Errorf("the vectors do not count %s under %s", finding, zero)
			}
		}
	}
	reached := map[string]bool{}
	for _, v := range allVectors(t) {
		for _, f := range v.Findings {
			reached[f.Finding] = true
		}
	}
	sameSet(t, "findings", specified, reached)
}

func TestEverySentenceIsReached(t *testing.T) {
	specified, reached := map[string]bool{}, map[string]bool{}
	for _, row := range tableRows(page("format.md"), "| When | Sentence |") {
		specified[row[1]] = true
	}
	number := regexp.MustCompile(`\d+`)
	for _, v := range allVectors(t) {
		sentences, _ := v.Report["not_shown"].([]string)
		for _, sentence := range sentences {
			reached[number.ReplaceAllString(sentence, "*N*")] = true
		}
	}
	sameSet(t, "what is not shown", specified, reached)
}

// A repeated name would let one vector's files replace another's.
func TestNamesAreUnique(t *testing.T) {
	seen := map[string]bool{}
	for _, v := range allVectors(t) {
		if seen[v.Name] {
			t.Errorf("two vectors are named %s", v.Name)
		}
		seen[v.Name] = true
	}
}
