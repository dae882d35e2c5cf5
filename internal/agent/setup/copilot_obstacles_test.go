//go:build unix

package setup

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestWhatSwitchesCopilotsHooksOffIsReported(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"settings.json", `{"disableAllHooks": false, "disabledHooks": []}`, ""},
		{"settings.json", "// mine\r\n{\"disableAllHooks\": true}", `has "disableAllHooks": true, which Copilot CLI documents`},
		{"settings.json", `{"disabledHooks": ["0123", {}]}`, `has "disabledHooks"`},
		{".github/copilot/settings.local.json", `{"disableAllHooks": true}`, `has "disableAllHooks"`},
		{".claude/settings.json", `{"disableAllHooks": true}`, `has "disableAllHooks"`},
	} {
		target := newTarget(t, "copilot")
		file := filepath.Join(target.machine.Dir, c.file)
		if c.file == "settings.json" {
			file = filepath.Join(target.folder, c.file)
		}
		write(t, file, c.text)
		if got := problems(t, target); (got == "") != (c.want == "") || got != "" && !strings.HasPrefix(got, file+" "+c.want) {
			t.Errorf("%s with %s: got %q", c.file, c.text, got)
		}
	}
}
