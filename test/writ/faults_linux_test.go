package writ_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/writ/writ/internal/writtest"
)

func TestAFullDiskRefusesAndRecovers(t *testing.T) {
	disk := t.TempDir()
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=2m"); err != nil {
		writtest.Missing(t, "the right to mount a small disk: "+err.Error())
	}
	t.Cleanup(func() { writtest.Must(t, syscall.Unmount(disk, syscall.MNT_DETACH)) })
	u := writtest.NewUser(t)
	u.Env = append(u.Env, "WRIT_HOME="+disk)
	allowed(t, u.Propose("run", "before", "ls"))

	filler := filepath.Join(disk, "filler")
	if err := os.WriteFile(filler, make([]byte, 2<<20), 0o600); err == nil {
		t.Fatal("the disk did not fill")
	}
	refused(t, u.Propose("run", "during", "ls"), "disk is full")

	writtest.Must(t, os.Remove(filler))
	allowed(t, u.Propose("run", "after", "ls"))
	if decisions := u.List("log", "--type", "decision"); len(decisions) != 2 || decisions[1]["call"] != "after" {
		t.Errorf("decisions: %v", decisions)
	}
}

func TestStopEndsADaemonThatHangs(t *testing.T) {
	t.Parallel()
	u := writtest.NewUser(t)
	hung := daemonID(u)
	writtest.Must(t, syscall.Kill(hung, syscall.SIGSTOP))
	u.Writ("stop")
	if allowed(t, u.Propose("run", "call", "ls")); daemonID(u) == hung {
		t.Error("the same daemon answers")
	}
}
