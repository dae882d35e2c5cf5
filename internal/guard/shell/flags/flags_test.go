package flags

import (
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/shell/value"
)

// args reads words, in which a $ stands for an unknown end, and a lone @ for any number of words.
func args(text string) (words []value.Value) {
	for word := range strings.FieldsSeq(text) {
		switch lead, unknown := strings.CutSuffix(word, "$"); {
		case word == "@":
			words = append(words, value.Value{Splits: true, Shown: word})
		case unknown:
			words = append(words, value.Value{Lead: lead, Shown: word})
		default:
			words = append(words, value.Of(word))
		}
	}
	return words
}

func show(line *Line) string {
	var parts []string
	for _, option := range line.Options {
		if parts = append(parts, option.Name); option.Value != nil {
			parts = append(parts, "("+option.Value.Start()+")")
		}
	}
	if parts = append(parts, "|", value.Line(line.Operands)); line.Stray != nil {
		parts = append(parts, "stray", line.Stray.String())
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func TestParse(t *testing.T) {
	spec := List("-# -ab -n= -e=* --all --color=? --lines= --arg==")
	for given, want := range map[string]string{
		"-ab x -n 5 y":        "-a -b -n (5) | x y",
		"-an5 -20 -":          "-a -n (5) -# | -",
		"--lines=5 --color x": "--lines (5) --color | x",
		"--arg k v x":         "--arg (v) | x",
		"-a -- -z $":          "-a | -z $",
		"-e --all -n -5":      "-e (--all) -n (-5) |",
		"-e $ --lines=$ x$":   "-e () --lines () | x$",

		"-az":      "-a -z | stray -az",
		"--al":     "--all | stray --al",
		"--all=1":  "--all (1) | stray --all=1",
		"-n":       "-n | stray -n",
		"-n --all": "-n (--all) | stray --all",
		"-n$ x":    "-n () | x stray -n$",
		"-a$":      "-a | stray -a$",
		"-e @":     "-e () | stray @",
		"x $":      "| x $ stray $",
	} {
		if got := show(spec.Parse(args(given))); got != want {
			t.Errorf("%s: got %q, want %q", given, got, want)
		}
	}
}

func TestParseLeading(t *testing.T) {
	spec := List("-a -m=")
	for given, want := range map[string]string{"-a x -a": "-a | x -a", "-m x -a": "-m (x) | -a", "-- -a": "| -a"} {
		if got := show(spec.ParseLeading(args(given), "-m")); got != want {
			t.Errorf("%s: got %q, want %q", given, got, want)
		}
	}
}
