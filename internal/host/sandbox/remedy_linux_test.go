package sandbox

import (
	"errors"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"
)

func TestRemedy(t *testing.T) {
	denied := errors.New("bwrap: setting up uid map: Permission denied")
	for _, c := range []struct {
		cause               error
		file, content, want string
	}{
		{exec.ErrNotFound, "", "", "apt install"},
		{errors.New("landlock: operation not supported"), "", "", "Linux 5.19"},
		{denied, ".dockerenv", "", "--security-opt"},
		{denied, "proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1\n", "/etc/apparmor.d"},
		{denied, "proc/sys/user/max_user_namespaces", "0\n", "sysctl user.max"},
		{denied, "", "", "user namespaces"},
	} {
		files := fstest.MapFS{c.file: {Data: []byte(c.content)}}
		if got := remedy(c.cause, func(path string) ([]byte, error) { return files.ReadFile(path[1:]) }); !strings.Contains(got, c.want) {
			t.Errorf("%v with %q: got %q, want %q in it", c.cause, c.file, got, c.want)
		}
	}
}
