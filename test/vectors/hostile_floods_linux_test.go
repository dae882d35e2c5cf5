package vectors

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

func flooding(parts ...func(*flood)) hostility {
	return func(s *story) (iter.Seq[string], ending) {
		f := &flood{story: s}
		for _, part := range parts {
			part(f)
		}
		return f.signed()
	}
}

// fullTables has replay hold all that it may, but for room for a few more runs.
func fullTables(f *flood) {
	f.repeat(500_000-100, func() { f.add("run", object{"run": serial, "workspace": "/" + serial}) })
	f.repeat(10_000, func() { f.call(editing, object{"call": "asks-" + serial, "request": serial}).queue() })
	f.repeat(window, func() { f.call(allow, inShell, object{"call": serial, "action_hash": serial}).decide() })
}

// linesOfValues are as long as a line may be, and have almost as many values.
func linesOfValues(pairs int) func(*flood) {
	return func(f *flood) {
		members := object{}
		for i := range mostValues - 100 {
			members[fmt.Sprintf("m%026d", i)] = object{}
		}
		f.repeat(pairs, func() {
			f.start(object{"code": members}).start()
			f.call(reading, does(file("read", "a", "workspace", slices.Repeat([]string{strings.Repeat("t", 30)}, mostValues-100)...))).decide()
		})
	}
}

func mostEffects(f *flood) {
	var effects []object
	for i := range 20_000 {
		effects = append(effects, file("read", fmt.Sprintf("%0360d", i), "workspace"))
	}
	f.repeat(1, func() { f.enter("reader", "/read").rules().call(allow, does(effects...)).decide() })
}

// hugeIDs would pass the bound if replay kept ids whole.
func hugeIDs(f *flood) {
	id := serial + strings.Repeat("x", 4*mebibyte)
	f.repeat(6, func() {
		f.add("run", object{"run": id}).add("trust", object{"workspace": id})
		f.call(editing, object{"request": id}).queue()
		f.call(listing, object{"call": id}).decide().execute()
	})
}

// hugeNamesInATeam would pass the bound if replay kept conflicts and reservations whole.
func hugeNamesInATeam(f *flood) {
	huge := object{"id": "id-" + serial, "machine": serial + strings.Repeat("x", 4*mebibyte)}
	f.repeat(1, func() { alone(f.story) })
	f.repeat(24, func() { f.draw("pay", "61").with(huge).clash("upheld", "0", "reserve") })
	f.repeat(24, func() { f.draw("pay", "0").with(huge).reserve() })
}

// openOutcomes each weigh one, though each has a basis, a round, and a check that passed and then failed.
func openOutcomes(f *flood) {
	f.repeat(mostWeight-1, func() { bareTask(f).check("", true).check("", false) })
}

// outcomesWithPackets spread the weight so that each outcome needs every kind of table.
func outcomesWithPackets(f *flood) {
	f.repeat(mostWeight/5, func() { bareTask(f).check("", true).waive("").review("") })
}

func bareTask(f *flood) task {
	return f.task(object{"outcome": serial, "plan": absent, "tree": absent, "round": absent}).
		needs(object{"checks": absent, "rules": absent, "criteria": absent}).with(object{"basis": serialBasis}).begin()
}

// A rule is Cedar text that permits everything, and at least its number of tokens.
type rule struct {
	text   string
	tokens int
}

var shortestRule = rule{"permit(principal,action,resource);", 9}

// starryRule spends its tokens on a pattern, whose letters take its share of the text.
var starryRule = rule{patternRule(mostPolicyText / (mostPolicyTokens / mostTokens)), mostTokens + 1}

// dense has several policies, as a verifier may keep more than one compiled.
func dense(condition string) hostility {
	longest := rule{permitWhen(condition), mostTokens + 1}
	return flooding(policiesOf(2, longest, 0), largestPolicies(1, longest))
}

func largestPolicies(n int, r rule) func(*flood) { return policiesOf(n, r, mostPolicyText) }

// policiesOf repeat a rule for all the tokens that a policy may have, but for those of a last rule. That one has a pattern
// with the most stars, whose letters cost no tokens and fill the text up to a size.
// All differ, and each is in force in a workspace of its own.
func policiesOf(n int, r rule, size int) func(*flood) {
	return func(f *flood) {
		f.each(n, func(i int) {
			name := fmt.Sprint("dense-", size, "-", i)
			text := strings.Repeat(r.text, (mostPolicyTokens-mostTokens-1)/r.tokens) + "// " + name + "\n"
			text += patternRule(size - len(text))
			f.enter(name, "/"+name).policy(source("user", text)).call(reading).decide()
		})
	}
}

// patternRule has the most stars, and as many letters between them as fit in a size. It permits everything.
func patternRule(size int) string {
	const stars = mostStars - 3
	letters := max(0, size-100-stars) / stars
	return permitWhen(`!(""like"` + strings.Repeat("*"+strings.Repeat("a", max(1, letters)), stars) + `")`)
}

// rememberedPolicies fill replay's memory of policies, and are never compiled.
func rememberedPolicies(f *flood) {
	f.each(16, func(i int) {
		f.enter(fmt.Sprint("idle-", i), fmt.Sprint("/idle/", i)).policy(source("user", fmt.Sprint("//", i, strings.Repeat("x", mebibyte))))
	})
}

// smallPolicies are more than replay remembers at once.
func smallPolicies(f *flood) {
	f.each(15_000, func(i int) {
		name := fmt.Sprint(i)
		f.enter(name, "/"+name).policy(source("user", permitAll+"//"+name)).call(reading).decide()
	})
}
