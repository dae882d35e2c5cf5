package box_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/writ/writ/internal/writtest"
)

// TestAsOrdinaryUser repeats, without root's rights, the tests that need none of root's toolchains.
func TestAsOrdinaryUser(t *testing.T) {
	writtest.Long(t)
	if os.Geteuid() != 0 {
		t.Skip("the other tests already ran as one")
	}
	self, err := os.ReadFile("/proc/self/exe")
	writtest.Must(t, err)
	program := filepath.Join(t.TempDir(), "box.test")
	writtest.Must(t, os.WriteFile(program, self, 0o755))
	writtest.Must(t, os.Chmod(filepath.Dir(filepath.Dir(program)), 0o755))

	again := exec.Command(program, "-test.timeout=5m", "-test.skip=^Test(Go|Npm|Python|Cargo)$")
	again.Dir, again.Env = "/", []string{"PATH=/usr/bin:/bin", "CI=" + os.Getenv("CI")}
	again.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	if output, err := again.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
