package vectors

import (
	"iter"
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
	// The limits together allow more than the bound: with rememberedPolicies too, this exceeds it.
	{"full-tables-and-longest-lines", flooding(fullTables, openOutcomes, linesOfValues(1), mostEffects, largestPolicies(2, shortestRule))},
	{"many-largest-policies", flooding(rememberedPolicies, largestPolicies(2, shortestRule))},
	{"outcomes-with-packets", flooding(outcomesWithPackets)},
	{"many-small-policies", flooding(smallPolicies)},

	// Each of these spends the fewest tokens on one part of a syntax tree.
	{"policies-of-sums", dense(longest("1+", 2, "1>0", 3))},
	{"policies-of-sets", dense("[" + longest("1,", 2, "1]!=1", 6))},
	{"policies-of-paths", dense("true||context" + longest(".a", 2, "", 4))},
	{"policies-of-records", dense(longest("{}=={}||", 8, "true", 1))},
	{"policies-of-patterns", flooding(largestPolicies(3, starryRule))},

	{"lines-of-values", flooding(linesOfValues(4))},
	{"huge-ids", flooding(hugeIDs)},
	{"huge-names-in-a-team", flooding(hugeNamesInATeam)},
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
