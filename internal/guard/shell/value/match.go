package value

import (
	"path"
	"strings"
	"unicode/utf8"
)

const maxPattern = 1024

// Match reports whether text fits a shell pattern, in which a wildcard also
// matches a slash. It is Maybe where the answer depends on the locale or the shell.
func Match(pattern, text string) Truth {
	if len(pattern) > maxPattern {
		return Maybe
	}
	if open := strings.IndexByte(pattern, '['); open >= 0 {
		rest := pattern[open+1:]
		if strings.Contains(rest, "[:") || strings.Contains(rest, "[=") || strings.Contains(rest, "[.") ||
			strings.Contains(pattern, `\[!`) || strings.Contains(rest, "[!") || strings.Contains(pattern, "/") {
			return Maybe
		}
		pattern = strings.Replace(pattern, "[!", "[^", 1)
	}
	if strings.ContainsAny(pattern, "?[") && utf8.RuneCountInString(text) != len(text) {
		return Maybe
	}
	matched, err := path.Match(hideSlashes(pattern), hideSlashes(text))
	if err != nil {
		return Maybe
	}
	return Surely(matched)
}

func hideSlashes(text string) string { return strings.ReplaceAll(text, "/", "\x00") }

// HasWildcard reports whether a shell pattern can match anything but itself.
func HasWildcard(pattern string) bool {
	closing := strings.LastIndexByte(pattern, ']')
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '*', c == '?', c == '[' && closing > i:
			return true
		}
	}
	return false
}
