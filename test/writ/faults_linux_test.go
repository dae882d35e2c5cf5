package writ_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/writ/writ/internal/writtest"
)

func mountSmallDisk(t *testing.T, disk string) {
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=2m,mode=700"); err != nil {
		writtest.Missing(t, "the right to mount a small disk: "+err.Error())
	}
	t.Cleanup(func() { writtest.Must(t, syscall.Unmount(disk, syscall.MNT_DETACH)) })
}

func fill(t *testing.T, disk string) (filler string) {
	filler = filepath.Join(disk, "filler")
	if err := os.WriteFile(filler, make([]byte, 2<<20), 0o600); err == nil {
		t.Fatal("the disk did not fill")
	}
	return filler
}

func TestAFullDiskRefusesAndRecovers(t *testing.T) {
	disk := t.TempDir()
	mountSmallDisk(t, disk)
	u := writtest.NewUser(t)
	u.Env = append(u.Env, "WRIT_HOME="+disk)
	allowed(t, u.Propose("run", "before", "ls"))

	filler := fill(t, disk)
	refused(t, u.Propose("run", "during", "ls"), "disk is full")

	writtest.Must(t, os.Remove(filler))
	u.Writ("stop")
	fill(t, disk)
	refused(t, u.Propose("run", "stopped", "ls"), "disk is full")

	writtest.Must(t, os.Remove(filler))
	allowed(t, u.Propose("run", "after", "ls"))
	if decisions := u.List("log", "--type", "decision"); len(decisions) != 2 || decisions[1]["call"] != "after" {
		t.Errorf("decisions: %v", decisions)
	}
}

func TestUninstallWorksOnAFullDisk(t *testing.T) {
	u := writtest.NewUser(t)
	folder := filepath.Join(u.Home, ".claude")
	mountSmallDisk(t, folder)
	settings, own := filepath.Join(folder, "settings.json"), `{"model": "mine"}`
	writtest.Must(t, os.WriteFile(settings, []byte(own), 0o600))
	u.Writ("init", "--yes", "--agent", "claude")
	fill(t, folder)
	u.Writ("uninstall")
	if text, _ := os.ReadFile(settings); string(text) != own {
		t.Errorf("the settings are %q", text)
	}
}

func TestStopEndsADaemonThatHangs(t *testing.T) {
	writtest.Long(t)
	t.Parallel()
	u := writtest.NewUser(t)
	hung := daemonID(u)
	writtest.Must(t, syscall.Kill(hung, syscall.SIGSTOP))
	u.Writ("stop")
	if allowed(t, u.Propose("run", "call", "ls")); daemonID(u) == hung {
		t.Error("the same daemon answers")
	}
}
