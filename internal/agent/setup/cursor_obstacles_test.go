//go:build unix

package setup

import (
	"os"
	"strings"
	"testing"
)

func TestWhatVoidsCursorsHooksIsReported(t *testing.T) {
	cursor := newTarget(t, "cursor")
	for settings, want := range map[string]string{
		`{"version":1,"hooks":{"stop":[{"command":"a","matcher":"b"},{"type":"prompt","prompt":"c"}]}}`: "",
		`{"hooks":{}}`: "no version",
		`{"version":1,"hooks":{"stop":[{"command":"a","matcher":{}}]}}`: "malformed entry under stop",
		`{"version":1,"hooks":{"stop":[{"hooks":[{"command":"a"}]}]}}`:  "malformed entry under stop",
		`{"version":1,"hooks":{"stop":{"command":"a"}}}`:                "malformed entry under stop",
	} {
		write(t, cursor.File, settings)
		if got := problems(t, cursor); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", settings, got, want)
		}
	}
	if os.Rename(cursor.File, cursor.File+".real") != nil || os.Symlink(cursor.File+".real", cursor.File) != nil {
		t.Fatal("cannot link the file")
	}
	if got := problems(t, cursor); !strings.Contains(got, "symbolic link") {
		t.Errorf("got %q", got)
	}
}
