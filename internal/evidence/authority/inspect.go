package authority

import (
	"time"

	"github.com/writ/writ/verify/format"
)

const expiryNotice = 30 * 24 * time.Hour

// NeedsReminder reports whether a commission ends soon, under a root with which the daemon cannot renew it.
func NeedsReminder(custody format.Custody, notAfter format.Time, now time.Time) bool {
	return custody != format.File && notAfter < format.TimeOf(now.Add(expiryNotice))
}

// CheckMemory returns what an instance that had lost records would meet in reading which root was its own.
func (k Keyring) CheckMemory() error {
	_, err := k.recall()
	return err
}

// CheckKey returns what an instance that started now would meet in reading its key, which may be a [Hold].
func (k Keyring) CheckKey(id format.Hash) error {
	_, err := k.instanceKey(id)
	return err
}
