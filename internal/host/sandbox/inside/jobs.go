//go:build linux

package inside

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// jobGrace lets a helper that is already finishing, like the end of a pipe, do so.
const jobGrace = 200 * time.Millisecond

// helpers are started on demand by their tools, so their end is no news.
var helpers = []string{"gpg-agent", "keyboxd", "dirmngr", "scdaemon"}

func (v *view) noteMounts() (err error) {
	v.mounts, err = os.Readlink("/proc/thread-self/ns/mnt")
	return err
}

// endJobs kills a retired view's processes until none is left, and reports whether there were any.
func (v *view) endJobs() (killed bool) {
	for pause := jobGrace; ; pause = 2 * time.Millisecond {
		select {
		case <-v.ended:
			return killed
		case <-time.After(pause):
			killed = v.killAll() || killed
		}
	}
}

// killAll knows processes by their mounts, which unlike a session they cannot leave.
func (v *view) killAll() (killed bool) {
	v.box.naming.Lock()
	defer v.box.naming.Unlock()
	if !v.box.live[v] {
		return false // another namespace may have its name by now
	}
	threads, _ := filepath.Glob("/proc/[0-9]*/task/*")
	for _, thread := range threads {
		pid, _ := strconv.Atoi(strings.Split(thread, "/")[2])
		if mounts, _ := os.Readlink(thread + "/ns/mnt"); pid > 1 && mounts == v.mounts {
			name, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/comm")
			killed = unix.Kill(pid, unix.SIGKILL) == nil && len(name) > 0 && !slices.Contains(helpers, strings.TrimSpace(string(name))) || killed
		}
	}
	return killed
}
