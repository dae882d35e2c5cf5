package desktop

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFile = 32 << 20

// FromFiles reads a saved ACL and saved events. Either path may be empty.
func FromFiles(aclFile, eventsFile string) (Evidence, error) {
	e := Evidence{ACLFault: errors.New("no --acl file was given"), LogFault: errors.New("no --events file was given")}
	if aclFile != "" {
		if e.ACLs, e.ACLFault = parseFile(aclFile, parseSaved); e.ACLFault != nil {
			return e, fmt.Errorf("%w; save the ACL with `icacls FOLDER /save FILE`", e.ACLFault)
		}
	}
	if eventsFile != "" {
		if e.Events, e.LogFault = parseFile(eventsFile, parseEvents); e.LogFault != nil && !errors.Is(e.LogFault, errEmpty) {
			return e, fmt.Errorf("%w; save the log with `wevtutil qe %s /f:xml > FILE`", e.LogFault, channel)
		}
	}
	return e, nil
}

func parseFile[T any](path string, parse func(string) (T, error)) (parsed T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return parsed, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	switch {
	case err != nil:
		return parsed, err
	case len(data) > maxFile:
		err = fmt.Errorf("it is over %d MiB", maxFile>>20)
	default:
		parsed, err = parse(decode(data))
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return parsed, err
}

// decode follows a byte order mark. icacls writes UTF-16 without one, which its zero bytes give away.
func decode(data []byte) string {
	unmarked := unicode.UTF8
	if len(data) > 1 && data[1] == 0 {
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	}
	// These decoders replace what is malformed, and do not fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(unmarked.NewDecoder()), data)
	return string(text)
}

var sddlLine = regexp.MustCompile(`^[OGDS]:($|[^\\])`)

// parseSaved reads one line of SDDL, or the pairs of name and SDDL that icacls
// saves. If no name is a package's, the first ACL is the folder's, under "".
func parseSaved(text string) (map[string]ACL, error) {
	acls := map[string]ACL{}
	var first *ACL
	name, nameAt := "", 0
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if !sddlLine.MatchString(line) {
			if name != "" {
				break
			}
			name, nameAt = line, i+1
			continue
		}
		acl, err := ParseSDDL(line)
		if err == nil && name == "" && first != nil {
			err = errors.New("a second ACL has no folder's name above it")
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		family := name[strings.LastIndex(name, `\`)+1:]
		if _, seen := acls[family]; !seen && familyName.MatchString(family) {
			acls[family] = acl
		}
		first, name = cmp.Or(first, &acl), ""
	}
	switch {
	case name != "":
		return nil, fmt.Errorf("line %d is neither SDDL nor a name above SDDL", nameAt)
	case first == nil:
		return nil, errors.New("it is empty")
	case len(acls) == 0:
		acls[""] = *first
	}
	return acls, nil
}
