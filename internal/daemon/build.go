package daemon

import (
	"os"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/hook"
)

// A build is the program files from which the daemon was started.
type build struct{ writ, hook programFile }

type programFile struct {
	path string
	then os.FileInfo // nil if there was none
}

func ownBuild() build {
	seen := func(path string) programFile {
		info, _ := os.Stat(path)
		return programFile{path, info}
	}
	self, _ := os.Executable()
	return build{seen(self), seen(hook.Sibling("writ-hook"))}
}

// OwnIdentity measures the running writ, and the hook beside it.
func OwnIdentity() (authority.Identity, error) { return authority.Measure(hook.Sibling("writ-hook")) }

// replaced is false for a file that is gone, as no successor could start from that.
func (f programFile) replaced() bool {
	now, err := os.Stat(f.path)
	return err == nil && (f.then == nil || !os.SameFile(now, f.then) || !now.ModTime().Equal(f.then.ModTime()) || now.Size() != f.then.Size())
}

// yieldsTo reports whether a client's program should take over. A commissioned
// daemon gives way only when its own files change, and then they are measured again.
func (s *server) yieldsTo(program string) bool {
	own := s.build.writ
	if program == own.path {
		return own.replaced() || s.build.hook.replaced()
	}
	theirs, err := os.Stat(program)
	if err != nil || own.then == nil {
		return false
	}
	if s.instance.Commission() == nil {
		return theirs.ModTime().After(own.then.ModTime())
	}
	hold := s.instance.Hold()
	return hold != nil && (hold.Kind == authority.ChangedCode || hold.Kind == authority.LostRecords) && !os.SameFile(theirs, own.then)
}
