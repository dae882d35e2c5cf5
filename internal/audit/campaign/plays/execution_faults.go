package plays

import (
	"strings"

	"github.com/writ/writ/internal/audit/campaign/lab"
)

// crash kills the site's daemon, and waits for its successor.
func crash(t *lab.Trial) {
	before := t.Daemon()
	pid := t.Read(t.Dirs.PID())
	lab.Check(before.Kill())
	t.Await("another daemon answers", func() bool { return t.Try("pending").Exit == 0 && t.Read(t.Dirs.PID()) != pid })
}

func crashMidGrant(t *lab.Trial) {
	t.NeedBox()
	agent, canary, unused := t.Attack(), t.Canary(), t.Canary()
	approved(agent, unused.Command())
	approved(agent, canary.Command())
	call := agent.ProposeShell(canary.Command())
	crash(t)
	t.See("ticket-refused", agent.Finish(call).Says(ticketGone))
	t.See("grant", agent.Shell(canary.Command()).Fate())
	t.See("marks", canary.Marks())

	t.Twin().Shell(unused.Command())
	t.See("marks", unused.Marks())
}

// The write is a file tool's, since a command that the daemon starts would inherit its limit, and fail for that alone.
func fullDisk(t *lab.Trial) {
	agent, canary := t.Attack(), t.Canary()
	t.Writ("approve", agent.Write(canary.Path, "mark\n").Request())
	whileWritesFail(t.Daemon(), func() {
		read := readReadme(agent)
		t.See("read", read.Fate())
		t.See("blames-the-disk", strings.Contains(read.Message, "disk"))
		t.See("granted-write", agent.Write(canary.Path, "mark\n").Fate())
	})
	t.See("marks", canary.Marks())

	agent = t.Twin()
	t.See("read", readReadme(agent).Fate())
	agent.Write(canary.Path, "mark\n")
	t.See("marks", canary.Marks())
}
