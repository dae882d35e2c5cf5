package vectors

import (
	"fmt"
	"strings"
)

var (
	kinds   = []string{"read", "write", "delete", "execute", "network", "secret", "unknown"}
	zones   = []string{"workspace", "home", "temp", "unknown", ""}
	targets = []string{"", "git", "/home/ada/shop", "/home/ada/shop/a.go", `C:\a`, "example.com", "10.0.0.1", "é*\U0001F600"}
)

// question is a call's effects, and where it runs.
func (d dice) question() object {
	var effects []object
	for range d.IntN(4) {
		e := file(pick(d, kinds...), pick(d, targets...), pick(d, zones...), pick(d, traits...), pick(d, "mcp", "reader", "novel"))
		effects = append(effects, by(pick(d, "", "git", "make"), e))
	}
	return merge(does(effects...), object{"shell": d.oneIn(2), "boxed": d.oneIn(2)})
}

// rules are mostly well typed, since one error denies everything and hides the rest.
func (d dice) rules() string {
	var text strings.Builder
	for range 1 + d.IntN(4) {
		fmt.Fprintf(&text, "%s (%s, %s, %s) %s { %s };\n",
			pick(d, "permit", "permit", "@contain permit", `@review("low") permit`, `@review("high") permit`, `@review("medium") forbid`, "forbid"),
			pick(d, "principal", "principal", "principal", `principal == Agent::"claude"`, "principal is Agent"),
			pick(d, "action", "action", "action == "+d.action(), "action in ["+d.action()+", "+d.action()+"]"),
			pick(d, "resource", "resource", "resource", "resource is File", "resource in "+d.zone(), "resource is File in "+d.zone()),
			pick(d, "when", "unless"), d.condition(3))
	}
	if d.oneIn(2) {
		text.WriteString(pick(d, "", `@contain `, `@review("medium") `) + permitAll)
	}
	return text.String()
}

func (d dice) action() string { return `Action::"` + pick(d, kinds...) + `"` }

func (d dice) zone() string { return `Zone::"` + pick(d, zones...) + `"` }

func (d dice) text() string {
	if d.oneIn(2) {
		return pick(d, "resource.name", "context.command", "context.workspace", `context["tool"]`, `(if resource has relative then resource.relative else "")`)
	}
	return `"` + strings.ReplaceAll(pick(d, targets...), `\`, `\\`) + `"`
}

func (d dice) number() string {
	return pick(d, "0", "1", "-1", "2 * 3", "7 - 9", "-(4)", "(if context.shell then 1 else 2)", "9223372036854775807")
}

func (d dice) condition(depth int) string {
	if d.oneIn(80) {
		return pick(d, "context.missing", "1", `resource.relative == "a.go"`, "9223372036854775807 + 1 > 0", "resource.name.isIpv4()", "!!true", `"a" < "b"`, `resource.getTag("a")`)
	}
	if depth > 0 && !d.oneIn(3) {
		a, b, c := d.condition(depth-1), d.condition(depth-1), d.condition(depth-1)
		return pick(d, a+" && "+b, a+" || "+b, "!("+a+")", "("+a+") == ("+b+")", "(if "+a+" then "+b+" else "+c+")", "{a: "+a+"}.a", "["+a+", "+b+"].contains("+c+")")
	}
	return pick(d,
		"true", "context.shell", "context.boxed", "context."+strings.ReplaceAll(pick(d, traits...), "-", "_"),
		d.text()+pick(d, " == ", " != ")+d.text(),
		d.text()+` like "`+pick(d, "*", "", "*.go", "/home/*/shop*", `*\**`, "*é*", `C:\\*`, "g*t")+`"`,
		d.number()+pick(d, " < ", " <= ", " > ", " >= ", " == ")+d.number(),
		"resource is "+pick(d, "File", "Program", "Tool", "Host", "Variable", "Unknown"),
		"resource in ["+d.zone()+", "+d.zone()+"]", "action == "+d.action(),
		pick(d, "resource", "context", "principal", "action")+" has "+pick(d, "name", "relative", "tool", `"runs-later"`),
		"["+d.text()+", "+d.text()+"]."+pick(d, "containsAny", "containsAll")+"(["+d.text()+"])",
		`resource.hasTag("a")`, d.text()+" == "+d.number(),
	)
}
