package writ_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/writtest"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```(sh|text)\n(.*?)^```$")
	anyID     = regexp.MustCompile(`\b[0-9a-f]{8,}\b`)
)

// blocksOf returns a page's commands and output in order: for each block, itself, its language and its text.
func blocksOf(t *testing.T, page string) [][]string {
	text, err := os.ReadFile(filepath.Join("../..", page))
	writtest.Must(t, err)
	return codeBlock.FindAllStringSubmatch(string(text), -1)
}

// isExcerpt reports whether printed has these whole lines in a row. Ids may differ, and … stands for the rest of a line,
// or by itself for any number of lines.
func isExcerpt(excerpt, printed string) bool {
	pattern := anyID.ReplaceAllLiteralString(regexp.QuoteMeta(excerpt), anyID.String())
	pattern = strings.NewReplacer("\n…\n", "\n(?:.*\n)*", "…", ".*").Replace(pattern)
	return regexp.MustCompile("(?m)^" + pattern).MatchString(printed)
}

func TestAnExcerptMustMatch(t *testing.T) {
	const printed = "Request 0123abcd waits\nb\nc\nd\n"
	for excerpt, want := range map[string]bool{
		"Request 3f9a61c2 …\n…\nd\n": true, "b\nc\n": true, "b\nd\n": false, "c\n…\nb\n": false, "Request\n": false, "waits\n": false,
	} {
		if isExcerpt(excerpt, printed) != want {
			t.Errorf("%q: want %v", excerpt, want)
		}
	}
}

// newReader is a user who has Claude Code's folder, no agent's program, and a box.
func newReader(t *testing.T) *writtest.User {
	t.Parallel()
	u := writtest.NewUser(t)
	u.Env = append(u.Env, "PATH="+u.Bin+":/usr/bin:/bin", "TERM=dumb")
	guardtest.WriteFile(t, filepath.Join(u.Home, ".gitconfig"), gitIdentity)
	if fault := u.List("status")[0]["no_box"]; fault != nil {
		writtest.Missing(t, fmt.Sprint("there is no box: ", fault))
	}
	return u
}

func TestTheReadmeShowsWhatTheDemoPrints(t *testing.T) {
	writtest.Long(t)
	printed, shown := newReader(t).Writ("demo"), 0
	for _, block := range blocksOf(t, "README.md") {
		if block[1] != "text" {
			continue
		}
		if shown++; !isExcerpt(block[2], printed) {
			t.Errorf("the README shows\n%s\nand the demo prints\n%s", block[2], printed)
		}
	}
	if shown == 0 {
		t.Error("the README shows no output")
	}
}

// A shell is typed into by a reader who agrees to everything.
type shell struct{ *screen }

const shellPrompt = "[y/N] " // the same as a question's end, so that one wait serves for both

var exitStatus = regexp.MustCompile(`<exit (\d+)>$`)

func (s shell) enter(line string) (printed, status string) {
	for ; ; line = "y" {
		fmt.Fprintln(s, line)
		printed += strings.ReplaceAll(s.until(shellPrompt), "\r", "")
		if match := exitStatus.FindStringSubmatch(printed); match != nil {
			return strings.TrimSuffix(printed, match[0]), match[1]
		}
	}
}

func TestGettingStarted(t *testing.T) {
	u := newReader(t)
	u.Env = append(u.Env, "PS1=<exit $?>"+shellPrompt)
	sh := shell{onTerminal(t, u.Command(writtest.Need(t, "bash"), "--norc", "--noediting"))}
	sh.until(shellPrompt)
	var printed, request string
	for _, block := range blocksOf(t, "docs/getting-started.md") {
		if block[1] == "text" {
			if !isExcerpt(block[2], printed) {
				t.Fatalf("the page shows\n%s\nand the terminal\n%s", block[2], printed)
			}
			continue
		}
		printed = ""
		for line := range strings.SplitSeq(strings.TrimSpace(block[2]), "\n") {
			output, status := sh.enter(anyID.ReplaceAllLiteralString(line, request))
			if printed += output; line == "writ pending" {
				request = anyID.FindString(output)
			}
			if _, want, told := strings.Cut(line, "# exits "); told && status != want || !told && status != "0" {
				t.Fatalf("%s exits %s:\n%s", line, status, output)
			}
		}
	}
	if _, err := os.Stat(filepath.Join(u.Home, "writ-tour/published.txt")); err != nil {
		t.Errorf("what was approved did not run: %v", err)
	}
}
