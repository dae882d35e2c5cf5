package ledger

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/writ/writ/internal/host/durable"
)

// syncDelay leaves half of the promised 100 ms for the sync itself.
const syncDelay = 50 * time.Millisecond

// A syncer flushes the write-ahead log. It does so outside the writer's lock,
// so one slow flush serves every commit that came before it began.
//
// SQLite takes no locks on that file, so a second descriptor cannot release any.
type syncer struct {
	log       *os.File
	committed atomic.Uint64
	scheduled atomic.Bool
	failure   atomic.Pointer[error]

	mu     sync.Mutex
	synced uint64
}

func newSyncer(path string) (*syncer, error) {
	log, err := os.OpenFile(path, os.O_RDWR, 0)
	return &syncer{log: log}, err
}

// now returns once every commit so far is on disk.
func (s *syncer) now() error {
	needed := s.committed.Load()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.synced < needed && s.err() == nil {
		covered := s.committed.Load()
		if err := durable.SyncData(s.log); err != nil {
			s.fail(fmt.Errorf("sync the ledger: %w", err))
			return s.err()
		}
		s.synced = covered
	}
	return s.err()
}

// soon makes sure that a sync starts within syncDelay.
func (s *syncer) soon() {
	if s.scheduled.CompareAndSwap(false, true) {
		time.AfterFunc(syncDelay, func() {
			s.scheduled.Store(false)
			_ = s.now() // the next write reports a failure
		})
	}
}

func (s *syncer) fail(err error) { s.failure.CompareAndSwap(nil, &err) }

func (s *syncer) err() error {
	if err := s.failure.Load(); err != nil {
		return *err
	}
	return nil
}

func (s *syncer) close() error {
	if s.log == nil {
		return nil
	}
	return errors.Join(s.now(), s.log.Close())
}
