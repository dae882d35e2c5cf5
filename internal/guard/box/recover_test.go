package box_test

import (
	"testing"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/box"
	"github.com/writ/writ/internal/writtest"
)

func TestTheNextDaemonPutsAStagedFolderBack(t *testing.T) {
	f := newFixture(t)
	f.write("~/out/data/file", "kept")
	job := f.job
	job.Argv, job.Granted = []string{"true"}, []action.Effect{f.touch(action.Delete, "~/out/data")}
	process, err := f.pool.Start(job)
	writtest.Must(t, err)
	f.host("test ! -e ~/out/data")

	// The first pool has not waited, just as if it had been killed.
	writtest.Must(t, (&box.Pool{Program: f.pool.Program, Dirs: f.pool.Dirs}).Check())
	f.equal(f.host("ls -A ~/out; cat ~/out/data/file"), "data\nkept")
	_, _ = process.Wait() // its stage is gone
}
