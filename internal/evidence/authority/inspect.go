package authority

import "github.com/writ/writ/verify/format"

// CheckKey returns what an instance that started now would meet in reading its key, which may be a [Hold].
func (k Keyring) CheckKey(id format.Hash) error {
	_, err := k.instanceKey(id)
	return err
}
