// Package value describes what can be known, before a command runs, of the
// words that it is given and the text that flows through it.
package value

import (
	"strings"

	"github.com/writ/writ/internal/guard/action"
)

// A Value is a word, a variable's content or a stream. The zero Value could be anything.
type Value struct {
	Form  Form
	Taint Taint
	// Splits is set when the value may turn out to be no word, or several.
	Splits bool

	Text  string // its meaning depends on the Form
	Lead  string // how a value that is not Exact is sure to begin
	Shown string // the word as written, where Text must not stand in for it

	// Covers names a folder whose whole content this word and its siblings
	// make up, as the matches of DIR/* do.
	Covers  string
	Listing *Listing    // set for Listed values
	Origin  action.Span // where the command spells out this text, if it does
}

// A Form says how much of a value is known.
type Form uint8

// Only Exact text proves anything. A guess or a sketch can only add suspicion.
const (
	Opaque  Form = iota // Text is empty, or a sketch with a Hole for each unknown part
	Guessed             // Text is one likely value
	Token               // Text around hashes or numbers; never a flag
	Number              // an integer
	Listed              // one or more of a Listing's paths
	Pipe                // the name of a process substitution; Text guesses its content
	Exact               // Text is the value
)

// Hole stands for an unknown part in a sketch, and is itself unknown as shell text.
const Hole = "${_}"

// EveryName is the guess at a word that takes each name in a folder in turn.
const EveryName = "*"

// maxText bounds the text that is built from other values.
const maxText = 1 << 20

// A Taint says where a value has been.
type Taint uint8

// The taints.
const (
	Secret     Taint = 1 << iota // from a secret file, or the whole environment
	Credential                   // from one secret variable, which may be meant for logging in
	Downloaded                   // from the network
	NamesWrit                    // from a search for Writ's processes
	Document                     // from a here-document, which records leave out
	Filed                        // from a file whose text the command spells out
	Typed                        // from the agent's own input, at some later time

	Confidential = Secret | Credential
)

// Has reports whether any of the given taints is present.
func (t Taint) Has(some Taint) bool { return t&some != 0 }

// Of returns the value that is exactly text.
func Of(text string) Value { return Value{Form: Exact, Text: text} }

// Guess returns an unknown value that may well be text.
func Guess(text string) Value { return Value{Form: Guessed, Text: text} }

// Known reports whether Text is the value.
func (v Value) Known() bool { return v.Form == Exact }

// Likely reports whether Text is the value, or a guess at it.
func (v Value) Likely() bool { return v.Form == Exact || v.Form == Guessed }

// Is reports whether the value is exactly text.
func (v Value) Is(text string) bool { return v.Form == Exact && v.Text == text }

// Start returns the text that the value is sure to begin with.
func (v Value) Start() string {
	if v.Known() {
		return v.Text
	}
	return v.Lead
}

// Numeric reports whether arithmetic would take the value as a plain number.
func (v Value) Numeric() bool {
	return v.Form == Number || v.Known() && strings.Trim(strings.TrimPrefix(v.Text, "-"), "0123456789") == ""
}

// MayBeFlag reports whether a program could take the value for an option.
func (v Value) MayBeFlag() bool {
	switch v.Form {
	case Exact:
		return len(v.Text) > 1 && v.Text[0] == '-'
	case Token, Listed, Pipe:
		return false
	default:
		return v.Splits || v.Lead == "" || v.Lead[0] == '-'
	}
}

// From returns the value without its first n bytes, which must be known.
func (v Value) From(n int) Value {
	v.Text, v.Lead = v.Text[min(n, len(v.Text)):], v.Lead[min(n, len(v.Lead)):]
	v.Covers = ""
	return v
}

// Derive returns other text that is as certain, and as tainted, as v.
func (v Value) Derive(text string) Value {
	if !v.Likely() {
		return Value{Taint: v.Taint}
	}
	return Value{Form: v.Form, Taint: v.Taint, Text: text}
}

// Blur returns v with nothing about it certain any more.
func (v Value) Blur() Value {
	blurred := Value{Taint: v.Taint, Origin: v.Origin, Covers: v.Covers}
	if v.Likely() {
		blurred.Form, blurred.Text = Guessed, v.Text
	} else if v.Form == Opaque {
		blurred.Text = v.Text
	}
	return blurred
}

// Either returns a value that allows for both a and b.
func Either(a, b Value) Value {
	either := Value{Taint: a.Taint | b.Taint}
	switch {
	case a == b:
		return a
	case a.Numeric() && b.Numeric():
		either.Form, either.Splits = Number, a.Splits || b.Splits || a.Is("") || b.Is("")
	}
	return either
}

// Concat returns the parts, one after another.
func Concat(parts ...Value) Value {
	if len(parts) == 1 {
		return parts[0]
	}
	var (
		whole        Value
		text, sketch strings.Builder
		forms        uint
	)
	for _, part := range parts {
		whole.Taint |= part.Taint
		whole.Splits = whole.Splits || part.Splits && part.Form != Token && part.Form != Number
		if forms&^(1<<Exact) == 0 && !part.Known() {
			whole.Lead = text.String() + part.Lead
		}
		forms |= 1 << part.Form
		if sketch.Len()+len(part.Text) > maxText {
			forms |= 1 << Opaque
			continue
		}
		text.WriteString(part.Text)
		if part.Likely() || part.Form == Opaque && part.Text != "" {
			sketch.WriteString(part.Text)
		} else {
			sketch.WriteString(Hole)
		}
	}
	switch whole.Text = text.String(); {
	case forms&^(1<<Exact) == 0:
		whole.Form = Exact
	case forms&^(1<<Exact|1<<Guessed) == 0:
		whole.Form = Guessed
	case forms&^(1<<Exact|1<<Token|1<<Number) == 0 && whole.Text != "" && whole.Text[0] != '-' &&
		(whole.Lead != "" || forms&(1<<Number) == 0):
		whole.Form = Token
	default:
		whole.Text = sketch.String()
	}
	return whole
}

// Join returns the words with a separator between each two.
func Join(words []Value, separator string) Value {
	parts := make([]Value, 0, 2*len(words))
	for i, word := range words {
		if i > 0 {
			parts = append(parts, Of(separator))
		}
		parts = append(parts, word)
	}
	return Concat(parts...)
}

// TaintOf returns all the taints of the values.
func TaintOf(values []Value) (taint Taint) {
	for i := range values {
		taint |= values[i].Taint
	}
	return taint
}
