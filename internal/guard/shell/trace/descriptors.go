package trace

import (
	"slices"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/value"
)

// An input is a file that a redirection holds open. Whoever writes to the name
// of its descriptor, such as /dev/stdin, writes that file.
type input struct{ descriptor, file string }

// maxInputs is how many are followed. Past it, such a write is still no proven read.
const maxInputs = 64

// Inputs returns how many inputs are open, for [Trace.Close].
func (t *Trace) Inputs() int { return len(t.inputs) }

// Close forgets the inputs opened since there were so many.
func (t *Trace) Close(keep int) { t.inputs = t.inputs[:keep] }

// Open records that a path is opened for reading on a descriptor.
func (t *Trace) Open(dir, descriptor string, path value.Value) {
	file, ok := t.Resolve(dir, path)
	if original, reopens := action.Descriptor(file); reopens {
		t.Duplicate(descriptor, original)
	} else if ok {
		t.hold(input{descriptor, file})
	}
}

// Duplicate records that a descriptor becomes a copy of another.
func (t *Trace) Duplicate(descriptor, original string) {
	for _, file := range t.Behind(original) {
		t.hold(input{descriptor, file})
	}
}

func (t *Trace) hold(in input) {
	if len(t.inputs) < maxInputs && !slices.Contains(t.inputs, in) {
		t.inputs = append(t.inputs, in)
	}
}

// Behind returns the files that may be open for reading on a descriptor.
func (t *Trace) Behind(descriptor string) (files []string) {
	for _, in := range t.inputs {
		if in.descriptor == descriptor {
			files = append(files, in.file)
		}
	}
	return files
}

// reopened returns the files that a write to a path would reach through a descriptor.
func (t *Trace) reopened(dir string, path value.Value) []string {
	if len(t.inputs) == 0 {
		return nil
	}
	file, _ := t.Resolve(dir, path)
	descriptor, _ := action.Descriptor(file)
	return t.Behind(descriptor)
}
