package doctor

import (
	"context"
	"errors"
	"maps"
	"os"
	"runtime"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/host/sandbox"
)

// Daemon is what a daemon says of itself.
type Daemon struct {
	PID       int
	Program   string
	NoBox     string // why it has none
	Authority authority.Summary
}

var restart = Finding{Fix: "End the daemon. The next call starts another.", Command: "writ stop"}

func (e *exam) logIsWritable(context.Context) Finding {
	log, err := os.OpenFile(e.Dirs.Log(), os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		err = log.Close()
	}
	if err != nil && !absent(e.Dirs.Log()) {
		return found(Fail, "No daemon can start: %v", err).fixedBy("Make it writable by this user, or set it aside.", e.setAside(word(e.Dirs.Log())))
	}
	return found(Pass, "The daemon can write to %s.", e.Dirs.Log())
}

func (e *exam) daemonAnswers(context.Context) Finding {
	daemon, err := e.daemon()
	if err != nil {
		return found(Fail, "Every tool call is refused: %v", err).
			fixedBy("Correct that, and end any daemon that is left. Its log is "+e.Dirs.Log()+".", restart.Command)
	}
	return found(Pass, "Process %d answers.", daemon.PID)
}

func (e *exam) daemonIsThisBuild(context.Context) Finding {
	daemon, _ := e.daemon()
	own, err := e.Identity()
	switch {
	case err != nil:
		return found(Fail, "Cannot measure this build: %v", err).fixedBy("Install writ and writ-hook again.", "")
	case !maps.Equal(own.Code, daemon.Authority.Running.Code):
		return found(Fail, "The daemon runs %s, which is another build than %s.", daemon.Program, e.Program).
			fixedBy("Use that writ, or move the daemon and the hooks to this one.", "writ stop && "+word(e.Program)+" init")
	}
	return found(Pass, "It runs this build, version %s.", own.Product.Version)
}

const hasBox = runtime.GOOS == "linux" || runtime.GOOS == "darwin"

var noBox = found(Skipped, "Writ has no box on this system, so what it cannot prove goes to a person.")

func (e *exam) boxHolds(context.Context) Finding {
	if !hasBox {
		return noBox
	}
	err := sandbox.Check(e.Program)
	if err == nil {
		return found(Pass, "A box starts, and keeps a command from its canaries and the network.")
	}
	fix := "Correct that. Until then, what Writ cannot prove goes to a person."
	if unavailable, ok := errors.AsType[*sandbox.UnavailableError](err); ok && unavailable.Remedy != "" {
		err, fix = unavailable.Cause, unavailable.Remedy
	}
	return found(Fail, "No command can be contained: %v", err).fixedBy(fix, "")
}

// daemonHasBox matters because a daemon keeps the PATH and the limits of whatever started it.
func (e *exam) daemonHasBox(context.Context) Finding {
	switch daemon, _ := e.daemon(); {
	case daemon.NoBox == "":
		return found(Pass, "The daemon has one too.")
	case !hasBox:
		return noBox
	default:
		return found(Fail, "The daemon was started where no box works: %s", daemon.NoBox).fixedBy("Start it again from here.", "writ stop && writ status")
	}
}
