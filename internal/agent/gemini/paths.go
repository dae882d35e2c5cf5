package gemini

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/tools"
	"github.com/writ/writ/internal/guard/action"
)

// fileOf reads file_path as Gemini CLI does. It drops NUL bytes and a
// leading @ that names nothing, decodes %XX, and neither trims nor expands ~.
func fileOf(args *tools.Arguments) string {
	path := withoutNUL(args.NonEmpty("file_path"))
	if rest, marked := strings.CutPrefix(path, "@"); marked && !exists(files.Resolve(args.Dir, path)) {
		bare := strings.TrimLeft(rest, `/\`)
		first, _, _ := strings.Cut(strings.ReplaceAll(rest, `\`, "/"), "/")
		if bare != "" && (first == "" || !exists(files.Resolve(args.Dir, "@"+first))) {
			path = bare
		}
	}
	return pathOf(args, path)
}

func searchRoot(args *tools.Arguments) string {
	return pathOf(args, args.OptionalText("dir_path"))
}

func pathOf(args *tools.Arguments, path string) string {
	path = filepath.Clean(percentDecoded(files.Resolve(args.Dir, path)))
	refuseEscapes(args, path)
	return path
}

// refuseEscapes fails on a path that would change if it were decoded again, as some tools do.
func refuseEscapes(args *tools.Arguments, path string) {
	if percentDecoded(path) != path {
		args.Fail(fmt.Errorf("%.200q holds a %% escape that Gemini CLI may or may not decode: use a shell command for this file", path))
	}
}

// percentDecoded is JavaScript's decodeURIComponent, and keeps a text on which that would throw.
func percentDecoded(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil && utf8.ValidString(decoded) {
		return decoded
	}
	return text
}

func withoutNUL(text string) string { return strings.ReplaceAll(text, "\x00", "") }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Gemini CLI takes a leading `bash -c` off a command, and not as a shell would:
// it runs `bash -c find . -delete` as `find . -delete`. Another command in front prevents that.
var unwraps = regexp.MustCompile(`(?is)^(?:["'].*|\S*?)\b(?:sh|bash|zsh|cmd|powershell|pwsh)\b.*[-/]c`)

const noUnwrap = "true; "

// pin returns an argument that Gemini CLI would not take as Writ did, and
// a wording that leaves it no choice. The name is "" if there is none.
func pin(m agent.Message) (name, value string) {
	switch op := m.Action.Op.(type) {
	case action.Shell:
		if unwraps.MatchString(op.Command) {
			return "command", noUnwrap + op.Command
		}
	case action.ChangeFiles:
		// Given a relative path that is not there, replace edits any file of that name that it can find.
		if path := op.Changes[0].Path; m.Action.Tool == "replace" && !exists(path) {
			return "file_path", path
		}
	}
	return "", ""
}
