// Package redact takes secrets out of text before it is kept.
package redact

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zricethezav/gitleaks/v8/config"
	"github.com/zricethezav/gitleaks/v8/detect"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

// margin is scanned past the limit, so that a secret which the cut would split
// is still seen whole.
const margin = 8 << 10

// commandLineRules find what gitleaks leaves alone because it does not look
// random: a password that is known only by its place in a command.
var commandLineRules = []config.Rule{
	rule("url-password", `://[^/\s:@]*:([^/\s]+)@`, "://"),
	rule("url-token", `(?i)[?&][\w-]*(?:token|secret|password|signature|key)=([^&\s'"$]{6,})`, "token=", "secret=", "password=", "signature=", "key="),
	rule("password-flag", `(?i)--[\w-]*(?:password|passwd|passphrase|token|secret|api-key)[= ]+`+value, "-pass", "-token", "-secret", "-api-key"),
	rule("password-variable", `(?:PASSWORD|PASSWD|PASSPHRASE|_PASS|_PWD|TOKEN|SECRET|_KEY)=`+value, "pass", "_pwd=", "token=", "secret=", "_key="),
	rule("password-field", `(?i)(?:password|passwd|secret|token|api_?key)"\s*:\s*"([^"]+)"`, `password"`, `passwd"`, `secret"`, `token"`, `key"`),
	rule("authorization-header", `(?i)authorization: *(?:bearer|basic|token) +([^\s'"$]+)`, "authorization:"),
	rule("short-password-flag", `\b(?:(?:mysql\w*|mariadb)\b[^\n|;]* -p|sshpass +-p *|docker +login\b[^\n|;]* -p *|redis-cli\b[^\n|;]* -a *)`+value,
		"mysql", "mariadb", "sshpass", "docker", "redis-cli"),
}

// value is a literal shell word. What a variable or substitution gives is not in the text.
const value = `(?:'([^']+)'|"([^"$` + "`" + `]+)"|([^\s'"$;|&<>()` + "`" + `-][^\s'";|&<>()` + "`" + `]*))`

func rule(id, pattern string, keywords ...string) config.Rule {
	return config.Rule{RuleID: id, Regex: regexp.MustCompile(pattern), Keywords: keywords}
}

var detector = sync.OnceValue(func() *detect.Detector {
	stock, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		panic(fmt.Errorf("the built-in gitleaks rules: %w", err))
	}
	rules := stock.Config
	for _, r := range commandLineRules {
		rules.Rules[r.RuleID] = r
		for _, keyword := range r.Keywords {
			rules.Keywords[keyword] = struct{}{}
		}
	}
	d := detect.NewDetector(rules)
	d.IgnoreGitleaksAllow = true // or the text could exempt itself
	return d
})

// Prepare compiles the rules now, so that the first scan does not have to.
func Prepare() { detector() }

// Secrets are those found in some text, longest first.
type Secrets []string

// Find scans as much of each text as [Secrets.Hide] would keep at this limit.
func Find(limit int, texts ...string) Secrets {
	var all strings.Builder
	var first string
	for i, text := range texts {
		// The later texts are mostly parts of the first.
		if text = text[:min(len(text), limit+margin)]; i == 0 {
			first = text
		} else if strings.Contains(first, text) {
			continue
		}
		all.WriteString(text)
		all.WriteByte('\n')
	}
	var secrets Secrets
	for _, finding := range detector().DetectString(all.String()) {
		if finding.Secret != "" {
			secrets = append(secrets, finding.Secret)
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(secrets)
}

// Hide returns the first limit bytes of text as valid UTF-8, with each secret
// that starts there replaced by [Mark], and an ellipsis if it was cut.
func (s Secrets) Hide(text string, limit int) string {
	if len(s) == 0 && len(text) <= limit {
		return strings.ToValidUTF8(text, "\uFFFD")
	}
	var out strings.Builder
	at := 0
	for at < min(len(text), limit) {
		if i := slices.IndexFunc(s, func(secret string) bool { return strings.HasPrefix(text[at:], secret) }); i >= 0 {
			out.WriteString(Mark)
			at += len(s[i])
		} else {
			out.WriteByte(text[at])
			at++
		}
	}
	if at < len(text) {
		out.WriteString("…")
	}
	return strings.ToValidUTF8(out.String(), "\uFFFD")
}

// Text hides the secrets of one text.
func Text(text string, limit int) string { return Find(limit, text).Hide(text, limit) }
