package device

import (
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/writ/writ/internal/evidence/keys"
	"github.com/writ/writ/internal/evidence/ledger"
)

func TestACodeFitsOneKindOnceAndExpires(t *testing.T) {
	var in Invitations
	now := time.Now()
	code := in.Make(Browser, "", now).Code
	if _, taken := in.Take(Phone, code, now); taken {
		t.Error("a browser's code lets a phone in")
	}
	var admitted atomic.Int32
	var racers sync.WaitGroup
	for range 16 {
		racers.Go(func() {
			if _, taken := in.Take(Browser, code, now.Add(CodeLifetime-1)); taken {
				admitted.Add(1)
			}
		})
	}
	if racers.Wait(); admitted.Load() != 1 {
		t.Errorf("one code lets %d in", admitted.Load())
	}
	if _, taken := in.Take(Browser, in.Make(Browser, "", now).Code, now.Add(CodeLifetime)); taken || in.Any(Browser, now) {
		t.Error("a code outlives its time")
	}
}

func TestACredentialFitsOneKindUntilItIsRevokedOrExpires(t *testing.T) {
	dir, now := t.TempDir(), time.Now()
	clock := func() time.Time { return now }
	db, err := ledger.Open(filepath.Join(dir, "ledger.db"), clock)
	key, keyErr := keys.Ensure(filepath.Join(dir, "key"))
	if err := errors.Join(err, keyErr); err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	r := Register{db, key, clock}
	holds := func(kind Kind, credential string) bool {
		_, err := r.Holder(kind, credential)
		return err == nil
	}
	first, revoked, _ := r.Admit(Browser, "first")
	_, kept, _ := r.Admit(Browser, "second")
	if _, err := r.Revoke(first.ID); err != nil || holds(Browser, revoked) || !holds(Browser, kept) {
		t.Errorf("revoking one device does not end it alone (%v)", err)
	}
	if holds(Phone, kept) || holds(Browser, "") {
		t.Error("the wrong credential fits")
	}
	if now = now.Add(Lifetime); holds(Browser, kept) || r.Any(Browser) {
		t.Error("a credential outlives its time")
	}
	_, early, _ := r.Admit(Browser, "under a clock that is a month ahead")
	if now = now.Add(-time.Minute); !holds(Browser, early) {
		t.Error("a small correction of the clock signs a device out")
	}
	if now = now.Add(-Lifetime); holds(Browser, early) {
		t.Error("a credential from a wrong clock lasts twice its time")
	}
}
