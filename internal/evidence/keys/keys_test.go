package keys_test

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/writ/writ/internal/evidence/keys"
)

func TestAKeyIsMadeOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "key")
	first, err := keys.Ensure(path)
	second, again := keys.Ensure(path)
	if err != nil || again != nil || first != second || first == (keys.Key{}) {
		t.Fatalf("got %x (%v), then %x (%v)", first, err, second, again)
	}
}

func TestDigestsDependOnKeyAndLabel(t *testing.T) {
	digests := map[string]bool{
		keys.Key{1}.Digest("a", []byte("bc")): true,
		keys.Key{2}.Digest("a", []byte("bc")): true,
		keys.Key{1}.Digest("ab", []byte("c")): true,
	}
	if len(digests) != 3 {
		t.Errorf("digests collide: %v", digests)
	}
}

func TestOnlyTheKeyUnseals(t *testing.T) {
	sealed := keys.Key{1}.Seal([]byte("hunter2"))
	plain, err := keys.Key{1}.Unseal(sealed)
	if err != nil || string(plain) != "hunter2" || bytes.Contains(sealed, plain) {
		t.Errorf("got %q, %v", plain, err)
	}
	if _, err := (keys.Key{2}).Unseal(sealed); err == nil {
		t.Error("another key unsealed it")
	}
}
