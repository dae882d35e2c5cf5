package daemon

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/hook"
	"github.com/writ/writ/verify/format"
)

// A build is the program files from which the daemon was started.
type build struct{ writ, hook programFile }

type programFile struct {
	path string
	then os.FileInfo // nil if there was none
}

func ownBuild() build {
	self, _ := os.Executable()
	return buildAt(self, hook.Sibling("writ-hook"))
}

func buildAt(writ, hook string) build {
	seen := func(path string) programFile {
		info, _ := os.Stat(path)
		return programFile{path, info}
	}
	return build{seen(writ), seen(hook)}
}

func (b build) replaced() bool { return b.writ.replaced() || b.hook.replaced() }

// OwnIdentity measures the running writ, and the hook beside it.
func OwnIdentity() (authority.Identity, error) {
	return authority.OwnIdentity(hook.Sibling("writ-hook"))
}

// A visitor is the programs of the last hook that called from another folder.
type visitor struct {
	sync.Mutex
	build build
	code  format.Code
}

// vet refuses a hook whose programs lie elsewhere and are not the commissioned ones.
func (s *server) vet(program string) (err error) {
	if program == s.build.writ.path || s.instance.Commission() == nil {
		return nil
	}
	v := &s.visitor
	v.Lock()
	defer v.Unlock()
	if v.code == nil || v.build.writ.path != program || v.build.replaced() {
		v.build = buildAt(program, filepath.Join(filepath.Dir(program), filepath.Base(s.build.hook.path)))
		if v.code, err = authority.Measure(program, v.build.hook.path); err != nil {
			v.code = nil
			return err
		}
	}
	if hold := s.instance.HoldFor(v.code); hold != nil {
		return hold
	}
	return nil
}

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
		return s.build.replaced()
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
