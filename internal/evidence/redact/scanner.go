package redact

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
	"github.com/zricethezav/gitleaks/v8/detect"
)

// commandLineRules find what gitleaks leaves alone because it does not look
// random: a password that is known only by its place in a command.
var commandLineRules = []ownRule{
	rule("url-password", `://[^/\s:@]*:([^/\s]+)@`, "://"),
	rule("url-token", `(?i)[?&][\w-]*(?:token|secret|signature|sig|key)=([^&\s'"$]{6,})`, "token=", "secret=", "signature=", "sig=", "key="),
	rule("password-flag", `(?i)--[\w-]*(?:password|passwd|passphrase|token|secret|api-key)[= ]+`+value, "-pass", "-token", "-secret", "-api-key"),
	rule("password-variable", `(?:(?i:password|passwd|passphrase|token|secret|(?:api|access|secret)_?key)|PASS|_PWD|_KEY)=`+value, "pass", "_pwd=", "token=", "secret=", "key="),
	rule("password-setting", `(?i)\bset +[\w./:-]*(?:password|secret|token|_key)\w* +(?:(?:--body|-b)[= ]+)?`+value, "set "),
	rule("stored-secret", `\bsecret +set +\S+ [^\n|;]*?(?:--body|-b)[= ]+`+value, "secret "),
	rule("piped-password", `\b(?:echo|printf) +(?:-n +)?`+value+` *\| *(?:sudo +-S|[^\n|;]*(?:--password-stdin|--with-token))`, "sudo", "-stdin", "--with-token"),
	rule("openssl-password", `\bpass:`+value, "pass:"),
	rule("cookie", `(?i)cookie: *([^\n'"$]+)`, "cookie:"),
	rule("password-field", `(?i)(?:password|passwd|secret|token|api_?key)"\s*:\s*"([^"]+)"`, `password"`, `passwd"`, `secret"`, `token"`, `key"`),
	rule("authorization-header", `(?i)authorization: *(?:bearer|basic|token) +([^\s'"$]+)`, "authorization:"),
	rule("short-password-flag", `\b(?:(?:mysql\w*|mariadb)\b[^\n|;]* -p|sshpass +-p *|docker +login\b[^\n|;]* -p *|redis-cli\b[^\n|;]* -a *)`+value,
		"mysql", "mariadb", "sshpass", "docker", "redis-cli"),
}

// value is a literal shell word. What a variable or substitution gives is not in the text.
const value = `(?:'([^']+)'|"([^"$` + "`" + `]+)"|([^\s'"$;|&<>()` + "`" + `-][^\s'";|&<>()` + "`" + `]*))`

type ownRule struct {
	id, pattern string
	keywords    []string
}

func rule(id, pattern string, keywords ...string) ownRule { return ownRule{id, pattern, keywords} }

// An index finds the few rules whose keywords a text has. Gitleaks would visit
// every rule to learn that, which costs a tenth of a whole hook call.
type index [256][]keyword // by first byte

type keyword struct {
	text, rule string
	detector   func() *detect.Detector // of that rule alone
}

var scanner = sync.OnceValue(func() *index {
	var stock config.ViperConfig
	must(toml.Unmarshal([]byte(config.DefaultConfig), &stock))
	rules := stock.Rules
	stock.Rules, stock.MinVersion = nil, ""
	general := sync.OnceValue(func() []*config.Allowlist { return translate(stock).Allowlists })

	var ix index
	add := func(id string, keywords []string, compile func() config.Rule) {
		// Compiling all the rules would be most of what a short command costs.
		detector := sync.OnceValue(func() *detect.Detector {
			one := config.Config{Rules: map[string]config.Rule{id: compile()}, Keywords: map[string]struct{}{}, Allowlists: general()}
			for _, word := range keywords {
				one.Keywords[strings.ToLower(word)] = struct{}{}
			}
			d := detect.NewDetector(one)
			d.IgnoreGitleaksAllow = true // or the text could exempt itself
			return d
		})
		for _, word := range keywords {
			word = strings.ToLower(word)
			ix[word[0]] = append(ix[word[0]], keyword{word, id, detector})
		}
	}
	// The one stock rule without keywords is about file names.
	for i, r := range rules {
		add(r.ID, r.Keywords, func() config.Rule { return translate(config.ViperConfig{Rules: rules[i : i+1]}).Rules[r.ID] })
	}
	for _, r := range commandLineRules {
		add(r.id, r.keywords, func() config.Rule {
			return config.Rule{RuleID: r.id, Regex: regexp.MustCompile(r.pattern), Keywords: r.keywords}
		})
	}
	return &ix
})

// translating guards the globals that gitleaks keeps while it compiles.
var translating sync.Mutex

func translate(raw config.ViperConfig) config.Config {
	translating.Lock()
	defer translating.Unlock()
	compiled, err := raw.Translate()
	must(err)
	return compiled
}

func must(err error) {
	if err != nil {
		panic(fmt.Errorf("the built-in gitleaks rules: %w", err))
	}
}

func (ix *index) scan(text string) (secrets Secrets) {
	var used []string
	lower := strings.ToLower(text)
	for i := range len(lower) {
		for _, k := range ix[lower[i]] {
			if !strings.HasPrefix(lower[i:], k.text) || slices.Contains(used, k.rule) {
				continue
			}
			used = append(used, k.rule)
			for _, finding := range k.detector().DetectString(text) {
				if finding.Secret != "" {
					secrets = append(secrets, finding.Secret)
				}
			}
		}
	}
	return secrets
}
