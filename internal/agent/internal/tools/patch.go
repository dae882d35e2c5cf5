package tools

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/writ/writ/internal/guard/action"
)

// The marker lines of Codex's patch format.
const (
	beginPatch  = "*** Begin Patch"
	endPatch    = "*** End Patch"
	environment = "*** Environment ID:"
	addFile     = "*** Add File: "
	deleteFile  = "*** Delete File: "
	updateFile  = "*** Update File: "
	moveTo      = "*** Move to: "
	endOfFile   = "*** End of File"
)

// ParsePatch lists the files that a patch would change, with their paths as
// written. It finds a header wherever Codex would, and refuses any line that it
// does not understand, since a later Codex might read a path from it.
func ParsePatch(patch string) ([]action.Change, error) {
	body, err := patchBody(patch)
	if err != nil {
		return nil, err
	}
	var (
		changes       []action.Change
		header        string // the marker that opened the current file
		start, offset int    // of the current file and line, in body
	)
	for line := range strings.Lines(body) {
		text := strings.TrimRightFunc(line, unicode.IsSpace)
		if header != updateFile { // where an indented line is context, whatever it says
			text = strings.TrimSpace(text)
		}
		marker, path := cutMarker(text)
		switch {
		case marker == addFile, marker == deleteFile, marker == updateFile:
			header, start = marker, offset
			changes = append(changes, action.Change{Path: path, Delete: marker == deleteFile})
		case marker == moveTo && header == updateFile && changes[len(changes)-1].MoveTo == "":
			changes[len(changes)-1].MoveTo = path
		case !belongsUnder(header, text):
			return nil, fmt.Errorf("the patch has a line that does not belong where it is: %.80q", text)
		}
		offset += len(line)
		if len(changes) > 0 {
			changes[len(changes)-1].Patch = body[start:offset]
		}
	}
	if len(changes) == 0 {
		return nil, errors.New("the patch names no file")
	}
	return changes, nil
}

// patchBody returns the lines between the first and last markers.
func patchBody(patch string) (string, error) {
	first, body, last := cutOuterLines(strings.TrimSpace(patch))
	if strings.HasPrefix(first, "<<") && strings.HasSuffix(last, "EOF") {
		// Some models wrap even the patch tool's input in a here-document.
		first, body, last = cutOuterLines(strings.TrimSpace(body))
	}
	if first != beginPatch || last != endPatch {
		return "", fmt.Errorf("a patch must start with %q and end with %q", beginPatch, endPatch)
	}
	return body, nil
}

func cutOuterLines(text string) (first, middle, last string) {
	first, rest, _ := strings.Cut(text, "\n")
	end := strings.LastIndexByte(rest, '\n') + 1
	return strings.TrimSpace(first), rest[:end], strings.TrimSpace(rest[end:])
}

// cutMarker splits a line that names a path. Space after the marker's own is
// part of the name.
func cutMarker(line string) (marker, path string) {
	for _, marker := range [...]string{addFile, deleteFile, updateFile, moveTo} {
		if path, found := strings.CutPrefix(line, marker); found {
			return marker, path
		}
	}
	return "", ""
}

// belongsUnder reports whether a line that names no path may follow a header.
func belongsUnder(header, line string) bool {
	if line == "" {
		return true
	}
	switch header {
	case addFile:
		return line[0] == '+'
	case updateFile:
		return strings.ContainsAny(line[:1], "+- ") || strings.HasPrefix(line, "@@") || line == endOfFile
	case deleteFile:
		return false
	default:
		return strings.HasPrefix(line, environment)
	}
}
