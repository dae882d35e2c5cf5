package desktop

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An ACL is the discretionary part of a security descriptor.
type ACL struct {
	flags   string
	entries []entry
}

type entry struct {
	text, kind, sid string
	flags, rights   uint32
}

const (
	fullControl = 0x1f01ff

	objectInherit    = 0x1
	containerInherit = 0x2
	noPropagate      = 0x4
	inheritOnly      = 0x8
	inherited        = 0x10
)

var (
	entryFlags = map[string]uint32{"OI": objectInherit, "CI": containerInherit, "NP": noPropagate, "IO": inheritOnly, "ID": inherited, "CR": 0x20, "SA": 0x40, "FA": 0x80}
	// Windows spells a mask with whichever names fit its bits, even those meant for other kinds of object.
	rights = map[string]uint32{
		"GA": 1 << 28, "GX": 1 << 29, "GW": 1 << 30, "GR": 1 << 31,
		"SD": 1 << 16, "RC": 1 << 17, "WD": 1 << 18, "WO": 1 << 19,
		"CC": 1, "DC": 2, "LC": 4, "SW": 8, "RP": 0x10, "WP": 0x20, "DT": 0x40, "LO": 0x80, "CR": 0x100,
		"FA": fullControl, "FR": 0x120089, "FW": 0x120116, "FX": 0x1200a0,
		"KA": 0xf003f, "KR": 0x20019, "KW": 0x20006, "KX": 0x20019,
	}
	genericRights = map[string]string{"GA": "FA", "GR": "FR", "GW": "FW", "GX": "FX"}
	aliases       = map[string]string{"S-1-5-18": "SY", "S-1-5-32-544": "BA", "S-1-1-0": "WD", "S-1-5-11": "AU"}

	sidPattern = `(?:[A-Z]{2}|S-1(?:-(?:0x[[:xdigit:]]{12}|\d+))+)`
	beforeACL  = regexp.MustCompile(`^(?:O:` + sidPattern + `)?(?:G:` + sidPattern + `)?D:((?:P|AR|AI|NO_ACCESS_CONTROL)*)`)
	// Type, flags, rights, two GUIDs, SID, and perhaps a condition, which has no semicolon outside its quotes.
	firstEntry = regexp.MustCompile(`^\(([OX]?[AD]|ZA);(\w*);(\w*);[\w-]*;[\w-]*;(` + sidPattern + `)(?:;\((?:"[^"]*"|[^";])*\))?\)`)
)

// ParseSDDL reads the ACL out of a security descriptor string.
func ParseSDDL(sddl string) (ACL, error) {
	start := beforeACL.FindStringSubmatch(sddl)
	if start == nil {
		return ACL{}, errors.New("the SDDL has no D: part after its owner and group")
	}
	acl := ACL{flags: start[1]}
	for rest := sddl[len(start[0]):]; rest != "" && !strings.HasPrefix(rest, "S:"); {
		fields := firstEntry.FindStringSubmatch(rest)
		if fields == nil || acl.null() {
			return ACL{}, fmt.Errorf("the SDDL has no whole entry at %.40q", rest)
		}
		flags, flagsKnown := mask(fields[2], entryFlags)
		access, accessKnown := mask(fields[3], rights)
		if !flagsKnown || !accessKnown {
			return ACL{}, fmt.Errorf("the SDDL entry %.80q has an unknown flag or right", fields[0])
		}
		for generic, onFiles := range genericRights {
			if access&rights[generic] != 0 {
				access |= rights[onFiles]
			}
		}
		acl.entries = append(acl.entries, entry{fields[0], fields[1], cmp.Or(aliases[fields[4]], fields[4]), flags, access})
		rest = rest[len(fields[0]):]
	}
	return acl, nil
}

// mask reads a number, or names of two letters each.
func mask(text string, names map[string]uint32) (sum uint32, ok bool) {
	if number, err := strconv.ParseUint(text, 0, 32); err == nil {
		return uint32(number), true
	}
	for pair := range slices.Chunk([]byte(text), 2) {
		if names[string(pair)] == 0 {
			return 0, false
		}
		sum |= names[string(pair)]
	}
	return sum, true
}

func (a ACL) String() string {
	parts := []string{"D:", a.flags}
	for _, e := range a.entries {
		parts = append(parts, e.text)
	}
	return strings.Join(parts, "")
}

func (e entry) denies() bool { return strings.HasSuffix(e.kind, "D") }

// null reports whether there is no list at all, which lets everybody do everything.
func (a ACL) null() bool { return strings.Contains(a.flags, "NO_ACCESS_CONTROL") }

// protected reports whether the folder takes no entries from its parent.
func (a ACL) protected() bool { return strings.Contains(a.flags, "P") }
