package index

import (
	"database/sql"
	_ "embed" // for the schema
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/evidence/ledger"
)

// version goes up with any change to the schema, the tokens or the kinds. There are no migrations.
const version = 1

//go:embed schema.sql
var schema string

// A file is the index's database.
type file struct {
	*sql.DB
	archived int // how many records it leaves out
}

func (f *file) Row(query string, args ...any) ledger.Row { return f.QueryRow(query, args...) }

func (f *file) Rows(query string, args ...any) (ledger.Rows, error) {
	return f.Query(query, args...) //nolint:rowserrcheck // the caller's matter
}

// openFile starts afresh unless the file at path is this version's index of this ledger.
func openFile(path string, l *ledger.Reader) (*file, error) {
	archive, err := ledger.ArchiveOf(l)
	if err != nil {
		return nil, err
	}
	if f, err := connect(path, archive); err == nil {
		if f.fits(l) {
			return f, nil
		}
		_ = f.Close()
	}
	if err := remove(path); err != nil {
		return nil, err
	}
	f, err := connect(path, archive)
	if err != nil {
		return nil, err
	}
	if _, err := f.Exec(fmt.Sprintf("BEGIN; %s PRAGMA user_version = %d; COMMIT", schema, version)); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func connect(path string, archive ledger.Archive) (*file, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	db, err := sql.Open("sqlite", uri.String()+"?_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)")
	return &file{db, archive.Records}, err
}

func (f *file) fits(l *ledger.Reader) bool {
	var found int
	var size uint64
	var tree string
	if f.Row("SELECT user_version, size, tree FROM pragma_user_version, reached").Scan(&found, &size, &tree) != nil || found != version {
		return false
	}
	now, err := f.treeAt(l, size)
	return err == nil && now == tree
}

// treeAt stands for all of a ledger's first records. It fails if there are not so many.
func (f *file) treeAt(l *ledger.Reader, size uint64) (string, error) {
	subtrees, err := ledger.Subtrees(l, 0, size)
	return canon.Digest("writ/index", fmt.Append(nil, subtrees, f.archived)), err
}

func remove(path string) error {
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// errAstray is an index that names what the ledger does not hold.
var errAstray = errors.New("the index does not match the ledger")

// isDamage leaves out what building again would not cure, such as a full disk.
func isDamage(err error) bool {
	fault, ok := errors.AsType[*sqlite.Error](err)
	return errors.Is(err, errAstray) || ok && slices.Contains([]int{codes.SQLITE_ERROR, codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB}, fault.Code()&0xff)
}
