// Package words puts counts, times and long texts as a person would.
package words

import (
	"fmt"
	"strings"
	"time"
)

// Plural counts a noun whose plural ends in s.
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Roughly gives a length of time in its one largest unit.
func Roughly(d time.Duration) string {
	switch {
	case d > 72*time.Hour:
		return Plural(int(d.Round(24*time.Hour).Hours()/24), "day")
	case d > 90*time.Minute:
		return Plural(int(d.Round(time.Hour).Hours()), "hour")
	case d > 90*time.Second:
		return Plural(int(d.Round(time.Minute).Minutes()), "minute")
	}
	return Plural(int(d.Round(time.Second).Seconds()), "second")
}

// Shorten cuts a text to at most limit bytes and an ellipsis.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
