package program

import (
	"strconv"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

// maxPatch is how much of a patch on disk is looked at.
const maxPatch = 1 << 20

var patchFlags = flags.List("-pdFBzr= -i=< -o=> --input=< --output=> --strip= --directory=")

func patch(r *run) {
	line := patchFlags.Parse(r.args)
	r.outputs(line)
	if len(line.Operands) > 0 {
		r.write(line.Operands[0], trace.Manner{})
	} else if !line.Has("--dry-run") {
		r.applyPatches(line, line.Values("-i", "--input"))
	}
}

func gitApply(r *run, line *flags.Line) {
	if line.Has("--apply") || !line.Has("--check", "--stat", "--numstat", "--summary", "--cached") {
		r.applyPatches(line, line.Operands)
	}
}

// applyPatches records the protected files that patches name. With no file, the patch is the standard input.
func (r *run) applyPatches(line *flags.Line, files []value.Value) {
	strip := 1
	if given, ok := line.Last("-p", "--strip"); ok {
		strip, _ = strconv.Atoi(given.Text)
	}
	folder, moved := line.Last("-d", "--directory")
	if !moved {
		folder = value.Of(".")
	}
	if len(files) == 0 || namesStdin(files[0]) {
		r.patched(r.input().Text, folder, strip)
		for _, file := range r.trace.Behind("0") {
			r.patched(r.trace.Peek("", value.Of(file)).Text+r.trace.Head("", value.Of(file), maxPatch), folder, strip)
		}
	}
	for _, file := range files {
		if !namesStdin(file) {
			r.trace.Bind(r.site, file)
			r.patched(r.trace.Peek(r.Dir, file).Text+r.trace.Head(r.Dir, file, maxPatch), folder, strip)
		}
	}
}

func (r *run) patched(text string, folder value.Value, strip int) {
	r.trace.Visit(len(text))
	previous := ""
	for line := range strings.Lines(text) {
		for _, name := range patchedNames(previous, line, strip) {
			if action.ProtectedPath(folder.Text + "/" + name) {
				r.write(below(folder, name), trace.Manner{})
			}
		}
		previous = line
	}
}

// patchedNames returns the files that a line of a patch's header names.
func patchedNames(previous, line string, strip int) (names []string) {
	for _, opening := range []string{"rename from ", "rename to ", "copy to "} {
		if name, found := strings.CutPrefix(line, opening); found {
			return []string{strings.TrimSpace(name)}
		}
	}
	if !strings.HasPrefix(previous, "--- ") || !strings.HasPrefix(line, "+++ ") {
		return nil
	}
	for _, header := range []string{previous, line} {
		name, _, _ := strings.Cut(header[len("--- "):], "\t")
		parts := strings.SplitN(strings.Trim(name, "\" \r\n"), "/", max(strip, 0)+1)
		names = append(names, parts[len(parts)-1])
	}
	return names
}
