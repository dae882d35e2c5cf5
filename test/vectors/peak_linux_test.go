package vectors

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/writ/writ/internal/writtest"
)

// Linux starts a child's peak memory at its parent's, and the tests hold every vector. So a fresh, small
// copy of the test program stands between: given this, a file and a command, it runs the command and writes its peak there.
const measureArgument = "measure-peak-into"

func init() {
	if len(os.Args) < 4 || os.Args[1] != measureArgument {
		return
	}
	runtime.LockOSThread() // Pdeathsig follows the thread
	child := exec.Command(os.Args[3], os.Args[4:]...)
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
	child.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	must(child, child.Start())
	go stopRunaway(child.Process)
	if err := child.Wait(); child.ProcessState == nil {
		panic(err)
	}
	kibibytes := child.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	must(child, os.WriteFile(os.Args[2], fmt.Append(nil, kibibytes<<10), 0o600))
	os.Exit(child.ProcessState.ExitCode())
}

// stopRunaway spares the machine, and the time, once a command is well past the bound.
func stopRunaway(child *os.Process) {
	for range time.Tick(20 * time.Millisecond) {
		var size, resident int
		pages, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", child.Pid)) // empty once it has ended
		if _, err := fmt.Sscan(string(pages), &size, &resident); err == nil && resident*os.Getpagesize() > mostMemory*3/2 {
			_ = child.Kill()
		}
	}
}

// measure also returns the command's peak resident memory, in bytes.
func (c command) measure(t *testing.T, input io.Reader, args ...string) (writtest.Output, int) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "peak")
	got := slices.Concat(command{must(os.Executable()), measureArgument, path}, c).feed(t, input, args...)
	peak, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v, after %+v", err, got)
	}
	return got, must(strconv.Atoi(string(peak)))
}
