package sandbox

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/host/sandbox/protect"
)

// seatbeltBase is what any program needs on macOS. Of the system's services it
// leaves out those that launch programs or keep secrets.
const seatbeltBase = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read-metadata pseudo-tty ipc-posix-sem)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.system.notification_center" "com.apple.bsd.dirhelper"))
(allow file-read* (literal "/") (subpath "/System") (subpath "/usr") (subpath "/bin") (subpath "/sbin") (subpath "/opt") (subpath "/nix/store"))
(deny file-read* (subpath "/System/Volumes/Data"))
(allow file-read* (subpath "/Library/Developer") (subpath "/Library/Frameworks") (subpath "/Library/Java") (subpath "/Applications/Xcode.app"))
(allow file-read* (subpath "/private/etc") (subpath "/private/var/select") (subpath "/private/var/db/timezone") (subpath "/private/var/db/dyld"))
(allow file-read* (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write-data (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
(allow network-bind network-inbound (local ip "localhost:*"))
`

const seatbeltHostNetwork = `(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow system-socket)
(allow mach-lookup (global-name "com.apple.trustd.agent" "com.apple.SystemConfiguration.configd" "com.apple.SystemConfiguration.DNSConfiguration"))
`

// A seatbelt is a macOS sandbox profile being written. The last rule that matches wins.
type seatbelt struct {
	strings.Builder
	opened []string
	err    error
}

// seatbeltProfile confines a command as nearly as a filter on paths can. There are
// no mounts, so a source stays at its own path, and copy-on-write is read-only.
// The loopback is the host's, and only the given ports on it can be dialled.
func seatbeltProfile(spec Spec, command Command, ports []int) (string, error) {
	s := &seatbelt{opened: command.Opened}
	s.WriteString(seatbeltBase)
	if spec.HostNetwork {
		s.WriteString(seatbeltHostNetwork)
	}
	for _, port := range ports {
		fmt.Fprintf(s, "(allow network-outbound (remote ip \"localhost:%d\"))\n", port)
	}
	temp := spec.Dir + "/tmp"
	mounts := slices.Concat([]Mount{{Path: spec.Workspace, Access: Writable}, {Path: temp, Access: Writable}, {Path: spec.Dir + "/sockets"}}, spec.Mounts)
	slices.SortStableFunc(mounts, func(a, b Mount) int { return strings.Compare(a.source(), b.source()) })
	for _, mount := range mounts {
		s.mount(mount)
	}
	s.rule("allow network-outbound", s.subpath(spec.Dir+"/sockets"))
	s.rule("allow network-bind network-inbound network-outbound", s.subpath(temp))

	// Nothing inspects a folder as it moves, so no place is exempt from which one could come.
	for _, mount := range mounts {
		if mount.Access == Writable {
			s.protectPlaces(mount.source(), append([]string{".git"}, spec.ProtectedPlaces...))
		}
	}
	if spec.GitDir != "" {
		s.git(spec.GitDir, spec.GitCommonDir)
	}
	for _, file := range slices.Concat(spec.ProtectedPaths, command.Freeze, command.Mask, []string{spec.Workspace + "/HEAD"}) {
		s.denyUnopened("file-write* file-link", s.regex("^"+anyCase(file)+"(/|$)"))
		for dir := path.Dir(file); fspath.Within(spec.Workspace, dir) && dir != "/"; dir = path.Dir(dir) {
			s.rule("deny file-write-unlink", "(literal "+s.quote(dir)+")")
		}
	}
	for _, file := range command.Mask {
		s.denyUnopened("file-read-data", s.subpath(file))
	}
	if command.ReadOnly {
		s.rule("deny file-write*", s.subpath(spec.Workspace))
		if spec.GitDir != "" {
			s.rule("deny file-write*", s.subpath(spec.GitCommonDir))
		}
	}
	return s.String(), s.err
}

func (s *seatbelt) mount(mount Mount) {
	tree := s.subpath(mount.source())
	switch mount.Access {
	case Writable:
		s.rule("allow file-read* file-write* file-link", tree)
		s.rule("deny file-write-unlink", "(literal "+s.quote(mount.source())+")")
	case Hidden:
		s.rule("deny file-read* file-write* file-link", tree)
		s.rule("allow file-read-metadata", tree, "(vnode-type DIRECTORY)") // to reach what is shown below it
	case ReadOnly, CopyOnWrite, Layered:
		s.rule("allow file-read*", tree)
		s.rule("deny file-write* file-link", tree)
	}
}

// protectPlaces also keeps the folders that lead to a place from being made or moved.
func (s *seatbelt) protectPlaces(root string, places []string) {
	anyDepth := "^" + regexp.QuoteMeta(root) + "/(.*/)?"
	for _, place := range places {
		s.denyUnopened("file-write* file-link", s.regex(anyDepth+strings.Replace(anyCase(place), `\*`, "[^/]*", 1)+"(/|$)"))
		for holder := path.Dir(place); holder != "."; holder = path.Dir(holder) {
			s.denyUnopened("file-write-create file-write-unlink", s.regex(anyDepth+anyCase(holder)+"$"))
		}
	}
}

func (s *seatbelt) git(own, common string) {
	s.rule("allow file-read*", s.subpath(common))
	s.denyUnopened("file-write*", s.subpath(common))
	for _, name := range protect.GitShared() {
		s.rule("allow file-write* file-link", s.subpath(common+"/"+name))
	}
	s.rule("allow file-write* file-link", s.regex("^"+regexp.QuoteMeta(own)+"/"))
	for _, name := range protect.GitProtected() {
		s.denyUnopened("file-write* file-link", s.regex("^"+regexp.QuoteMeta(own)+"/"+anyCase(name)+"(/|$)"))
	}
	s.denyUnopened("file-write* file-link", s.regex("^"+regexp.QuoteMeta(common)+"/"+anyCase("objects/info")+"(/|$)"))
	s.denyUnopened("file-write-create file-write-unlink", s.regex("^"+regexp.QuoteMeta(own)+"/"+anyCase("info")+"$"))
	s.denyUnopened("file-write-create", s.subpath(common), "(vnode-type SYMLINK)")
	s.denyUnopened("file-write-data file-write-unlink file-link", s.subpath(common+"/objects"),
		"(require-not "+s.regex(`/(tmp_[^/]*|\.tmp-[^/]*|[^/]*\.lock)$`)+")")
}

func (s *seatbelt) denyUnopened(operations string, filters ...string) {
	for _, opened := range s.opened {
		filters = append(filters, "(require-not "+s.subpath(opened)+")")
	}
	s.rule("deny "+operations, filters...)
}

// rule writes a rule that applies where all the filters match.
func (s *seatbelt) rule(verdict string, filters ...string) {
	filter := strings.Join(filters, " ")
	if len(filters) > 1 {
		filter = "(require-all " + filter + ")"
	}
	fmt.Fprintf(s, "(%s %s)\n", verdict, filter)
}

func (s *seatbelt) subpath(dir string) string   { return "(subpath " + s.quote(dir) + ")" }
func (s *seatbelt) regex(pattern string) string { return "(regex " + s.quote(pattern) + ")" }

var seatbeltEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func (s *seatbelt) quote(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		s.err = errors.Join(s.err, fmt.Errorf("a sandbox profile cannot name %q", text))
	}
	return `"` + seatbeltEscapes.Replace(text) + `"`
}

// anyCase is a pattern for text, as Seatbelt has no flag to ignore case.
func anyCase(text string) string {
	var pattern strings.Builder
	for _, c := range text {
		if lower := c | 0x20; 'a' <= lower && lower <= 'z' {
			fmt.Fprintf(&pattern, "[%c%c]", lower, unicode.ToUpper(lower))
		} else {
			pattern.WriteString(regexp.QuoteMeta(string(c)))
		}
	}
	return pattern.String()
}
