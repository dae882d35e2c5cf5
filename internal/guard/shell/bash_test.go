package shell_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/guard/shell/value"
)

// fragments make up words. None can run anything or end the command.
var fragments = []string{
	"a", "src", "/", ".", "..", "-", "=", ":", ",", "~", "*", "?", "[a-r]", "[!s]", "{", "}", "{a,src}", "{,b}", "{1..3}", "{a..c}",
	`\ `, `\*`, `\\`, `\{`, `\$`, "''", `""`, "'a b'", `"a  b"`, `"*"`, `"\a\"\$"`, `$'a\tb'`, `$'\x41\101'`,
	"$one", "${two}", `"$two"`, "$empty", `"$empty"`, "$star", `"$star"`, "$padded", "${one%.*}", "${one##*/}", "${one#?}",
	"${one:-x}", `"$@"`, "$@", "$1", `"$2"`, `"${list[@]}"`, "${list[@]}", "$HOME", "$(echo a b)", `"$(printf '%s\n' a b)"`,
	"$(basename $one)", "$(dirname $one)", "$(pwd)",
}

const preamble = `one=src/main.go two='a b' empty= star='s*' padded=' a '; list=(x 'y z'); set -- p 'q r'; `

// TestExpansionAgreesWithBash checks that whatever words the walk is sure of are the ones that bash makes.
func TestExpansionAgreesWithBash(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("bash is not installed")
	}
	scene, random := guardtest.NewScene(t), rand.New(rand.NewPCG(5, 6))
	var words, claims []string
	for len(words) < 3000 {
		parts := make([]string, 1+random.IntN(4))
		for i := range parts {
			parts[i] = fragments[random.IntN(len(fragments))]
		}
		word := strings.Join(parts, "")
		// Only a reader whose paths are all known has had every word worked out.
		effects := analyze(t, scene, preamble+"stat -- "+word).Effects
		claim := ""
		for _, e := range effects {
			if e.Kind == action.Unknown || e.Zone == action.Anywhere || strings.Contains(e.Note, "too") {
				claim = ""
				break
			} else if e.Has(action.Reader) && e.Target == "stat" {
				claim = e.Command
			}
		}
		// Outside the workspace the files can change, and ** is allowed to match more than it does.
		if claim != "" && !strings.Contains(word, "**") && !listsElsewhere(effects) {
			words, claims = append(words, word), append(claims, claim)
		}
	}
	script := preamble + `show() { printf '%s\1' stat -- "$@"; printf '\2'; }` + "\nshow " + strings.Join(words, "\nshow ")
	run := exec.Command(bash, "--norc")
	run.Dir, run.Env, run.Stdin = scene.Workspace, []string{"HOME=" + scene.Home, "PATH=/usr/bin:/bin", "LC_ALL=C"}, strings.NewReader(script)
	output, err := run.Output()
	results := strings.Split(string(output), "\x01\x02")
	if err != nil || len(results) != len(words)+1 {
		t.Fatalf("bash answered %d of %d: %v", len(results)-1, len(words), err)
	}
	for i, word := range words {
		var made []value.Value
		for field := range strings.SplitSeq(results[i], "\x01") {
			made = append(made, value.Of(field))
		}
		if got := value.Line(made); got != claims[i] {
			t.Errorf("%s\nbash: %s\nwalk: %s", word, got, claims[i])
		}
	}
}

func listsElsewhere(effects []action.Effect) bool {
	for _, e := range effects {
		if e.Kind == action.Read && e.Command == "" && e.Zone != action.Workspace {
			return true
		}
	}
	return false
}
