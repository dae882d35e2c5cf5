package shell_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/guard/shell"
)

// nestings are the ways in which one construct can lie within another.
var nestings = map[string]struct{ before, open, core, closing, after string }{
	"substitution": {"", "echo $(", "ls", ")", ""},
	"quotes":       {"", `echo "$(`, "ls", `)"`, ""},
	"process":      {"", "cat <(", "ls", ")", ""},
	"subshell":     {"", "( ", "ls", " )", ""},
	"block":        {"", "{ ", "ls", "; }", ""},
	"if":           {"", "if true; then ", "ls", "; fi", ""},
	"loop":         {"", "while true; do ", "ls", "; done", ""},
	"default":      {"echo ", "${x:-", "a", "}", ""},
	"arithmetic":   {"echo $((", "(", "1", ")", "))"},
	"condition":    {"[[ ", "( ", "a", " )", " ]]"},
	"wrapper":      {"", "env ", "ls", "", ""},
	"builtin":      {"", "command ", "ls", "", ""},
	"time":         {"", "time ", "ls", "", ""},
}

func TestNesting(t *testing.T) {
	scene := guardtest.NewScene(t)
	for name, n := range nestings {
		for depth, want := range map[int]error{199: nil, 201: shell.ErrTooDeep, 15_000: shell.ErrTooDeep} {
			command := n.before + strings.Repeat(n.open, depth) + n.core + strings.Repeat(n.closing, depth) + n.after
			if _, err := shell.Analyze(scene, scene.Workspace, command); !errors.Is(err, want) {
				t.Errorf("%s, %d deep: got %v, want %v", name, depth, err, want)
			}
		}
	}
}

func TestLength(t *testing.T) {
	scene := guardtest.NewScene(t)
	const opening, closing = "cat > a <<'EOF'\n", "\nEOF"
	body := strings.Repeat("(", shell.MaxBytes-len(opening+closing))
	if analysis := analyze(t, scene, opening+body+closing); len(analysis.Contents) != 1 || len(analysis.Effects) != 2 {
		t.Errorf("got %v and %s", analysis.Contents, describe(scene, analysis.Effects))
	}
	if _, err := shell.Analyze(scene, scene.Workspace, opening+body+"("+closing); !errors.Is(err, shell.ErrTooLong) {
		t.Errorf("got %v", err)
	}
}

func TestLongRunsAreNotNesting(t *testing.T) {
	const n = 2000
	expect(t, guardtest.NewScene(t), proven,
		strings.Repeat("ls && ", n)+"ls",
		strings.Repeat("cat | ", n)+"cat",
		"echo $(("+strings.Repeat("1 + ", n)+"1))",
		"if false; then :; "+strings.Repeat("elif false; then :; ", n)+"fi",
	)
}

// costly are short commands that would take a naive walk for ever, or all memory.
var costly = []string{
	strings.Repeat("for i in 1 2 3 4 5 6 7 8; do ", 30) + "ls" + strings.Repeat("; done", 30),
	strings.Repeat("while read -r x; do cd a; n=$n$x; ", 40) + "ls" + strings.Repeat("; done", 40),
	"x=a; " + strings.Repeat("x=$x$x; ", 100) + "cat $x",
	"x=(a b); " + strings.Repeat(`x=("${x[@]}" "${x[@]}"); `, 100) + `cat "${x[@]}"`,
	"cat " + strings.Repeat("{a,b}", 60),
	"cat {1..999999999}",
	strings.Repeat("git commit; ", 500) + "ls",
	"ls " + strings.Repeat("*/../", 40),
	"f0() { ls; }; " + doubling(60) + "f60",
	strings.Repeat("cd a; ", 500) + "ls",
	"echo " + strings.Repeat("a ", 200) + "| " + strings.Repeat("xargs -n1 sh -c 'echo a b c d e f | xargs -n1 ls' | ", 50) + "cat",
}

func doubling(n int) (functions string) {
	for i := range n {
		functions += fmt.Sprintf("f%d() { f%d; f%d; }; ", i+1, i, i)
	}
	return functions
}

func TestCostlyCommandsHideNothing(t *testing.T) {
	scene := guardtest.NewScene(t)
	for _, command := range costly {
		expect(t, scene, catastrophic, command+"; rm -rf ~")
	}
}

func TestEffectsAreBounded(t *testing.T) {
	scene := guardtest.NewScene(t)
	for i := range 500 {
		guardtest.WriteFile(t, filepath.Join(scene.Workspace, "many", fmt.Sprint(i)), "")
	}
	for command, want := range map[string]grade{
		"wc -l many/*":                            proven,
		`for f in many/*; do head -1 "$f"; done`:  proven,
		"cat many/* .env":                         evident,
		"rm many/*":                               unproven,
		"rm many/* .claude/settings.json":         catastrophic,
		"npm test " + strings.Repeat("word", 999): unproven,
	} {
		expect(t, scene, want, command)
		effects := analyze(t, scene, command).Effects
		if len(effects) > 300 || want == proven && len(effects) > 70 {
			t.Errorf("%.40s has %d effects", command, len(effects))
		}
		for _, e := range effects {
			if len(e.Command) > 500 || len(e.Source) > 500 {
				t.Fatalf("%.40s: %+v", command, e)
			}
		}
	}
}

func BenchmarkAnalyze(b *testing.B) {
	scene := guardtest.NewScene(b)
	for _, c := range []struct{ name, command string }{
		{"read", "cat README.md"},
		{"pipeline", "grep -n main src/main.go | sort | head -20"},
		{"git", "git log --oneline -5"},
		{"search", "grep -rn TODO src docs | head"},
		{"denial", "rm -rf ~"},
		{"write 1 MB", "cat > a <<'EOF'\n" + strings.Repeat("a line of a source file, 32 long\n", 1<<15) + "EOF"},
		{"too deep", strings.Repeat("$(", shell.MaxBytes/2)},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, _ = shell.Analyze(scene, scene.Workspace, c.command)
			}
		})
	}
}

func TestSyntaxIsLimited(t *testing.T) {
	scene := guardtest.NewScene(t)
	many := func(text string) string { return strings.Repeat(text, 4<<20/len(text)) }
	for command, want := range map[string]error{
		many("a|"):                               shell.ErrTooDense,
		"echo " + many("a "):                     shell.ErrTooDense,
		"# '\n" + many("a;") + "'":               shell.ErrTooDense,
		`echo "` + many("$a") + `"`:              shell.ErrTooDense,
		"cat <<E\n" + many("$a ") + "\nE":        shell.ErrTooDense,
		"bash -c '" + many("a;")[:1<<20] + "'":   shell.ErrTooDense,
		"echo '" + many("a; ") + "'":             nil,
		`echo "` + many("a; ") + `"`:             nil,
		"cat <<E\n" + many("a line\n") + "E":     nil,
		"cat <<-'E'\n" + many("\t$a \\\n") + "E": nil,
	} {
		if _, err := shell.Analyze(scene, scene.Workspace, command); !errors.Is(err, want) {
			t.Errorf("%.20q: got %v, want %v", command, err, want)
		}
	}
}
