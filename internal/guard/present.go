package guard

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/guard/action"
)

// maxDiffed is the largest file that a request shows as a diff. For a larger
// one it shows the tool's arguments, which are just as exact.
const maxDiffed = 4 << 20

// summarize says what an action is, for the ledger. What would be a file's
// content gives way to its size and, if digest is not nil, its digest.
func summarize(a action.Action, contents []action.Span, digest func(string) string) string {
	switch op := a.Op.(type) {
	case action.Shell:
		var out strings.Builder
		at := 0
		for _, span := range contents {
			fmt.Fprintf(&out, "%s[%d bytes", op.Command[at:span.Start], span.End-span.Start)
			if digest != nil {
				out.WriteString(" " + digest(op.Command[span.Start:span.End]))
			}
			out.WriteString("]\n")
			at = span.End
		}
		return out.String() + op.Command[at:]
	case action.ReadFile:
		return op.Path
	case action.ChangeFiles:
		paths := make([]string, len(op.Changes))
		for i, change := range op.Changes {
			paths[i] = change.Path
		}
		return strings.Join(paths, " ")
	case action.Fetch:
		return strings.Join(op.URLs, " ")
	case action.ListFiles, action.SearchFiles, action.SearchWeb:
		return string(a.Input)
	}
	// The arguments of a tool that Writ cannot read may be anything, a file included.
	return ""
}

// preview shows an action exactly, for the person who must answer for it.
func preview(scene *action.Scene, a action.Action) string {
	switch op := a.Op.(type) {
	case action.Shell:
		return op.Command + otherArguments(a.Input)
	case action.ChangeFiles:
		if diffs, ok := diff(scene, a.Dir, op.Changes); ok {
			return diffs
		}
	}
	arguments := jsontext.Value(a.Input).Clone()
	_ = arguments.Indent(jsontext.WithIndent("  ")) // on an error it stays as it was
	return string(arguments)
}

// otherArguments shows what a shell call asks for besides its command, as comments.
func otherArguments(input []byte) (comments string) {
	var arguments map[string]jsontext.Value
	_ = json.Unmarshal(input, &arguments, jsontext.AllowInvalidUTF8(true))
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if name != "command" {
			comments += fmt.Sprintf("\n# with %q: %s", name, arguments[name])
		}
	}
	return comments
}

func diff(scene *action.Scene, dir string, changes []action.Change) (string, bool) {
	var out strings.Builder
	for _, change := range changes {
		if change.Patch != "" {
			out.WriteString(strings.TrimSuffix(change.Patch, "\n") + "\n")
			continue
		}
		path := scene.Resolve(dir, change.Path)
		old, ok := readSmall(path)
		if !ok || change.Rewrite == nil {
			return "", false
		}
		rewritten, ok := change.Rewrite(old)
		if !ok || rewritten == old {
			return "", false
		}
		out.WriteString(udiff.Unified(path, path, old, rewritten))
	}
	return out.String(), true
}

func readSmall(path string) (string, bool) {
	info, err := os.Stat(path)
	if os.IsNotExist(err) {
		return "", true
	}
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxDiffed {
		return "", false
	}
	var content strings.Builder
	err = copyFile(&content, path, maxDiffed)
	return content.String(), err == nil
}

func copyFile(to io.Writer, path string, limit int64) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(to, io.LimitReader(file, limit))
	return err
}
