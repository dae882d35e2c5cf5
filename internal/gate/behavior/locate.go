package behavior

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	maxPlaces  = 5
	maxMessage = 200
)

// A Place is where a check says that something failed.
type Place struct {
	File    string `json:"file"` // from the top of the workspace, with slashes
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// A report is one way in which tools name a failure. Its pattern has the groups
// file, line and message, or else trace, in which frame finds the first two.
type report struct {
	pattern, frame *regexp.Regexp
	innermostLast  bool
}

func pattern(text string) *regexp.Regexp {
	return regexp.MustCompile("(?m)" + strings.NewReplacer(
		"FILE", `(?P<file>(?:file://|[A-Za-z]:)?[^\s:()'"][^\n:()'"]*`, "LINE", `(?P<line>\d+)`, "MESSAGE", `(?P<message>\S.*)`,
	).Replace(text))
}

var (
	goFrame     = pattern(`^\tFILE\.go):LINE`)
	scriptFrame = pattern(`(?:\(|^ +(?:at (?:async )?|❯ (?:\S+ )?)?)FILE\.[cm]?[jt]sx?):LINE:\d+`)

	reports = []report{
		// Go: the compiler, vet and t.Error; testify; a panic.
		{pattern: pattern(`^[ \t]*(?:vet: )?FILE\.go):LINE(?::\d+)?: MESSAGE`)},
		{pattern: pattern(`Error Trace:\s+FILE\.go):LINE\n(?:.*\.go:\d+\n)*\s+Error:\s+MESSAGE`)},
		{pattern: pattern(`^(?P<message>panic: .*)\n(?:.*\n){0,4}?goroutine .*\n(?P<trace>(?:.+\n)+)`), frame: goFrame},
		// Python: a traceback, as unittest prints it; pytest's long and short forms.
		{
			pattern: pattern(`^(?P<trace>  File ".*\n(?:  .*\n)*)MESSAGE`),
			frame:   pattern(`^  File "(?P<file>[^"]+)", line LINE`), innermostLast: true,
		},
		{pattern: pattern(`^E +MESSAGE\n(?:E.*\n)*\nFILE\.py):LINE: \w+$`)},
		{pattern: pattern(`^FILE\.py):LINE: in .*\n(?:    .*\n)*E +MESSAGE`)},
		// node:test as TAP; then its other reporters, Jest and Vitest.
		{pattern: pattern(`^ *not ok \d+ - MESSAGE\n(?: .*\n)*? +stack: \|-\n(?P<trace>(?: {4,}.*\n)+)`), frame: scriptFrame},
		{pattern: pattern(`^ *(?:● |(?P<kind>\w*Error\b))(?P<message>.*)\n(?:.*\n){0,40}?(?P<trace>(?: +(?:at|❯) .*\n)+)`), frame: scriptFrame},
		// tsc, plain and pretty.
		{pattern: pattern(`^FILE\.[cm]?[jt]sx?)\(LINE,\d+\): error MESSAGE`)},
		{pattern: pattern(`^FILE\.[cm]?[jt]sx?):LINE:\d+ - error MESSAGE`)},
		// Cargo: the compiler; a panic.
		{pattern: pattern(`^error(?:\[\w+\])?: MESSAGE\n +--> FILE\.rs):LINE`)},
		{pattern: pattern(`panicked at FILE\.rs):LINE:\d+:\nMESSAGE`)},
	}

	colours = regexp.MustCompile("\x1b\\[[0-9;]*[A-Za-z]|\r")
	// goPackage ends the output of a package whose tests failed.
	goPackage = regexp.MustCompile(`(?m)^FAIL\t(?P<package>\S+)`)
)

// Locate finds in a failed check's output the first few places of the workspace
// that it blames. The output is the check's own, so they are hints and no more.
func Locate(workspace, output string) (places []Place) {
	output = colours.ReplaceAllString(output, "") + "\n"
	type hit struct {
		at int
		report
	}
	var hits []hit
	for _, r := range reports {
		for _, span := range r.pattern.FindAllStringIndex(output, -1) {
			hits = append(hits, hit{span[0], r})
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(a.at, b.at) })
	files := &finder{workspace: workspace}
	for _, h := range hits {
		place, found := h.read(output[h.at:], files)
		seen := slices.ContainsFunc(places, func(p Place) bool { return p.File == place.File && p.Line == place.Line })
		if found && !seen {
			if places = append(places, place); len(places) == maxPlaces {
				break
			}
		}
	}
	return places
}

// read takes the place from the report with which text begins.
func (r report) read(text string, files *finder) (Place, bool) {
	match := r.pattern.FindStringSubmatch(text)
	message := []rune(strings.TrimSpace(group(r.pattern, match, "kind") + group(r.pattern, match, "message")))
	source, frames := r.pattern, [][]string{match}
	if r.frame != nil {
		source, frames = r.frame, r.frame.FindAllStringSubmatch(group(r.pattern, match, "trace"), -1)
	}
	if r.innermostLast {
		slices.Reverse(frames)
	}
	hint := group(goPackage, goPackage.FindStringSubmatch(text), "package")
	for _, frame := range frames {
		line, err := strconv.Atoi(group(source, frame, "line"))
		if file := files.find(group(source, frame, "file"), hint); file != "" && err == nil {
			return Place{file, line, strings.Map(spaceForControl, string(message[:min(len(message), maxMessage)]))}, true
		}
	}
	return Place{}, false
}

func group(pattern *regexp.Regexp, match []string, name string) string {
	if i := pattern.SubexpIndex(name); i >= 0 && i < len(match) {
		return match[i]
	}
	return ""
}

func spaceForControl(c rune) rune {
	if unicode.IsControl(c) {
		return ' '
	}
	return c
}
