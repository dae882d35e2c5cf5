//go:build unix

package setup

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/writ/writ/internal/agent"
)

func TestGeminisObstacles(t *testing.T) {
	const off, on = `{"hooksConfig": {"enabled": false}} // off`, `{"hooksConfig": {"enabled": true}}`
	disabled := fmt.Sprintf(`{"hooksConfig": {"disabled": [%q]}}`, thin.Command("gemini", agent.Pre))
	for name, c := range map[string]struct{ user, project, system, trust, env, dotEnv, want string }{
		"nothing":                  {user: `{"hooksConfig": {"disabled": ["other"]}}`, trust: "TRUST_FOLDER"},
		"off in the project":       {user: on, project: off, want: `"enabled": false`},
		"on again in the system":   {project: off, system: on},
		"disabled despite that":    {user: disabled, system: on, want: `"disabled"`},
		"an untrusted folder":      {trust: "DO_NOT_TRUST", want: "not trusted"},
		"trusted by a variable":    {trust: "DO_NOT_TRUST", env: "GEMINI_CLI_TRUST_WORKSPACE=true"},
		"trust that is not needed": {trust: "DO_NOT_TRUST", user: `{"security": {"folderTrust": {"enabled": false}}}`},
		"restricted by a file":     {dotEnv: "A=1\r\nexport GEMINI_RESTRICTED_MODE='true'\r\n", want: ".env has GEMINI_RESTRICTED_MODE"},
		"restricted":               {env: "GEMINI_RESTRICTED_MODE=true", want: "GEMINI_RESTRICTED_MODE"},
	} {
		target := newTarget(t, "gemini")
		target.machine.Env = append(target.machine.Env, c.env)
		managed, _ := target.Managed()
		write(t, target.File, c.user)
		write(t, filepath.Join(target.machine.Dir, ".env"), c.dotEnv)
		write(t, managed.File, c.system)
		write(t, filepath.Join(target.machine.Dir, ".gemini", "settings.json"), c.project)
		write(t, filepath.Join(target.folder, "trustedFolders.json"), fmt.Sprintf(`{%q: "TRUST_FOLDER", %q: %q}`, filepath.Dir(target.machine.Dir), target.machine.Dir, c.trust))
		if got := problems(t, target); (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
