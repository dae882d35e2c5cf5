package action_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/writtest"
)

func TestASecretThatRipgrepPrintsIsFound(t *testing.T) {
	ripgrep := writtest.Need(t, "rg")
	printed := 0
	for _, rules := range []string{
		"secrets.json\n", "secrets.json\r\n", "\uFEFFsecrets.json\n", "# caf\xe9\nsecrets.json\n", "SECRETS.JSON\n",
		"[[:alpha:]]ecrets.json\n", "secrets.json\n!{secrets,x}.json\n", "",
	} {
		s := guardtest.NewScene(t)
		for name, text := range map[string]string{
			".gitignore": ".env\n", "src/.gitignore": rules, "src/secrets.json": "needle", "excluded": "secrets.json\n",
			".git/config": "[core]\nignoreCase = true\nexcludesFile = excluded\n",
		} {
			guardtest.WriteFile(t, filepath.Join(s.Workspace, name), text)
		}
		search := exec.Command(ripgrep, "needle", ".")
		search.Dir, search.Env = s.Workspace, []string{"HOME=" + s.Home}
		output, _ := search.Output()
		found := len(s.Search(action.Search{Dir: s.Workspace, Path: ".", SkipsHidden: true, SkipsIgnored: true})) > 1
		if len(output) > 0 {
			printed++
		}
		if len(output) > 0 && !found || rules == "secrets.json\n" && found {
			t.Errorf("with %q ripgrep prints %q, and the secret is found: %v", rules, output, found)
		}
	}
	if printed == 0 {
		t.Error("ripgrep never printed the secret")
	}
}
