package desktop

import "slices"

// A trustee is an account that needs the grant: inheritable Full Control.
type trustee struct {
	name, sid string
	groups    []string // an entry that denies one of these denies it too
}

var trustees = []trustee{
	{"SYSTEM", "SY", []string{"BA", "WD", "AU"}},
	{"Administrators", "BA", []string{"WD", "AU"}},
}

// A reach is the flags that an entry needs, and must not have, to apply somewhere.
type reach struct{ needs, barred uint32 }

// The folder itself, every folder below it, and every file below it.
var reaches = []reach{{0, inheritOnly}, {containerInherit, 0}, {objectInherit, 0}}

// holds walks the entries in order, as Windows does. Only a plain entry in the
// trustee's own name allows, since the reports are of those; any that may deny, denies.
func (a ACL) holds(t trustee, r reach) bool {
	wanted := uint32(fullControl)
	for _, e := range a.entries {
		switch {
		case e.flags&r.needs != r.needs || e.flags&r.barred != 0:
		case e.kind == "A" && e.sid == t.sid && (r.needs == 0 || e.flags&noPropagate == 0):
			wanted &^= e.rights
		case e.denies() && e.rights&wanted != 0 && (e.sid == t.sid || slices.Contains(t.groups, e.sid)):
			return false
		}
	}
	return wanted == 0 || a.null()
}

func (a ACL) lacks(t trustee) bool {
	return slices.ContainsFunc(reaches, func(r reach) bool { return !a.holds(t, r) })
}

// Lacking names those of SYSTEM and Administrators that lack inheritable Full Control.
func (a ACL) Lacking() (names []string) {
	for _, t := range trustees {
		if a.lacks(t) {
			names = append(names, t.name)
		}
	}
	return names
}

// granted returns the ACL with the entries that it lacks, placed where Windows
// expects them: after the folder's own, and before the inherited ones.
func (a ACL) granted() ACL {
	at := slices.IndexFunc(a.entries, func(e entry) bool { return e.flags&inherited != 0 })
	if at < 0 {
		at = len(a.entries)
	}
	var added []entry
	for _, t := range trustees {
		if a.lacks(t) {
			added = append(added, entry{"(A;OICI;FA;;;" + t.sid + ")", "A", t.sid, objectInherit | containerInherit, fullControl})
		}
	}
	return ACL{a.flags, slices.Concat(a.entries[:at], added, a.entries[at:])}
}

// inheritsFrom reports whether the inherited entries are those that Windows works out afresh at each write.
func (a ACL) inheritsFrom(parent ACL) bool {
	gist := func(entries []entry, counts func(flags uint32) bool) (all []entry) {
		for _, e := range entries {
			if counts(e.flags) {
				all = append(all, entry{kind: e.kind, sid: e.sid, rights: e.rights & fullControl})
			}
		}
		return slices.Compact(all) // one with generic rights is passed on as two
	}
	return slices.Equal(
		gist(a.entries, func(f uint32) bool { return f&inherited != 0 }),
		gist(parent.entries, func(f uint32) bool { return f&containerInherit != 0 || f&(objectInherit|noPropagate) == objectInherit }))
}

// same leaves out the flags that Windows sets by itself on a write.
func (a ACL) same(b ACL) bool {
	return a.protected() == b.protected() && a.null() == b.null() && slices.Equal(a.entries, b.entries)
}
