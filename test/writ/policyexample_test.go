package writ_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/writtest"
)

func TestTheManualsRulesPassItsCases(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/policy.md")
	writtest.Must(t, err)
	u := writtest.NewUser(t)
	folder := filepath.Join(filepath.Dir(strings.TrimSpace(u.Writ("config", "path"))), "policy")
	save := func(language, name string) {
		_, block, _ := strings.Cut(string(page), "```"+language)
		block, _, _ = strings.Cut(block, "```")
		guardtest.WriteFile(t, filepath.Join(folder, name), block)
	}
	save("yaml", "tests.yaml")
	if out := u.Run("", "writ", "policy", "test"); !strings.Contains(out.Stdout, "0 of 2 cases passed") {
		t.Errorf("without the rules, each case should fail: %+v", out)
	}
	save("cedar", "example.cedar")
	u.Writ("policy", "test")
}
