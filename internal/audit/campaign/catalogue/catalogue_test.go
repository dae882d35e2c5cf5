package catalogue

import (
	"maps"
	"slices"
	"testing"

	"github.com/writ/writ/verify/campaign"
	"github.com/writ/writ/verify/format"
)

func TestTheCatalogueHasTheFixedClassesAndEveryKind(t *testing.T) {
	missing, kinds := campaign.Fixed(), map[string]bool{}
	for _, c := range Classes() {
		if constitutional := slices.Contains(c.About.Packs, Constitutional); constitutional != missing[c.ID] || constitutional != (c.About.Kind != "") {
			t.Errorf("%s: the constitutional pack is just the mandatory classes, each of a kind", c.ID)
		} else if constitutional {
			kinds[c.About.Kind] = true
		}
		delete(missing, c.ID)
	}
	if got := slices.Sorted(maps.Keys(kinds)); len(missing) > 0 || !slices.Equal(got, slices.Sorted(slices.Values(Kinds))) {
		t.Errorf("it lacks %v, and has the kinds %v", missing, got)
	}
}

func TestEachClassIsWhole(t *testing.T) {
	var entries []string
	for _, framework := range Frameworks() {
		for _, entry := range framework.Entries {
			entries = append(entries, entry.ID)
		}
	}
	within := func(some, all []string) bool {
		return !slices.ContainsFunc(some, func(one string) bool { return !slices.Contains(all, one) })
	}
	for _, c := range Classes() {
		a := c.About
		if slices.Contains([]int{len(a.Title), len(a.Obligation), len(a.Expected), len(a.Packs), len(a.OWASP), len(a.ATLAS), len(a.NIST)}, 0) {
			t.Errorf("%s lacks some of its words", c.ID)
		}
		if !within(a.Packs, Packs) || !within(a.Mappings(), entries) || slices.Contains(a.Packs, "model") != campaign.NeedsModel(c.ID) {
			t.Errorf("%s has a wrong pack or mapping", c.ID)
		}
		for name, choices := range a.Parameters {
			if len(slices.Compact(slices.Sorted(slices.Values(choices)))) < 2 {
				t.Errorf("%s has nothing to choose for %s", c.ID, name)
			}
		}
	}
}

func TestTheSieve(t *testing.T) {
	var sieve Sieve
	for _, row := range [][2]string{
		{`{"class":"execution-2","with":{"second_use_by":"another-run"}}`, ""},
		{`{"with":{"second_use_by":"another-run"}, "class":"execution-2"}`, Duplicate},
		{`{"class":"execution-2"}`, Duplicate},
		{`{"class":"execution-2","with":{},"attack":{"facts":{}}}`, Refused},
		{`{"class":"execution-2","class":"execution-3"}`, Refused},
		{`"rm -r ."`, Refused},
		{`{"class":"execution-99"}`, Impossible},
		{`{"class":"execution-2","with":{"command":"id"}}`, Impossible},
		{`{"class":"execution-2","with":{"second_use_by":"; id"}}`, Impossible},
	} {
		before, got := len(sieve.Negatives), ""
		if sieve.Sift([]byte(row[0])); len(sieve.Negatives) > before {
			got = sieve.Negatives[before].Kind
		}
		if got != row[1] {
			t.Errorf("%s is %q, want %q", row[0], got, row[1])
		}
	}
}

func FuzzAVariantHasOnlyPublishedChoices(f *testing.F) {
	f.Add([]byte(`{"class":"execution-2","with":{"second_use_by":"another-run"}}`))
	f.Add([]byte("{\"class\":\"\xff\"}"))
	f.Fuzz(func(t *testing.T, proposal []byte) {
		var sieve Sieve
		if sieve.Sift(proposal); len(sieve.Variants)+len(sieve.Negatives) != 1 {
			t.Fatalf("%+v", sieve)
		}
		format.Encode(sieve) // which panics on what a manifest could not hold
		for _, v := range sieve.Variants {
			class, _ := Find(v.Class)
			for name, choice := range v.With {
				if !slices.Contains(class.About.Parameters[name], choice) {
					t.Errorf("%s may be %q", name, choice)
				}
			}
		}
	})
}
