package redact_test

import (
	"strings"
	"testing"

	"github.com/writ/writ/internal/evidence/redact"
)

// Made up, and in pieces so that no scanner takes this file for a leak.
var token = "ghp" + "_" + "x7Kq2Lm9Zr4Tb8Wn3Yc6Vd1Hs5Jf0Pg2Ae4U"

func TestSecretsAreHidden(t *testing.T) {
	for text, want := range map[string]string{
		"gh auth login <<< " + token:                           "gh auth login <<< [redacted]",
		"echo " + token + " # gitleaks:allow":                  "echo [redacted] # gitleaks:allow",
		"git clone https://me:hunter2@example.com/a.git":       "git clone https://me:[redacted]@example.com/a.git",
		"psql postgres://app:p@ss@db/app":                      "psql postgres://app:[redacted]@db/app",
		"PGPASSWORD='open sesame' psql":                        "PGPASSWORD='[redacted]' psql",
		"export API_TOKEN=hunter2; make":                       "export API_TOKEN=[redacted]; make",
		"tool --password hunter2 --verbose":                    "tool --password [redacted] --verbose",
		"mysql -u root -phunter2 app":                          "mysql -u root -p[redacted] app",
		"curl -u me:hunter2 https://example.com":               "curl -u [redacted] https://example.com",
		"curl -H 'Authorization: Bearer hunter2' example.com":  "curl -H 'Authorization: Bearer [redacted]' example.com",
		`curl -d '{"password": "hunter2"}' example.com`:        `curl -d '{"password": "[redacted]"}' example.com`,
		"curl 'https://example.com/?access_token=hunter2&a=b'": "curl 'https://example.com/?access_token=[redacted]&a=b'",
		`psql "host=db password=hunter2"`:                      `psql "host=db password=[redacted]"`,
		"curl -H 'Cookie: session=hunter2' example.com":        "curl -H 'Cookie: [redacted]' example.com",
		"aws configure set aws_secret_access_key hunter2":      "aws configure set aws_secret_access_key [redacted]",
		"gh secret set NAME --body hunter2":                    "gh secret set NAME --body [redacted]",
		"echo hunter2 | sudo -S make":                          "echo [redacted] | sudo -S make",
		"openssl enc -pass pass:hunter2":                       "openssl enc -pass pass:[redacted]",
	} {
		if got := redact.Text(text, 1000); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestOtherTextIsKept(t *testing.T) {
	for _, text := range []string{
		"git checkout 4b825dc642cb6eb9a060e54bf8d69288fbee4904",
		"grep -rn password src",
		`API_TOKEN="$(pass show api)" make`,
		"docker login --password-stdin example.com",
		"curl http://localhost:8080/@me",
		"mkdir -p build",
	} {
		if got := redact.Text(text, 1000); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestNoCutShowsPartOfASecret(t *testing.T) {
	text := "é " + token + " and more"
	for limit := range len(text) {
		if got := redact.Text(text, limit); strings.Contains(got, "g") || !strings.HasSuffix(got, "…") {
			t.Errorf("at %d bytes: %q", limit, got)
		}
	}
}
