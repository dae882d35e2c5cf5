package authority

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"filippo.io/age"
	"filippo.io/age/armor"
	"github.com/go-json-experiment/json"

	"github.com/writ/writ/verify/format"
)

// ErrPassphrase is the error for a wrong one.
var ErrPassphrase = errors.New("the passphrase is wrong")

// IsRootFile reports whether a file starts as a root's does, encrypted or not.
func IsRootFile(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 100))
	return bytes.Contains(start, []byte(rootFormat)) || bytes.Contains(start, []byte(armor.Header))
}

// Save writes a root's file.
func (r *Root) Save(path, passphrase string) error {
	file, err := r.File(passphrase)
	if err != nil {
		return err
	}
	return writeFile(path, file)
}

// File returns a root's file. With a passphrase it is an age file, which the age command can also open.
func (r *Root) File(passphrase string) ([]byte, error) {
	data := append(format.Encode(r.secrets), '\n')
	if passphrase == "" {
		return data, nil
	}
	recipient, err := age.NewScryptRecipient(passphrase)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	armored := armor.NewWriter(&file)
	sealed, err := age.Encrypt(armored, recipient)
	if err != nil {
		return nil, err
	}
	_, err = sealed.Write(data)
	err = errors.Join(err, sealed.Close(), armored.Close())
	return file.Bytes(), err
}

// LoadRoot reads a root's file, and says how it was kept. It asks for a passphrase only if there is one.
func LoadRoot(path string, passphrase func() (string, error)) (*Root, format.Custody, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, "", err
	}
	return ParseRoot(path, data, passphrase)
}

// ParseRoot reverses [Root.File]. Its errors use the name.
func ParseRoot(name string, data []byte, passphrase func() (string, error)) (_ *Root, custody format.Custody, err error) {
	custody = format.File
	if start := bytes.Index(data, []byte(armor.Header)); start >= 0 {
		custody = format.Passphrase
		if data, err = unseal(data[start:], passphrase); err != nil {
			return nil, "", fmt.Errorf("%s: %w", name, err)
		}
	}
	var secrets rootSecrets
	// The decoder's own error could quote a secret.
	if decodeFile(data, &secrets) != nil {
		return nil, "", fmt.Errorf("%s is not a root's file, in UTF-8", name)
	}
	root, err := secrets.expand()
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", name, err)
	}
	return root, custody, nil
}

func unseal(file []byte, passphrase func() (string, error)) ([]byte, error) {
	words, err := passphrase()
	if err != nil {
		return nil, err
	}
	identity, err := age.NewScryptIdentity(words)
	if err != nil {
		return nil, err
	}
	plain, err := age.Decrypt(armor.NewReader(bytes.NewReader(file)), identity)
	if _, wrong := errors.AsType[*age.NoIdentityMatchError](err); wrong {
		return nil, ErrPassphrase
	} else if err != nil {
		return nil, err
	}
	return io.ReadAll(plain)
}

// decodeFile reads JSON that a person may have carried between machines.
func decodeFile(file []byte, v any) error {
	value, err := format.Tidy(file)
	if err != nil {
		return err
	}
	return json.Unmarshal(value, v, json.RejectUnknownMembers(true))
}
