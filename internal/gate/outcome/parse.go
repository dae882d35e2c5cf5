package outcome

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/evidence/redact"
)

// Limits, each far above real use.
const (
	MaxPlan    = 64 << 10
	maxItems   = 100
	maxBraces  = 4 // each multiplies the work of a match
	maxTimeout = 6 * time.Hour
)

const maxName = 64

// isName reports whether text is short, starts with a letter or a digit, and has only those and some signs.
func isName(text, signs string) bool {
	isOther := func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune(signs, c)
	}
	return text != "" && utf8.RuneCountInString(text) <= maxName && !strings.ContainsAny(text[:1], signs) && !strings.ContainsFunc(text, isOther)
}

// Parse reads an outcome's file. Its errors name the file and the line.
func Parse(name string, data []byte) (p Plan, err error) {
	if len(data) > MaxPlan {
		return p, fmt.Errorf("%s: the file is over the limit of %d kB", name, MaxPlan>>10)
	}
	if err := config.Decode(name, data, &p); err != nil {
		return p, err
	}
	if key, item, why := p.fault(); why != "" {
		return p, fmt.Errorf("%s:%d: %s", name, config.LineOfItem(data, key, item), why)
	}
	return p, nil
}

// fault returns where the plan is wrong, and why, if it is.
func (p Plan) fault() (key string, item int, why string) {
	switch {
	case !isName(p.ID, "._-"):
		return "id", -1, "an outcome needs an id of up to 64 letters, digits, dots, hyphens and underscores"
	case strings.TrimSpace(p.Goal) == "":
		return "goal", -1, "an outcome needs a goal"
	case len(p.Scope) == 0:
		return "scope", -1, `an outcome needs a scope, such as ["src/**"]`
	case len(p.Checks)+len(p.Criteria) == 0:
		return "checks", -1, "an outcome needs a check or a criterion, or nothing would show that it is done"
	case max(len(p.Route), len(p.Scope), len(p.Deferred), len(p.Criteria), len(p.Checks), len(p.Advances)) > maxItems:
		return "id", -1, fmt.Sprintf("a list has more than %d items", maxItems)
	}
	for _, list := range []struct {
		key   string
		n     int
		fault func(int) string
	}{
		{"goal", 1, func(int) string { return textFault(p.Goal) }},
		{"route", len(p.Route), func(i int) string { return textFault(p.Route[i]) }},
		{"scope", len(p.Scope), func(i int) string { return globFault(p.Scope[i]) }},
		{"deferred", len(p.Deferred), func(i int) string { return cmp.Or(textFault(p.Deferred[i].What), globFault(p.Deferred[i].Paths...)) }},
		{"criteria", len(p.Criteria), func(i int) string { return textFault(p.Criteria[i]) }},
		{"checks", len(p.Checks), func(i int) string { return p.Checks[i].fault(p.Checks[:i]) }},
	} {
		for i := range list.n {
			if why := list.fault(i); why != "" {
				return list.key, i, why
			}
		}
	}
	return "", 0, ""
}

func (c Check) fault(earlier []Check) string {
	switch {
	case !isName(c.Name, "._-: "):
		return "a check needs a short name"
	case slices.ContainsFunc(earlier, func(e Check) bool { return e.Name == c.Name }):
		return fmt.Sprintf("there is already a check named %q", c.Name)
	case strings.TrimSpace(c.Run) == "":
		return "a check needs a command to run"
	case c.Limit() <= 0 || c.Limit() > maxTimeout:
		return fmt.Sprintf("a timeout is a time such as 90s or 15m, of at most %v", maxTimeout)
	}
	return textFault(c.Run)
}

func textFault(text string) string {
	if strings.TrimSpace(text) == "" {
		return "this is empty"
	} else if len(redact.Find(MaxPlan, text)) > 0 {
		return "this seems to hold a secret, and a plan goes into the ledger: keep it in a file that .writ/needs.yaml lists"
	}
	return ""
}

func globFault(globs ...string) string {
	for _, glob := range globs {
		if clean := path.Clean(glob); !doublestar.ValidatePattern(glob) || strings.Count(glob, "{") > maxBraces ||
			strings.ContainsAny(clean[:1], "/!~") || clean == "." || strings.HasPrefix(clean+"/", "../") || strings.Contains(glob, `\`) ||
			strings.ContainsFunc(glob, unicode.IsControl) { // as YAML reads "src\tests"
			return fmt.Sprintf(`%q is not a glob from the top of the workspace, with slashes, such as "src/**" or "**"`, glob)
		}
	}
	return ""
}
