package action

// An Analysis is what an action would do.
type Analysis struct {
	Effects []Effect

	// Bound lists files whose present content decides what the action does:
	// the scripts that it names and the files that it edits. The action hash
	// covers them. Paths are resolved, and need not exist.
	Bound []string

	// Contents marks the parts of a shell command that are a file's content,
	// such as a here-document that is written out. The ledger keeps a digest
	// in their place. They are in order and do not overlap.
	Contents []Span

	// Commands lists each simple command found, builtins included: expanded,
	// with and without each wrapper, and as written if that differs. A long
	// one loses its end. Where there are too many, an Unknown effect says so.
	Commands []string
}

// A Span is the byte range [Start, End) of a command.
type Span struct{ Start, End int }
