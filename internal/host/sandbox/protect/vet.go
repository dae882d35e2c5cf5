package protect

import (
	"regexp"
	"slices"
	"strings"
)

// These match only what git itself writes. Any other spelling counts as a change.
var (
	branchHeader = regexp.MustCompile(`^\[branch "[^"\\\x00]+"\]$`)
	trackedRef   = regexp.MustCompile(`^\t(merge = refs/[^\s"\\\x00]+|rebase = (true|false)|vscode-merge-base = [\w./-]+)$`)
	trackedFrom  = regexp.MustCompile(`^\tremote = ([\w./-]+)$`)
	// A line that ends in a backslash goes on in the next.
	configLine = regexp.MustCompile(`(?:[^\n]*\\\r?\n)*[^\n]*`)
)

// onlyTrackingDiffers accepts a configuration that differs in what branches track.
func onlyTrackingDiffers(before, after string) bool {
	// Git takes an unknown remote for a folder, and a push would run its hooks.
	known := func(remote string) bool {
		return remote == "." || strings.Contains("\n"+before, "\n[remote \""+remote+"\"]\n")
	}
	return slices.Equal(withoutTracking(before, known), withoutTracking(after, known))
}

type setting struct{ section, line string }

func withoutTracking(config string, known func(remote string) bool) (rest []setting) {
	var section string
	for _, line := range configLine.FindAllString(config, -1) {
		if strings.HasPrefix(strings.TrimSpace(line), "[") {
			section = line
		}
		from := trackedFrom.FindStringSubmatch(line)
		tracking := line == section || trackedRef.MatchString(line) || from != nil && known(from[1])
		if line == "" || tracking && branchHeader.MatchString(section) {
			continue
		}
		rest = append(rest, setting{section, line})
	}
	return rest
}

// runsNothing accepts a to-do list with no exec line, which a later
// `git rebase --continue` would run outside the box.
func runsNothing(_, todo string) bool {
	for line := range strings.Lines(todo) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "x") || strings.HasPrefix(line, "exec") {
			return false
		}
	}
	return true
}

// namesNoPath accepts options in which no merge strategy can be a program of the workspace.
func namesNoPath(_, options string) bool { return !strings.Contains(options, "/") }
