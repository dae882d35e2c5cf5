package config_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/config"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "profile: strict\napprovals:\n  grant: 90s\n"
	want := config.Default()
	want.Profile, want.Approvals.Grant = "strict", 90*time.Second
	for _, text := range []string{
		clean, "\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), "# mine\n---\n" + clean + "\n\n", clean + "---\n", strings.TrimSpace(clean),
	} {
		if got, err := config.Parse("c.yaml", []byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"\nprofil: strict":                 `c.yaml:2: unknown key "profil"`,
		"\n\nprofile: lax":                 `c.yaml:3: there is no profile "lax"`,
		"\n# caf\xe9 \n":                   "c.yaml:2: the file is not UTF-8",
		"```yaml":                          "c.yaml:1: a tab, ` or @",
		"approvals:\n  wait: 1h":           "c.yaml:2: wait must be at most 9m",
		"approvals:\n  grant: 0s":          "c.yaml:2: grant must be more than zero",
		"approvals:\n  grant: 5":           "c.yaml:2: this must be a time such as 90s",
		"approvals:\n\tgrant: 5m":          "c.yaml:2: a tab, ",
		"profile: strict\nprofile: strict": `c.yaml:2: mapping key "profile" already defined`,
		"---\n---\n---\nprofile: strict":   "c.yaml:3: a second document",
		"\nprofile: “strict”":              "c.yaml:2: curly quotes",
		"seats:\n- {name: a, provider: codex, maker: ‘a, b’}": "c.yaml:2: curly quotes",
		"approvals:\n\u00a0\u00a0grant: 5m":                   "c.yaml:2: the invisible character U+00A0",
		"# a\n\uFEFFprofile: strict":                          "c.yaml:2: the invisible character U+FEFF",
		"profile: strict\n\x1a":                               "c.yaml:2: remove the control character U+001A",
		"# a\np\x00r\x00":                                     "c.yaml:2: the file is not UTF-8",
		"\nseats: local":                                      "c.yaml:2: this must be a list",
		"\nprofile:strict":                                    "c.yaml:2: this must be keys with their values",
		"\nprofile: \"a\\c\"":                                 "c.yaml:2: in double quotes a backslash",
		"profile: strict\n---\nprofile: other":                "c.yaml:2: a second document",
	} {
		if _, err := config.Parse("c.yaml", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestSettingsUnderANearNameAreNotIgnored(t *testing.T) {
	for _, name := range []string{"config.yml", "config.yaml.txt"} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, name), []byte("profile: strict\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := config.Load(filepath.Join(dir, "config.yaml")); err == nil || !strings.HasSuffix(err.Error(), name+" would be ignored: rename it to config.yaml") {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestSetProfileKeepsTheRest(t *testing.T) {
	for before, after := range map[string]string{
		"":                                  "profile: strict\n",
		"# mine\napprovals: {wait: 1m}":     "# mine\napprovals: {wait: 1m}\nprofile: strict\n",
		"\uFEFF# mine\r\n":                  "\uFEFF# mine\r\nprofile: strict\r\n",
		"# standard\rprofile: standard\r":   "# standard\rprofile: strict\r",
		"profile:   'strict' # careful\r\n": "profile:   'strict' # careful\r\n",
	} {
		path := filepath.Join(t.TempDir(), "config.yaml")
		if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		err := config.SetProfile(path, "strict")
		if got, _ := os.ReadFile(path); err != nil || string(got) != after {
			t.Errorf("%q became %q, %v", before, got, err)
		}
	}
}
