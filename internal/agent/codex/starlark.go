package codex

import (
	"regexp"
	"slices"
	"strings"
)

var starlarkToken = regexp.MustCompile(`(?s)#[^\n]*|""".*?"""|'''.*?'''|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|\S`)

// parseRulesFile reads Codex's rules, which are a Starlark program, as calls with
// literal arguments. It does not run one that is more than that, but asks about
// every command that starts with one of its strings.
func parseRulesFile(data []byte) (rules []prefixRule, _ error) {
	tokens := slices.DeleteFunc(starlarkToken.FindAllString(string(data), -1), func(token string) bool { return token[0] == '#' })
	p := starlark{tokens: tokens}
	for len(p.tokens) > 0 && !p.failed {
		if name, rule := p.call(); name == "prefix_rule" {
			rules = append(rules, rule)
		}
	}
	if !p.failed {
		return rules, nil
	}
	rules = nil
	for _, token := range tokens {
		text, _ := starlarkString(token)
		for word := range strings.FieldsSeq(text) {
			rules = append(rules, prefixRule{[][]string{{word}}, "prompt"})
		}
	}
	return rules, nil
}

type starlark struct {
	tokens []string
	failed bool
}

func (p *starlark) next() (token string) {
	if len(p.tokens) == 0 {
		p.failed = true
		return ""
	}
	token, p.tokens = p.tokens[0], p.tokens[1:]
	return token
}

func (p *starlark) skip(token string) bool {
	found := len(p.tokens) > 0 && p.tokens[0] == token
	if found {
		p.tokens = p.tokens[1:]
	}
	return found
}

func (p *starlark) expect(token string) { p.failed = !p.skip(token) || p.failed }

// items calls item for each of a list that ends in closer.
func (p *starlark) items(closer string, item func()) {
	for !p.failed && !p.skip(closer) {
		item()
		if !p.skip(",") {
			p.expect(closer)
			return
		}
	}
}

func (p *starlark) call() (name string, rule prefixRule) {
	name = p.next()
	p.expect("(")
	p.items(")", func() {
		argument := p.next()
		p.expect("=")
		if argument == "pattern" {
			p.expect("[")
			p.items("]", func() { rule.pattern = append(rule.pattern, p.strings()) })
		} else if value := p.strings(); argument == "decision" {
			rule.decision = strings.Join(value, "")
		}
	})
	return name, rule
}

// strings reads a string or a list, and returns every string in it.
func (p *starlark) strings() (all []string) {
	if p.skip("[") {
		p.items("]", func() { all = append(all, p.strings()...) })
		return all
	}
	text, isString := starlarkString(p.next())
	p.failed = p.failed || !isString
	return []string{text}
}

var starlarkEscapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`, `\n`, "\n", `\t`, "\t")

func starlarkString(token string) (text string, isString bool) {
	for _, quote := range []string{`"""`, `'''`, `"`, `'`} {
		if len(token) >= 2*len(quote) && strings.HasPrefix(token, quote) {
			return starlarkEscapes.Replace(token[len(quote) : len(token)-len(quote)]), true
		}
	}
	return "", false
}
