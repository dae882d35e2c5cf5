package flags

import (
	"strings"

	"github.com/writ/writ/internal/guard/shell/value"
)

// Parse reads arguments as GNU programs do, with options anywhere before "--".
func (s Spec) Parse(args []value.Value) *Line {
	p := parser{spec: s, rest: args, line: &Line{Dashes: -1}}
	for p.options(); len(p.rest) > 0 && p.line.Dashes < 0; p.options() {
		p.line.Operands = append(p.line.Operands, *p.next())
	}
	p.line.Operands = append(p.line.Operands, p.rest...)
	return p.line
}

// ParseLeading reads options up to the first operand, as wrappers and interpreters do.
// It also stops after any of the final options.
func (s Spec) ParseLeading(args []value.Value, final ...string) *Line {
	p := parser{spec: s, rest: args, final: final, line: &Line{Dashes: -1}}
	p.options()
	p.line.Operands = p.rest
	return p.line
}

type parser struct {
	spec  Spec
	rest  []value.Value
	final []string
	line  *Line
}

func (p *parser) next() *value.Value {
	word := &p.rest[0]
	p.rest = p.rest[1:]
	return word
}

func (p *parser) stray(word *value.Value) {
	if p.line.Stray == nil {
		p.line.Stray = word
	}
}

// options reads up to the next operand.
func (p *parser) options() {
	for len(p.rest) > 0 && p.rest[0].MayBeFlag() {
		word := &p.rest[0]
		if word.Splits {
			p.stray(word)
		}
		switch start := word.Start(); {
		case word.Is("--"):
			p.next()
			p.line.Dashes = len(p.line.Operands)
			return
		case strings.HasPrefix(start, "--"):
			p.long(p.next())
		case strings.HasPrefix(start, "-"):
			p.short(p.next())
		default:
			p.stray(word)
			return
		}
		if n := len(p.line.Options); n > 0 && (&Line{Options: p.line.Options[n-1:]}).Has(p.final...) {
			return
		}
	}
}

func (p *parser) long(word *value.Value) {
	name, _, attached := strings.Cut(word.Start(), "=")
	option, listed := p.spec[name]
	if !listed || !attached && !word.Known() || attached && option.Role == Switch {
		p.stray(word)
	}
	if !listed {
		option = p.spec.abbreviated(name)
	}
	if attached {
		given := word.From(len(name) + 1)
		option.Value = &given
	}
	p.add(option, word)
}

// abbreviated returns the one listed option that name begins, or else a switch of that name.
func (s Spec) abbreviated(name string) Option {
	found, count := Option{}, 0
	for full, option := range s {
		if strings.HasPrefix(full, name) {
			found, count = option, count+1
		}
	}
	if count != 1 {
		return Option{Name: name}
	}
	return found
}

// maxCluster is more letters than any real cluster of options has.
const maxCluster = 64

func (p *parser) short(word *value.Value) {
	start := word.Start()
	if count, listed := p.spec["-#"]; listed && word.Numeric() {
		p.add(count, word)
		return
	}
	for i := 1; i < min(len(start), maxCluster); i++ {
		option, listed := p.spec["-"+start[i:i+1]]
		if !listed {
			p.stray(word)
			option.Name = "-" + start[i:i+1]
		}
		if option.Role == Switch {
			p.add(option, word)
			continue
		}
		if i+1 < len(start) || !word.Known() {
			given := word.From(i + 1)
			option.Value = &given
		}
		// If the unknown end of -n"$x" is empty, the next word is the value.
		if i+1 == len(start) && !word.Known() {
			p.stray(word)
		}
		p.add(option, word)
		return
	}
	if !word.Known() || len(start) > maxCluster {
		p.stray(word)
	}
}

// add records an option, and takes the values that it still needs.
func (p *parser) add(option Option, word *value.Value) {
	needed := 0
	if option.Role == Pair {
		needed = 2
	} else if option.Role >= Setting && option.Value == nil {
		needed = 1
	}
	for range needed {
		if len(p.rest) == 0 {
			p.stray(word)
			break
		}
		given := p.next()
		// Where the option is a mere switch, its supposed value would be obeyed.
		if given.Splits || option.Role == Setting && given.MayBeFlag() && !given.Numeric() {
			p.stray(given)
		}
		option.Value, option.Late = given, len(p.line.Operands) > 0
	}
	p.line.Options = append(p.line.Options, option)
}
