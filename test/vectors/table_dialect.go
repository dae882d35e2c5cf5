package vectors

import "strings"

const (
	mostTokens       = 1000
	mostPolicyTokens = 200_000
	tokensAbout      = 11 // those that permitWhen puts about a condition, less the semicolon

	mostStars = mostTokens - tokensAbout - 3 // in a condition of two strings and a word
)

// dialectTable has sources on both sides of each border of the dialect.
// Where Cedar allows, one that leaves the dialect is good Cedar, so that nothing else breaks it.
var dialectTable = table{"dialect", begun, []row{
	{"characters-within", ok, holding(
		"\"\t\" == \"\\t\"", "\ttrue\r\n&&\ntrue", "true // comment\r\n", "\" \x7f\u0085\" != \"\"", `"\0\r\n\x1f" != ""`,
	)},
	{"control-characters", ok, func(s *story) {
		leaving("\"\x00\" != \"\"", "\"\x1f\" != \"\"", "true // \x1b\n", "\ftrue", "\vtrue")(s)
		leaving("\rtrue", "\r\r\ntrue", "true // comment\r && false\n")(s)
		s.breaks("user", permitAll+"\r")
	}},
	{"signs-in-strings-and-comments", ok, holding(
		`"a\"/" != "\\"`, `"//" != "/*"`, "\"\u00a0é\" != \"\"", "true // \" / \u00a0 \u2028 && false\n", "true /// \\\n",
	)},
	{"signs", ok, leaving(
		"\"a\nb\" != \"\"", "\"a\r\nb\" != \"\"", "\"a\\\n b\" != \"\"", `"a\" != ""`, "true /* comment */", "4 / 2 == 2",
		"\u0085true", "\u00a0true", "\u2028true", byteOrderMark+"true",
	)},
	{"negations-apart", ok, holding(`!(!true)`, `1 - (-1) == 2`, `1 != -1`, `!true != !false`, `"!!" != "--"`, "!// !-\nfalse")},
	{"negations-in-a-row", ok, leaving(`!!true`, `! !true`, "!// comment\n!true", `--1 == 1`, `1 - -1 == 2`, `!-1 == 1`, `-!true`)},
	{"words-like-extensions", ok, holding(
		`!(context has "ip")`, `{zip: 1, ip4: 1, ip_: 1, _ip: 1, IP: 1, decimals: 1, date_time: 1, Duration: 1} has zip`, "true // ip decimal datetime duration unknown\n",
		`!(resource is Unknown) && Zone::"unknown" != resource && {unknowns: 1} has unknowns`,
	)},
	{"extensions", ok, leaving(
		`ip("10.1.2.3").isIpv4()`, `decimal("1.5") == decimal("1.5")`, `datetime("2027-01-04") != 1`, `duration("1d") != 1`,
		`context has ip`, `resource is duration`, `"//" != ip("::1")`, `"\\" != ip("::1")`,
	)},
	{"unknown", ok, leaving(`true || unknown("a")`, `{unknown: 1} has "unknown"`)},
	{"has-without-a-path", ok, holding(
		`{a: {b: 1}} has a && {a: {b: 1}}.a has b`, `{a: context has tool}.a`, `"has a.b" != ""`, "context has tool // .a\n",
	)},
	{"has-with-a-path", ok, leaving(`{a: {b: 1}} has a.b`, "{a: {b: 1}} has // comment\n a . b", `true || context has "a".b`)},
	{"is-and-in-apart", ok, func(s *story) {
		holding(`resource is File && resource in Zone::"workspace"`, `if resource is File then (resource in resource) else false`, `"is File in" != ""`)(s)
		const inScope = `permit (principal is Agent in Agent::"claude", action, resource is File in Zone::"workspace");`
		s.policy(source("user", permitWhen("false")+"// {\n"+`@reason("{") `+inScope)).call(reading).decide()
	}},
	{"is-and-in-together", ok, leaving(
		`resource is File in Zone::"workspace"`, `resource is A::B in resource`, "resource is // ;\nFile in resource",
		`";" != "" && resource is File in resource`, `{a: 1} has a && resource is File in resource`, `true } unless { resource is File in resource`,
		`if resource is File then resource in resource else false`,
	)},
	{"escapes-like-a-star", ok, holding(
		`"\\x2a" like "\\x2*"`, `"\\u{2a}" != "*"`, `"\x29\x2b" == ")+"`, `"\u{12a}\u{2a0}\u{20a}" != "*"`, `"*" like "\*"`, "true // \"\\x2a\"\n",
	)},
	{"star-by-its-number", ok, func(s *story) {
		for _, escape := range []string{`\x2a`, `\x2A`, `\u{2a}`, `\u{00002A}`, `\u{0_2__a_}`, `\\\x2a`, `\"\x2a`} {
			leaving(`"a" like "`+escape+`"`, `"a" != "`+escape+`"`)(s)
		}
		s.breaks("user", `@reason("\x2a") `+permitAll)
	}},

	{"most-tokens", ok, holding(alternatives("!false"), alternatives("!// no tokens here\nfalse"))},
	{"most-tokens-in-each-rule", ok, func(s *story) { s.stands(strings.Repeat(permitWhen(alternatives("!false")), 2)) }},
	{"too-many-tokens", ok, func(s *story) {
		leaving(alternatives("(true)"), alternatives(`";" < "a"`), alternatives("(// ;\ntrue)"))(s)
		s.breaks("user", permitAll+permitWhen(alternatives("(true)")))
	}},
	{"most-tokens-in-a-policy", ok, func(s *story) {
		needs := source("needs", "hosts: [example.com]")
		s.trust(policyDigest(needs)).policy(append(fullSources("(true)"), needs)...).call(allow).decide()
	}},
	{"too-many-tokens-in-a-policy", ok, func(s *story) {
		s.policy(fullSources("(!false)")...).call(deny).decide()
		s.rules().call(allow).decide()
	}},
	{"most-stars", ok, func(s *story) {
		holding(matching("*", mostStars), matching("a*", mostStars), comparing("*", mostStars), comparing(`\\*`, mostStars))(s)
		s.stands(strings.Repeat(permitWhen(matching(`\*`, mostStars)), 2))
		s.stands(annotated(mostStars))
	}},
	{"too-many-stars", ok, func(s *story) {
		const stars = mostStars + 1
		leaving(matching("*", stars), matching("a*", stars), matching(`\*`, stars), comparing("*", stars), comparing(`\\*`, stars))(s)
		leaving(`"*" like "` + strings.Repeat("*", mostStars) + `"`)(s)
		s.breaks("user", annotated(stars))
	}},
	{"stars-outside-strings", ok, holding(alternatives("!// \"*\" *\nfalse"), longest("1 * ", 2, "1 > 0", 3))},
	{"most-stars-in-a-policy", ok, func(s *story) {
		needs := source("needs", `hosts: ["*.example.com"]`)
		s.trust(policyDigest(needs)).policy(append(starrySources(0), needs)...).call(allow).decide()
	}},
	{"too-many-stars-in-a-policy", ok, func(s *story) { s.policy(starrySources(1)...).call(deny).decide() }},
	// These are as deep as a rule can be without brackets, which tries a verifier's stack.
	{"longest-sum", ok, holding(longest("1 + ", 2, "1 > 0", 3))},
	{"longest-path", ok, holding("true || context" + longest(".a", 2, "", 4))},
	{"longest-else-if", ok, holding(longest("if false then false else ", 5, "true", 1))},
	{"most-conditions", ok, holding(longest("true } when { ", 4, "true", 1))},
	{"chain-of-100000", ok, leaving(strings.Repeat("false||", 100_000) + "true")},

	// The braces of a condition are the first of the brackets.
	{"32-deep", ok, holding(
		wrapped(31, "(", "true", ")"), wrapped(31, "[", "1", "]")+" != 1", wrapped(31, "{a: ", "1", "}")+" has a",
		wrapped(31, "(", "true", ")")+" && "+wrapped(31, "(", "\"([{\" != \"\" // ([{\n", ")"),
	)},
	{"33-deep", ok, leaving(
		wrapped(32, "(", "true", ")"), wrapped(32, "[", "1", "]")+" != 1", wrapped(32, "{a: ", "1", "}")+" has a",
		wrapped(8, "([{a: (", "1", ")}])")+" != 1", wrapped(32, `(")" != "" && `, "true", ")"), wrapped(32, "( // )\n", "true", ")"),
	)},

	{"every-layer-of-rules", ok, func(s *story) {
		text := permitWhen("!!true")
		s.breaks("profile", text)
		s.breaks("untrusted", text)
		s.trust(policyDigest(source("repository", text))).breaks("repository", text)
	}},
	{"not-for-needs", ok, func(s *story) {
		needs := source("needs", "ip: 10.0.0.0/8 --\x00")
		s.trust(policyDigest(needs)).rules(needs).call(reading).decide()
	}},
}}

// holding is the story of conditions that keep to the dialect, and are true.
func holding(conditions ...string) func(*story) {
	return func(s *story) {
		for _, condition := range conditions {
			s.holds(condition, reading)
		}
	}
}

// leaving is the story of conditions that each break a policy.
func leaving(conditions ...string) func(*story) {
	return func(s *story) {
		for _, condition := range conditions {
			s.breaks("user", permitWhen(condition))
		}
	}
}

// alternatives fills a rule exactly if the last has two tokens. Each bar is a token.
func alternatives(last string) string { return longest("false || ", 3, last, 2) }

// fullSources have all the tokens that a policy may, semicolons and dropped permits included, if the last alternative has three.
func fullSources(last string) []object {
	const rules, left = mostPolicyTokens / (mostTokens + 1), mostPolicyTokens % (mostTokens + 1)
	return []object{
		source("untrusted", strings.Repeat(permitWhen(alternatives("!false")), rules)),
		source("user", permitWhen(strings.Repeat("false || ", (left-tokensAbout-1-3)/3)+last)),
	}
}

// matching is three tokens and a pattern of so many parts. It is true if each part ends in a wildcard.
func matching(part string, parts int) string {
	return `"` + strings.Repeat(strings.Trim(part, `\*`), parts) + `" like "` + strings.Repeat(part, parts) + `"`
}

// comparing has as many tokens as matching, in a string that is no pattern. Its sign is two tokens, so it has one part fewer.
func comparing(part string, parts int) string { return `"" != "` + strings.Repeat(part, parts-1) + `"` }

// annotated has as many tokens as a rule with matching, as an annotation takes five and its condition one.
func annotated(stars int) string {
	return `@reason("` + strings.Repeat("*", stars-3) + `") ` + permitWhen("true")
}

// starrySources have all the tokens that a policy may, nearly all as stars, and then some more.
func starrySources(more int) []object {
	const rules, left = mostPolicyTokens / (mostTokens + 1), mostPolicyTokens % (mostTokens + 1)
	return []object{
		source("untrusted", strings.Repeat(permitWhen(matching("*", mostStars)), rules)),
		source("user", permitWhen(matching("*", left-tokensAbout-1-3+more))),
	}
}

// longest repeats a link as often as one rule has room for, beside some other tokens.
func longest(link string, linkTokens int, end string, otherTokens int) string {
	return strings.Repeat(link, (mostTokens-tokensAbout-otherTokens)/linkTokens) + end
}

func wrapped(depth int, left, middle, right string) string {
	return strings.Repeat(left, depth) + middle + strings.Repeat(right, depth)
}
