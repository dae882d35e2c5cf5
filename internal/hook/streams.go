package hook

import (
	"os"

	"golang.org/x/term"
)

// streams tells what this process's standard streams are.
func streams() (kinds [3]Stream) {
	var files [3]os.FileInfo
	for i, stream := range standard() {
		files[i], _ = stream.Stat()
		if files[i] != nil && files[i].Mode()&os.ModeCharDevice != 0 && term.IsTerminal(int(stream.Fd())) {
			kinds[i] = Terminal
		}
	}
	if null, err := os.Stat(os.DevNull); files[0] == nil || err == nil && os.SameFile(files[0], null) {
		kinds[0] = Null
	}
	if kinds[1] == Plain && os.SameFile(files[1], files[2]) {
		kinds[2] = Merged
	}
	return kinds
}

func standard() [3]*os.File { return [3]*os.File{os.Stdin, os.Stdout, os.Stderr} }

func window(kinds [3]Stream) Window {
	for i, stream := range standard() {
		if kinds[i] == Terminal {
			columns, rows, _ := term.GetSize(int(stream.Fd()))
			return Window{Rows: uint16(rows), Columns: uint16(columns)}
		}
	}
	return Window{}
}

// makeRaw leaves echo and line editing to the command's own terminal.
func makeRaw() (restore func()) {
	keyboard := int(os.Stdin.Fd())
	before, err := term.MakeRaw(keyboard)
	if err != nil {
		return func() {}
	}
	return func() { _ = term.Restore(keyboard, before) }
}
