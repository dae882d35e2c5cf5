package authority

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/host/durable"
	"github.com/writ/writ/verify/format"
)

// A Keyring is the folder of an instance's key, its root unless that is offline, and its last checkpoint.
// A key's file is named by its id, so a crash between a new key and its commission loses neither the old nor the new.
type Keyring string

func (k Keyring) file(name string) string { return filepath.Join(string(k), name) }

// writeFile is the one way into a keyring. Tests put one that fails in its place.
var writeFile = func(path string, data []byte) error { return durable.WriteFile(path, data, 0o600) }

// RootFile is where a root that is kept here would be.
func (k Keyring) RootFile(id format.Hash) string { return k.file(fmt.Sprintf("root-%.16s.key", id)) }

func (k Keyring) instanceFile(id format.Hash) string {
	return k.file(fmt.Sprintf("instance-%.16s.key", id))
}

// CheckpointFile holds the last checkpoint, apart from the ledger, so that putting back an older ledger shows.
func (k Keyring) CheckpointFile() string { return k.file("checkpoint") }

// RequestFile holds the request that waits for its commission, where no agent can change it.
func (k Keyring) RequestFile() string { return k.file("request.json") }

// ErrNoRoot is the error for a root whose file is not in the keyring.
var ErrNoRoot = errors.New("the root's file is gone")

// Sign grants a request with a root that is kept here. If the request is for a new one it makes that, in the custody that is asked for.
func (k Keyring) Sign(request Request, terms Terms, passphrase func() (string, error)) (line []byte, err error) {
	var root *Root
	if request.NewRoot {
		terms.Custody = request.Commission.Custody
		root, err = k.newRoot(terms.Custody, passphrase)
	} else {
		path := k.RootFile(request.Commission.Root.ID())
		if root, terms.Custody, err = LoadRoot(path, passphrase); errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%w: %s", ErrNoRoot, path)
		}
	}
	if err != nil {
		return nil, err
	}
	return root.Sign(request, terms)
}

func (k Keyring) newRoot(custody format.Custody, passphrase func() (string, error)) (root *Root, err error) {
	var words string
	if custody == format.Passphrase {
		if words, err = passphrase(); err != nil {
			return nil, err
		}
	}
	if root, err = NewRoot(); err != nil {
		return nil, err
	}
	return root, root.Save(k.RootFile(root.Public.ID()), words)
}

// instanceSecrets is what an instance key's file holds.
type instanceSecrets struct {
	Seed []byte `json:"ml-dsa-87"`
	// Folder tells the keyring in which the key was made from any copy of it.
	Folder string `json:"folder"`
}

func (k Keyring) newInstanceKey() (format.InstanceKey, error) {
	if err := os.MkdirAll(string(k), 0o700); err != nil {
		return nil, err
	}
	folder, err := identify(string(k))
	if err != nil {
		return nil, err
	}
	secrets := instanceSecrets{Seed: newSeed(), Folder: folder}
	key, err := expandSeed(secrets.Seed)
	if err != nil {
		return nil, err
	}
	return key.public, writeFile(k.instanceFile(key.public.ID()), format.Encode(secrets))
}

// instanceKey returns the private half of a key, or the [Hold] that stands for want of it.
func (k Keyring) instanceKey(id format.Hash) (mldsaKey, error) {
	data, err := os.ReadFile(k.instanceFile(id))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return mldsaKey{}, err
	}
	var secrets instanceSecrets
	_ = decodeFile(data, &secrets) // then it has no seed
	key, err := expandSeed(secrets.Seed)
	if err != nil || key.public.ID() != id {
		return mldsaKey{}, holdForKey("the instance's key is missing or damaged")
	}
	if folder, err := identify(string(k)); err != nil {
		return mldsaKey{}, err
	} else if folder != secrets.Folder {
		return mldsaKey{}, holdForKey("Writ's folder is a copy, and the original may still be writing this ledger")
	}
	return key, nil
}

// keepOnly removes the request and the keys that the commission in force has replaced.
// A root of which nothing is known stays: it may be that of a ledger that is lost.
func (k Keyring) keepOnly(db ledger.State, c *format.Commission) error {
	if request, _ := k.waiting(); request != nil && request.Commission.Serial > c.Serial {
		return nil
	}
	anchor, err := Anchor(db)
	if err != nil {
		return err
	}
	if kept, _ := k.recall(); kept != nil {
		anchor.Roots = append(anchor.Roots, kept.Commission.Root)
	}
	entries, err := os.ReadDir(string(k))
	for _, entry := range entries {
		path := k.file(entry.Name())
		isOurs := strings.HasSuffix(path, ".key") && strings.HasPrefix(entry.Name(), "instance-") ||
			slices.ContainsFunc(anchor.Roots, func(root format.Root) bool { return path == k.RootFile(root.ID()) })
		if path == k.RequestFile() || isOurs && path != k.RootFile(c.Root.ID()) && path != k.instanceFile(c.Key.ID()) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}
