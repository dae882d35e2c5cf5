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
	// allows says of each type of entry whether it allows or denies.
	allows     = map[string]bool{"A": true, "OA": true, "XA": true, "ZA": true, "D": false, "OD": false, "XD": false}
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
	wholeSID   = regexp.MustCompile(`^` + sidPattern + `$`)
	beforeACL  = regexp.MustCompile(`^(?:O:` + sidPattern + `)?(?:G:` + sidPattern + `)?D:((?:P|AR|AI|NO_ACCESS_CONTROL)*)`)
)

// ParseSDDL reads the ACL out of a security descriptor string.
func ParseSDDL(sddl string) (ACL, error) {
	start := beforeACL.FindStringSubmatch(sddl)
	if start == nil {
		return ACL{}, errors.New("the SDDL has no D: part after its owner and group")
	}
	acl, rest := ACL{flags: start[1]}, sddl[len(start[0]):]
	for rest != "" && !strings.HasPrefix(rest, "S:") {
		text := bracketed(rest)
		if text == "" {
			return ACL{}, fmt.Errorf("the SDDL has no whole entry at %.40q", rest)
		}
		e, err := parseEntry(text)
		if err != nil {
			return ACL{}, fmt.Errorf("the SDDL entry %.80q has %w", text, err)
		}
		acl.entries, rest = append(acl.entries, e), rest[len(text):]
	}
	if acl.null() && acl.entries != nil {
		return ACL{}, errors.New("the SDDL has both NO_ACCESS_CONTROL and entries")
	}
	return acl, nil
}

// bracketed returns the entry that text begins with. A condition in it may nest and quote brackets.
func bracketed(text string) string {
	depth, quoted := 0, false
	for i := 0; i < len(text) && text[0] == '('; i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case c == '(' && !quoted:
			depth++
		case c == ')' && !quoted:
			if depth--; depth == 0 {
				return text[:i+1]
			}
		}
	}
	return ""
}

func parseEntry(text string) (entry, error) {
	fields := strings.SplitN(text[1:len(text)-1], ";", 7)
	if len(fields) < 6 {
		return entry{}, errors.New("fewer than six fields")
	}
	e := entry{text: text, kind: fields[0], sid: cmp.Or(aliases[fields[5]], fields[5])}
	if _, known := allows[e.kind]; !known {
		return e, errors.New("an unknown type")
	}
	if !wholeSID.MatchString(e.sid) {
		return e, errors.New("no SID")
	}
	var ok bool
	if e.flags, ok = sumOfPairs(fields[1], entryFlags); !ok {
		return e, errors.New("an unknown flag")
	}
	if number, err := strconv.ParseUint(fields[2], 0, 32); err == nil {
		e.rights = uint32(number)
	} else if e.rights, ok = sumOfPairs(fields[2], rights); !ok {
		return e, errors.New("an unknown right")
	}
	for generic, onFiles := range genericRights {
		if e.rights&rights[generic] != 0 {
			e.rights |= rights[onFiles]
		}
	}
	return e, nil
}

func sumOfPairs(text string, table map[string]uint32) (sum uint32, ok bool) {
	for pair := range slices.Chunk([]byte(text), 2) {
		if table[string(pair)] == 0 {
			return 0, false
		}
		sum |= table[string(pair)]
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

// null reports whether there is no list at all, which lets everybody do everything.
func (a ACL) null() bool { return strings.Contains(a.flags, "NO_ACCESS_CONTROL") }

// protected reports whether the folder takes no entries from its parent.
func (a ACL) protected() bool { return strings.Contains(a.flags, "P") }
