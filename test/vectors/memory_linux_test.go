package vectors

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"
)

const mostMemory = 100_000_000

// A hostility continues a genuine start. It gives the package in parts, and how it must be refused.
type hostility func(*story) (iter.Seq[string], ending)

var hostilities = []struct {
	name string
	tell hostility
}{
	{"full-tables", flooding(fullTables)},
	{"everything-at-once", flooding(fullTables, largestPolicies(2, shortestRule), linesOfValues(1), mostEffects)},
	{"many-largest-policies", flooding(largestPolicies(13, shortestRule))},
	{"many-small-policies", flooding(smallPolicies)},

	// Each of these spends the fewest bytes on one part of a syntax tree.
	{"policy-of-sums", dense(longest("1+", 2, "1>0", 3))},
	{"policy-of-sets", dense("[" + longest("1,", 2, "1]!=1", 6))},
	{"policy-of-paths", dense("true||context" + longest(".a", 2, "", 4))},
	// Cedar tests each prefix of this path, so a library may expand it to the square of its length.
	{"policy-of-has-paths", dense("true||context has " + longest("a.", 2, "a", 6))},
	{"policy-of-patterns", dense(`true||"" like "` + strings.Repeat("*a", 4000) + `"`)},

	{"lines-of-values", flooding(linesOfValues(4))},
	{"huge-ids", flooding(hugeIDs)},
	{"endless-line", endlessLine},
	{"line-of-too-many-values", func(s *story) (iter.Seq[string], ending) {
		spelt(`"x":[` + strings.Repeat("{},", 8*mebibyte/3-100) + "{}]")(s)
		return s.whole(), notCanonical
	}},
	{"empty-legs", stuffed(`{"algorithm":"ml-dsa-87"`, `{"algorithm":"","signature":""},`, mostValues/3-100, incomplete)},
	{"legs-without-members", stuffed(`{"algorithm":"ml-dsa-87"`, `{},`, mostValues-100, malformedAt(atCommission(1)))},
	{"too-many-legs", stuffed(`{"algorithm":"ml-dsa-87"`, `{},`, 8*mebibyte/3-30_000, refused("not-canonical", atCommission(1)))},
	{"revocations", revoking(70_000, revocation(hashOf("key")), badRoot)},
	{"revocations-without-members", revoking(mostValues-100, object{}, malformedAt(atCommission(1)))},
}

func TestMemoryStaysFlat(t *testing.T) {
	for _, h := range hostilities {
		t.Run(h.name, func(t *testing.T) {
			t.Parallel()
			s := tell(begun)
			parts, want := h.tell(s)
			got, peak := goCommand(t).measure(t, stream(t, parts), "--json", "--anchor", saved(t, s.anchor), "--at", s.at, "-")
			t.Logf("the peak is %d MB", peak/1e6)
			if peak >= mostMemory {
				t.Fatalf("want a peak under %d MB", mostMemory/1_000_000)
			}
			v := Vector{Code: want.code, Report: s.report(want)}
			v.check(t, got, v.jsonReport())
		})
	}
}

func endlessLine(s *story) (iter.Seq[string], ending) {
	return func(yield func(string) bool) {
		more := strings.Repeat("x", 4096)
		for part := s.opening() + `{"x":"`; yield(part); {
			part = more
		}
	}, refused("too-large", atClaim)
}

// stuffed puts many copies of something into the commission's line, before a landmark.
func stuffed(landmark, filling string, copies int, want ending) hostility {
	return func(s *story) (iter.Seq[string], ending) {
		s.edit(atCommission(1), landmark, strings.Repeat(filling, copies)+landmark)
		return s.whole(), want
	}
}

func revoking(copies int, revoked object, want ending) hostility {
	return func(s *story) (iter.Seq[string], ending) {
		s.edit(atCommission(1), `"revokes":[`, `"revokes":[`+strings.Repeat(canonical(revoked)+",", copies-1)+canonical(revoked))
		return s.whole(), want
	}
}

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

const shortestRule = "permit(principal,action,resource);"

func dense(condition string) hostility { return flooding(largestPolicies(1, permitWhen(condition))) }

// largestPolicies repeat a rule that permits everything. All differ, and each is in force in a workspace of its own.
func largestPolicies(n int, rule string) func(*flood) {
	return func(f *flood) {
		f.repeat(1, func() {
			for i := range n {
				name := fmt.Sprint("dense-", i)
				text := strings.Repeat(rule, (mostPolicyText-100)/len(rule)) + "// " + name
				f.enter(name, "/"+name).policy(source("user", text)).call(reading).decide()
			}
		})
	}
}

// smallPolicies are more than replay remembers at once.
func smallPolicies(f *flood) {
	f.repeat(1, func() {
		for i := range 15_000 {
			name := fmt.Sprint(i)
			f.enter(name, "/"+name).policy(source("user", permitAll+"//"+name)).call(reading).decide()
		}
	})
}
