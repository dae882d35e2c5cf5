package desktop

import (
	"slices"
	"strings"
	"testing"
)

const (
	user    = "(A;OICI;FA;;;S-1-5-21-1-2-3-1001)"
	grant   = "(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)"
	broken  = "D:PAI" + user
	healthy = broken + grant
	both    = "SYSTEM Administrators"
)

// lacking maps SDDL to who lacks the grant in it.
var lacking = map[string]string{
	healthy:               "",
	broken:                both,
	"D:":                  both,
	"D:NO_ACCESS_CONTROL": "",
	"O:BAG:DUD:AI(A;OICIID;FA;;;SY)(A;OICIID;FA;;;BA)S:AI(ML;OICI;NW;;;LW)":                "",
	"O:S-1-5-21-1-2-3-1001G:S-1-5-21-1-2-3-513D:(A;CIOI;0x1f01ff;;;S-1-5-18)":              "Administrators",
	"D:(A;OICI;GA;;;S-1-5-32-544)":                                                         "SYSTEM",
	"D:(A;;FA;;;SY)(A;OICIIO;GA;;;SY)(A;OICIIO;FA;;;BA)":                                   "Administrators",
	"D:(A;CI;FA;;;SY)(A;OI;FA;;;BA)":                                                       both,
	"D:(A;OICINP;FA;;;SY)(A;OICI;0x1301bf;;;BA)":                                           both,
	"D:(A;OICI;0x1301bf;;;SY)(A;OICI;DTWDWO;;;SY)(A;OICI;CCDCLCSWRPWPDTLOCRSDRCWDWO;;;BA)": "Administrators",
	"D:(D;;SD;;;WD)" + grant:                                                               both,
	"D:(D;OIIO;GW;;;SY)" + grant:                                                           "SYSTEM",
	"D:(D;OICI;FA;;;BG)" + grant:                                                           "",
	"D:" + grant + "(D;OICIID;FA;;;WD)":                                                    "",
	`D:(XA;OICI;FA;;;SY;(WIN://SYSAPPID Contains "a);(b"))(A;OICI;FA;;;BA)`:                "SYSTEM",
	`D:(XD;OICI;FA;;;SY;(Member_of {SID(BA)}))` + grant:                                    "SYSTEM",
	"D:" + user + "S:(AU;OICISA;FA;;;SY)":                                                  both,
}

func TestWhoLacksTheGrant(t *testing.T) {
	for sddl, want := range lacking {
		acl, err := ParseSDDL(sddl)
		if got := strings.Join(acl.Lacking(), " "); err != nil || got != want {
			t.Errorf("%s: %q, %v; want %q", sddl, got, err, want)
		}
	}
}

func TestMalformedSDDLIsRefused(t *testing.T) {
	for _, sddl := range []string{"", "O:SY", "D:X", "D:(A;;FA;;;SY", "D:(A;;FA;;SY)", "D:(Q;;FA;;;SY)", "D:(A;O;FA;;;SY)", "D:(A;;ZZ;;;SY)", "D:(A;;0x1ffffffff;;;SY)", "D:(A;;FA;;;SYSTEM)", healthy + "junk", "D:NO_ACCESS_CONTROL" + grant} {
		if acl, err := ParseSDDL(sddl); err == nil {
			t.Errorf("%q was read as %s", sddl, acl)
		}
	}
}

func TestTheGrantGoesBeforeInheritedEntries(t *testing.T) {
	acl, err := ParseSDDL("D:AI(D;;FA;;;BG)(A;OICIID;FA;;;SY)")
	if got := acl.granted().String(); err != nil || got != "D:AI(D;;FA;;;BG)(A;OICI;FA;;;BA)(A;OICIID;FA;;;SY)" {
		t.Error(got, err)
	}
}

func FuzzSDDL(f *testing.F) {
	for sddl := range lacking {
		f.Add(sddl)
	}
	f.Fuzz(func(t *testing.T, sddl string) {
		acl, err := ParseSDDL(sddl)
		if err != nil {
			return
		}
		granted := acl.granted()
		for _, want := range []ACL{acl, granted} {
			if got, err := ParseSDDL(want.String()); err != nil || !got.same(want) {
				t.Fatalf("%s reads back as %s, %v", want, got, err)
			}
		}
		denies := slices.ContainsFunc(acl.entries, entry.denies)
		if !denies && granted.Lacking() != nil {
			t.Fatalf("%s still lacks the grant", granted)
		}
	})
}
