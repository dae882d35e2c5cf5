package ledger

import "cmp"

// ArchivedType stands for the type of a record whose text is in the archive. It keeps its place, time, run and hashes.
const ArchivedType = "archived"

// An Archive is a package of the whole ledger, as a gzip file with one member for each [PartSize] records.
type Archive struct {
	File    string `json:"file"`
	Records int    `json:"records"` // that are nowhere else
}

// PartSize is how many records can be read from an archive without the others.
const PartSize = 1000

// A Part is where a member starts, and the SHA-256 of what it holds.
type Part struct {
	Start  int64
	Digest []byte
}

// ArchiveOf returns a ledger's, which has no file if there is none.
func ArchiveOf(db State) (a Archive, err error) {
	err = db.Row("SELECT file, records FROM archive").Scan(&a.File, &a.Records)
	return a, err
}

// SetArchive puts a file, which must be on disk and hold all that the last one did, in its place.
func (tx *Tx) SetArchive(file string, parts []Part) error {
	err := cmp.Or(tx.Exec("UPDATE archive SET file = ?", file), tx.Exec("DELETE FROM archive_parts"))
	for i, part := range parts {
		err = cmp.Or(err, tx.Exec("INSERT INTO archive_parts VALUES (?, ?, ?)", i, part.Start, part.Digest))
	}
	return err
}

// Thin drops the text of the records that a query picks, which the archive must hold.
// It is the one change that has no record of its own, since it changes no fact.
func (l *Ledger) Thin(query string, args ...any) error {
	return l.Write(func(*Tx) error {
		return cmp.Or(l.conn.Exec("UPDATE records SET type = '"+ArchivedType+"', verdict = '', body = '' WHERE idx IN ("+query+")", args...),
			l.conn.Exec("UPDATE archive SET records = records + changes()"))
	})
}

// Shrink gives the space that [Ledger.Thin] has freed back to the disk. Writers wait meanwhile.
func (l *Ledger) Shrink() error {
	return l.View(func(*Tx) error { return cmp.Or(l.conn.Exec("VACUUM"), l.conn.Exec("PRAGMA wal_checkpoint(TRUNCATE)")) })
}
