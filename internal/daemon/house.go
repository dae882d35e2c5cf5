package daemon

import (
	"context"
	"log/slog"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/host/home"
)

const (
	maxLog     = 1 << 20
	scrubEvery = 24 * time.Hour
	// instantScrub is the size of ledger that is read through before the first call is taken.
	instantScrub = 2 << 20
)

// keepHouse does what nobody asks for, until the daemon must end.
func (s *server) keepHouse(ctx context.Context, work *sync.WaitGroup) {
	files := map[string]os.FileInfo{}
	// Ending copies a write-ahead log that was removed into the database, where a crash would lose it.
	for _, path := range []string{s.dirs.AgentSocket(), s.dirs.OperatorSocket(), s.dirs.Ledger(), ledger.LogOf(s.dirs.Ledger()), s.dirs.Key(), s.dirs.Credential()} {
		files[path], _ = os.Stat(path)
	}
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	var seen, tidied uint64
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		if !stillThere(files) {
			s.end(errOrphaned)
		} else if err := s.guard.Ledger.Err(); err != nil {
			s.end(err)
		} else {
			// A fault here meets the operator again at `writ pending`.
			_ = s.guard.Refresh()
			s.guard.Boxes.Tidy(time.Now())
			s.guard.Journal.Tidy()
			s.edge.Tidy(time.Now())
			s.gate.Tidy()
			s.console.Tidy()
			s.tend(ctx, work)
			trimLog(s.dirs)
		}
		// One large call would otherwise hold its memory for minutes.
		if calls := s.calls.Load(); calls != seen {
			seen = calls
		} else if calls != tidied {
			tidied = calls
			runtime.GC() // pooled buffers outlive one collection
			debug.FreeOSMemory()
		}
	}
}

// tend logs a fault once, and not at every tick.
func (s *server) tend(ctx context.Context, work *sync.WaitGroup) {
	err := s.instance.Tend()
	isNew := err != nil && !s.failingToSign
	if isNew {
		slog.Error("cannot sign", "why", err)
	}
	if isNew && ledger.IsDamage(err) || time.Since(s.scrubbed) > scrubEvery {
		s.scrub(ctx, work)
	}
	s.failingToSign = err != nil
}

func stillThere(files map[string]os.FileInfo) bool {
	for path, then := range files {
		if now, err := os.Stat(path); then != nil && (err != nil || !os.SameFile(then, now)) {
			return false
		}
	}
	return true
}

// scrub looks for damage, after which the instance is held.
func (s *server) scrub(ctx context.Context, work *sync.WaitGroup) {
	s.scrubbed = time.Now()
	look := func() {
		if err := s.instance.Scrub(ctx); err != nil && ctx.Err() == nil {
			slog.Error("cannot read the ledger through", "why", err)
		}
	}
	switch file, err := os.Stat(s.dirs.Ledger()); {
	case err != nil || file.Size() <= instantScrub:
		look()
	case file.Size() <= ledger.ScrubLimit:
		work.Go(look)
	}
}

// trimLog keeps the end of a log that has grown too long, in a second file. The log itself stays, as others have it open.
func trimLog(dirs home.Dirs) {
	log, err := os.Open(dirs.Log())
	if err != nil {
		return
	}
	defer log.Close()
	if info, err := log.Stat(); err == nil && info.Size() > maxLog {
		end := make([]byte, maxLog)
		n, _ := log.ReadAt(end, info.Size()-maxLog)
		_ = os.Truncate(dirs.Log(), 0)
		_ = os.WriteFile(dirs.Log()+".old", end[:n], 0o600) // a full disk may lose it
	}
}
