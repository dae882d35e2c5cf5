package value

// An Input is a standard input that the command itself supplies.
// A nil Input is the agent's own, which may be a terminal.
type Input struct {
	content Value
	piped   bool
	taker   string
}

// Piped returns an input that comes from a pipe or a here-document.
func Piped(content Value) *Input { return &Input{content: content, piped: true} }

// Redirected returns an input that comes from a file or a device.
func Redirected(content Value) *Input { return &Input{content: content} }

// IsPipe reports whether a program can tell that it is being fed.
func (in *Input) IsPipe() bool { return in != nil && in.piped }

// Take returns what the named part of the command would read. Once two parts
// share an input, neither can be sure where its share begins.
func (in *Input) Take(by string) Value {
	if in == nil {
		return Value{}
	}
	if in.taker != "" && in.taker != by {
		in.content = in.content.Blur()
	}
	in.taker = by
	return in.content
}
