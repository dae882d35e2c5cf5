// Package keys holds the local secrets that keep other secrets out of the ledger.
package keys

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha3"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"os"

	"github.com/writ/writ/internal/host/durable"
)

// A Key is 256 random bits.
type Key [32]byte

// Read returns the key stored at path.
func Read(path string) (Key, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Key{}, err
	}
	if len(data) != len(Key{}) {
		return Key{}, fmt.Errorf("%s is damaged: remove it, and Writ makes a new key", path)
	}
	return Key(data), nil
}

// Ensure returns the key stored at path, making one if there is none.
func Ensure(path string) (Key, error) {
	key, err := Read(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	_, _ = rand.Read(key[:])
	return key, durable.WriteFile(path, key[:], 0o600)
}

// Hash starts an HMAC-SHA3-384 of a label, a zero byte and what is written to it.
// Without the key, nobody can test guesses at a secret against such a digest.
func (k Key) Hash(label string) hash.Hash {
	h := hmac.New(func() hash.Hash { return sha3.New384() }, k[:])
	h.Write(append([]byte(label), 0))
	return h
}

// Digest returns the keyed digest of data, in hexadecimal.
func (k Key) Digest(label string, data []byte) string {
	h := k.Hash(label)
	h.Write(data)
	return hex.EncodeToString(h.Sum(nil))
}

// Seal encrypts what must be kept for a while but may hold a secret.
func (k Key) Seal(plain []byte) []byte { return k.cipher().Seal(nil, nil, plain, nil) }

// Unseal reverses Seal.
func (k Key) Unseal(sealed []byte) ([]byte, error) { return k.cipher().Open(nil, nil, sealed, nil) }

func (k Key) cipher() cipher.AEAD {
	// Neither call can fail with a key of this size.
	block, _ := aes.NewCipher(k.Hash("writ/seal").Sum(nil)[:32])
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}
