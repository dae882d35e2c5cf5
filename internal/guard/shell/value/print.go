package value

import (
	"strconv"
	"strings"
)

const (
	escapeLetters  = `abefnrtv\'"`
	escapeMeanings = "\a\b\x1b\f\n\r\t\v\\'\""
)

// Unescape decodes the backslash escapes of $'...' and printf. The result is
// only a guess if it meets one on which shells differ.
func Unescape(text string) Value {
	var decoded strings.Builder
	form := Exact
	for {
		before, after, found := strings.Cut(text, `\`)
		decoded.WriteString(before)
		if !found {
			return Value{Form: form, Text: decoded.String()}
		}
		c, size := escape(after)
		if c == 0 {
			form = Guessed
		}
		if size == 0 {
			c = '\\'
		}
		decoded.WriteByte(c)
		text = after[size:]
	}
}

// escape decodes what follows a backslash. Its size is 0 if it is not understood.
func escape(text string) (c byte, size int) {
	if text == "" {
		return 0, 0
	}
	if i := strings.IndexByte(escapeLetters, text[0]); i >= 0 {
		return escapeMeanings[i], 1
	}
	start, base := 0, 8
	if text[0] == 'x' {
		start, base = 1, 16
	}
	for end := min(3, len(text)); end > start; end-- {
		if n, err := strconv.ParseUint(text[start:end], base, 16); err == nil {
			return byte(n & 0xff), end
		}
	}
	return 0, 0
}

// Echo returns what echo prints.
func Echo(args []Value) Value {
	ending, portable := "\n", true
	for len(args) > 0 && args[0].Known() && strings.HasPrefix(args[0].Text, "-") && strings.Trim(args[0].Text[1:], "neE") == "" {
		if strings.Contains(args[0].Text, "n") {
			ending = ""
		}
		args, portable = args[1:], false
	}
	line := Concat(Join(args, " "), Of(ending))
	if line.Likely() && strings.Contains(line.Text, `\`) {
		line, portable = line.Derive(Unescape(line.Text).Text), false
	}
	if !portable || !line.Known() {
		return line.Blur()
	}
	return line
}

// Printf returns what printf prints. Only %s is followed.
func Printf(args []Value) Value {
	unknown := Value{Taint: TaintOf(args)}
	if len(args) == 0 || !args[0].Likely() || len(args)*len(args[0].Text) > maxText {
		return unknown
	}
	format, args := args[0], args[1:]
	literals := strings.Split(format.Text, "%s")
	if strings.Count(format.Text, "%") >= len(literals) {
		return unknown
	}
	parts := []Value{format.Derive("")}
	for again := true; again; again = len(literals) > 1 && len(args) > 0 {
		for i, literal := range literals {
			if i > 0 && len(args) > 0 {
				parts, args = append(parts, args[0]), args[1:]
			}
			parts = append(parts, Unescape(literal))
		}
	}
	printed := Concat(parts...)
	// The printf of dash knows fewer escapes than that of bash.
	if !printed.Known() || format.MayBeFlag() || strings.Count(format.Text, `\`) != strings.Count(format.Text, `\n`) {
		return printed.Blur()
	}
	return printed
}
