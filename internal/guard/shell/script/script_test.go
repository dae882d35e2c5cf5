package script

import (
	"bytes"
	"math/rand/v2"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"
)

const (
	runs       = "runs a command"
	unfollowed = "has syntax that Writ does not follow"
)

var scanners = map[string]struct {
	scan  func(string) Reach
	cases map[string]Reach
}{
	"sed": {Sed, map[string]Reach{
		`1,/e/!{s/w/e/2gI;y/ew/we/}`: {},
		`\,a\,w x,d; 0~3p # w x`:     {},
		`s/[/]w x/y/`:                {},
		`s/[[:alpha:]/]/w/`:          {},
		"a w x; e y\\\nw z":          {},
		"a text\nw x":                {Writes: []string{"x"}},
		"a text\\\\\nw x":            {Writes: []string{"x"}},
		`s/a/[/w x]/y/`:              {Writes: []string{"x]/y/"}},
		`b end;w x`:                  {Writes: []string{"x"}},
		`$r a; p`:                    {Reads: []string{"a; p"}},
		`e id`:                       {Commands: []string{"id"}, Doubt: runs},
		`s/a/b/g e`:                  {Doubt: runs},
		":a;a b\\\nw x":              {Doubt: unfollowed},
		`s/a/b`:                      {Doubt: unfollowed},
	}},
	"awk": {Awk, map[string]Reach{
		`$1 > 2 || /a|b/ { print ($1 > 2), $2 / 3, "a > b | system" } # > x`: {},
		"{ print $1\n x = $1 > 2 }":                             {},
		`{ for (i = 0; i < 3; i++) print a[i] / 2; n = m > 1 }`: {},
		`{ print > "x" }`:                                       {Writes: []string{"x"}, Doubt: "writes to a file"},
		"{ print $1,\n\n $2 >> f }":                             {Doubt: "writes to a file"},
		`{ x = 4 / 2; system("id"); y = 6 / 3 }`:                {Commands: []string{"id"}, Doubt: runs},
		`{ x = 1e3system(c) }`:                                  {Doubt: runs},
		`{ getline x < "f" }`:                                   {Reads: []string{"f"}, Doubt: "reads a file of its own choosing"},
		`{ print ENVIRON["A"] }`:                                {Environment: true},
		`{ n++ /"/; system(c) } # "`:                            {Doubt: unfollowed},
		`/[/]"/ { system(c) } # "`:                              {Doubt: unfollowed},
	}},
	"jq": {Jq, map[string]Reach{
		`.env, .a.env, "env", {env: 1} # env`: {},
		`"\(.a | "env") env"`:                 {},
		`"\((1) + env.A)"`:                    {Environment: true},
		`{a: env}`:                            {Environment: true},
		`{$ENV}`:                              {Environment: true},
		`include "a"; .`:                      {Doubt: "loads a module"},
		"# \\\n\"\nenv # \"":                  {Doubt: unfollowed},
	}},
}

func TestScanners(t *testing.T) {
	for name, scanner := range scanners {
		for text, want := range scanner.cases {
			if got := scanner.scan(text); !reflect.DeepEqual(got, want) {
				t.Errorf("%s %q: got %+v, want %+v", name, text, got, want)
			}
		}
	}
}

var sedFragments = []string{
	"s/a/b/", "s/", "s,", "y/", "/", "/", ",", "[", "]", "[^", "[:alpha:]", `\`, `\\`, "\n", ";", " ", "{", "}", "#", "!", "$", "1",
	"a", "a\\\n", "b", ":", "c", "p", "g", "q", "l", "w x", "r x", "e",
}

// TestSedAgreesWithGNU uses the mode in which GNU sed refuses, while parsing,
// any script that would open a file or run a command.
func TestSedAgreesWithGNU(t *testing.T) {
	refuses := func(text string) bool {
		output, _ := exec.Command("sed", "--sandbox", "-n", "-e", text).CombinedOutput()
		return bytes.Contains(output, []byte("sandbox mode"))
	}
	if !refuses("e") {
		if os.Getenv("CI") != "" {
			t.Fatal("GNU sed is not installed")
		}
		t.Skip("GNU sed is not installed")
	}
	random := rand.New(rand.NewPCG(1, 2))
	for checked := 0; checked < 300; {
		parts := make([]string, 2+random.IntN(8))
		for i := range parts {
			parts[i] = sedFragments[random.IntN(len(sedFragments))]
		}
		text := strings.Join(parts, "")
		if strings.ContainsAny(text, "wre") && reflect.DeepEqual(Sed(text), Reach{}) {
			if checked++; refuses(text) {
				t.Errorf("%q reaches further than was found", text)
			}
		}
	}
}

// fuzz checks that a script found harmless cannot swallow a line that is not.
func fuzz(f *testing.F, name, harmful string) {
	scanner := scanners[name]
	for text := range scanner.cases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if reflect.DeepEqual(scanner.scan(text), Reach{}) && reflect.DeepEqual(scanner.scan(text+"\n\n"+harmful), Reach{}) {
			t.Errorf("%q hides what follows it", text)
		}
	})
}

func FuzzSed(f *testing.F) { fuzz(f, "sed", "w x") }
func FuzzAwk(f *testing.F) { fuzz(f, "awk", `{ print > "x" }`) }
func FuzzJq(f *testing.F)  { fuzz(f, "jq", "| env") }
