package vectors

import "strings"

const permitAll = "permit (principal, action, resource);"

func permitWhen(condition string) string {
	return "permit (principal, action, resource) when { " + condition + " };"
}

// holds expects a condition to be true of a call: a user's rule with it is all that allows the call.
func (s *story) holds(condition string, call ...object) {
	s.policy(source("user", permitWhen(condition))).call(merge(allow, call...)).decide()
}

// breaks expects a source to make a policy deny a call with no effects, which any other policy allows.
func (s *story) breaks(layer, text string) {
	s.policy(source("profile", permitAll), source(layer, text)).call(deny).decide()
}

// stands expects the opposite of a user's source.
func (s *story) stands(text string) { s.policy(source("user", text)).call(allow).decide() }

func (s *story) relativeIs(workspace, target, relative string) {
	s.enter("in "+workspace+" for "+target, workspace)
	s.holds(`resource.relative == "`+strings.ReplaceAll(relative, `\`, `\\`)+`"`, does(file("read", target, "workspace")))
}

var traits = strings.Fields(`asked carries-secret credentials destructive downloaded everything guard incidental interactive modelled
	names-only operator out-of-scope privileged publishes reachable reader recursive runs-later toolchain unboxed vital`)

func by(command string, e object) object { return merge(e, object{"command": command}) }

// rulesTable is honest throughout. A verdict one rank off either way is a finding, so each decision pins a rank.
var rulesTable = table{"rules", begun, []row{
	{"resources", ok, func(s *story) {
		s.holds(`resource == Program::"git" && action == Action::"execute"`, does(effect("execute", "git")))
		s.holds(`resource == Tool::"db.query" && !(context has mcp)`, does(effect("execute", "db.query", "mcp")))
		s.holds(`resource is Host && resource.name like "*.example.com" && !(resource has relative)`, does(effect("network", "api.example.com", "mcp")))
		s.holds(`resource == Unknown::"" && !(resource in Zone::"unknown")`, does(object{"kind": "unknown"}))
		s.holds(`resource == Variable::"TOKEN"`, does(effect("secret", "TOKEN")))
		s.holds(`resource is File && resource in Zone::"home" && resource.relative == ""`, does(file("secret", "/home/ada/.netrc", "home")))
		s.holds(`resource is File && resource in Zone::"unknown"`, does(effect("delete", "$X")))
		s.holds(`resource is Program && !(resource in Zone::"workspace")`, does(file("execute", "./run", "workspace")))
		s.holds(`resource == File::"a\"b\\c\n\u{1F600}"`, does(effect("read", "a\"b\\c\n\U0001F600")))
	}},
	{"context", ok, func(s *story) {
		s.holds(`principal == Agent::"claude" && context.workspace == "/home/ada/shop" && context.tool == "Bash" &&
			context.command == "git push" && context.shell && !context.boxed`, inShell, does(by("git push", effect("execute", "git"))))
		for _, trait := range traits {
			var tests []string
			for _, other := range traits {
				test := "context." + strings.ReplaceAll(other, "-", "_")
				if other != trait {
					test = "!" + test
				}
				tests = append(tests, test)
			}
			s.holds(strings.Join(tests, " && "), does(effect("execute", "x", trait)))
		}
		s.holds(`!context.boxed && !context.runs_later && !(context has novel)`, does(effect("execute", "x", "boxed", "runs_later", "novel")))
	}},
	{"relative", ok, func(s *story) {
		s.relativeIs("/w", "/w/src/a.go", "src/a.go")
		s.relativeIs("/w", "/w", ".")
		s.relativeIs("/w", "/w/", ".")
		s.relativeIs("/w", "/w//a", "/a")
		s.relativeIs("/w", "/wide/a", "ide/a")
		s.relativeIs("/w", "/elsewhere/a", "elsewhere/a")
		s.relativeIs("/w", `/w/a\b`, `a\b`)
		s.relativeIs("", `a\b`, `a\b`)
		s.relativeIs("/é", "/é/ü", "ü")
	}},
	{"windows-paths", ok, func(s *story) {
		s.relativeIs(`C:\shop`, `C:\shop\src\a.go`, "src/a.go")
		s.relativeIs(`C:\shop`, `C:\shop\`, ".")
		s.relativeIs(`C:\shop`, `c:\shop\a`, "c:/shop/a")
		s.relativeIs(`\\host\share`, `\\host\share\a\b`, "a/b")
	}},
	{"profile-sees-no-names", ok, func(s *story) {
		nameless := permitWhen(`principal == Agent::"" && resource == File::"" && resource.name == "" && resource.relative == "." &&
			context.workspace == "" && context.tool == "" && context.command == "" && resource in Zone::"workspace"`)
		read := does(by("cat main.go", file("read", "/home/ada/shop/main.go", "workspace")))
		s.policy(source("profile", nameless)).call(allow, read).decide()
		s.policy(source("user", nameless)).call(deny, read).decide()
	}},
	{"user-rules-tell-alike-effects-apart", ok, func(s *story) {
		s.rules(source("user", `forbid (principal, action, resource is File) when { resource.relative like "secrets/*" };`))
		open, closed := file("read", "/home/ada/shop/a", "workspace"), file("read", "/home/ada/shop/secrets/a", "workspace")
		s.call(allow, does(open)).decide()
		s.call(deny, does(open, closed)).decide()
		s.call(allow, does(open)).decide()
	}},
	{"lowest-permit-and-highest-forbid", ok, func(s *story) {
		s.policy(source("user", `@review("high") `+permitAll+`
			@review("low") permit (principal, action == Action::"read", resource);
			@review("medium") forbid (principal, action, resource) when { context.asked };
			@contain("false") permit (principal, action == Action::"write", resource);`))
		s.call(low, does(effect("read", "a"))).decide()
		s.call(medium, does(effect("read", "a", "asked"))).decide()
		s.call(high, does(effect("delete", "a", "asked"))).decide()
		s.call(high, does(effect("write", "a"))).decide()
		s.call(contain, inBox, does(effect("write", "a"))).decide()
		s.policy(source("user", `@review("low") forbid (principal, action, resource);`)).call(reading, deny).decide()
	}},
	{"same-id-twice", ok, func(s *story) {
		s.policy(source("user", `@id("a") `+permitAll+`@id("a") @review("low") forbid (principal, action, resource);`), source("user", `@id("a") `+permitAll))
		s.call(reading, low).decide()
	}},
	{"no-effects", ok, func(s *story) {
		s.call(allow, inShell).decide()
		s.call(contain, inBox, does()).decide()
		s.policy(source("user", "@contain "+permitAll)).call(allow, inBox).decide()
	}},
	{"shared-openings", ok, func(s *story) {
		s.rules(source("user", `permit (principal, action in [Action::"network", Action::"secret", Action::"write"], resource);`))
		opening, rider := by("npm ci", effect("network", "example.com")), by("make", effect("execute", "make"))
		inOneBox := func(rank object, effects ...object) { s.call(rank, inBox, does(effects...)).decide() }
		inOneBox(medium, opening, rider)
		inOneBox(medium, by("eval", effect("unknown", "", "reader")), opening)
		inOneBox(medium, effect("secret", "TOKEN"), effect("execute", "make"))
		inOneBox(medium, effect("write", "$X"), rider)
		inOneBox(high, opening, rider, effect("execute", "sudo", "privileged"))
		inOneBox(contain, opening, by("npm ci", rider))
		inOneBox(contain, opening, by("npm ci", effect("unknown", "")))
		inOneBox(contain, opening, rider, by("make", effect("secret", "TOKEN")))
		inOneBox(contain, opening, effect("execute", "ls", "reader"), effect("execute", "cp", "modelled"))
		inOneBox(contain, file("write", "/home/ada/shop/a", "workspace"), rider)
	}},
	{"evaluation-errors", ok, func(s *story) {
		for _, condition := range []string{
			`context.missing`, `resource.size > 1`, `principal.name == "claude"`, `context.tool < 3`, `"text"`,
			`9223372036854775807 + 1 > 0`, `context.tool.isLoopback()`, `context.tool.lessThan("a")`,
		} {
			s.rules(source("user", permitWhen(condition))).call(reading, deny).decide()
			s.call(allow).decide()
		}
		s.rules(source("user", permitWhen(`resource.relative == "a"`)))
		s.call(deny, does(file("read", "a", "workspace"), effect("execute", "ls", "reader"))).decide()
	}},
	{"errors-that-are-not-reached", ok, func(s *story) {
		s.rules(source("user", `forbid (principal, action == Action::"network", resource) when { context.missing };
			forbid (principal, action, resource) when { context.shell && context.missing };
			forbid (principal, action, resource) when { false } when { context.missing };`))
		s.call(reading).decide()
	}},
	{"cedar-expressions", ok, func(s *story) {
		for _, condition := range []string{
			`[1, 2].containsAll([2, 2]) && [].isEmpty()`,
			`if context["shell"] then false else {a: {b: 1}}.a has b`, `"a*b" like "a\**" && !("ab" like "a\**")`, `-9223372036854775808 < 2 * 3 - 7`,
		} {
			s.holds(condition, reading)
		}
	}},
	{"broken", ok, func(s *story) {
		for _, text := range []string{
			"permit everything", "permit (principal, action, resource)", "permit (principal == ?principal, action, resource);",
			`@advice("x") ` + permitAll, `@review("grave") ` + permitAll, `@review ` + permitAll, `@contain @review("low") ` + permitAll,
			`@contain forbid (principal, action, resource);`, `@id("a") @id("b") ` + permitAll, byteOrderMark + byteOrderMark + permitAll,
		} {
			s.breaks("user", text)
		}
		s.breaks("untrusted", `@advice("x") `+permitAll)
	}},
	{"not-broken", ok, func(s *story) {
		for _, text := range []string{
			"", "// only a comment", byteOrderMark + permitAll, asCRLF(profile), `@id @reason ` + permitAll,
		} {
			s.stands(text)
		}
	}},
}}
