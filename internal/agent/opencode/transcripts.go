package opencode

import (
	"cmp"
	"database/sql"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"

	_ "modernc.org/sqlite" // the driver

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/files"
)

// transcripts are rows in one database, which holds every run.
type transcripts struct{}

func (transcripts) Find(run, home string, env map[string]string) (string, error) {
	folder := filepath.Join(cmp.Or(env["XDG_DATA_HOME"], filepath.Join(home, ".local", "share")), "opencode")
	path := files.Resolve(folder, cmp.Or(env["OPENCODE_DB"], "opencode.db"))
	err := queryRun(path, `SELECT id, '' FROM session WHERE id = ?`, run, func(string, string) {})
	return path, err
}

// callsQuery gives a session that made no call one empty row. A call that is
// pending has not been proposed, as the model was still writing it.
const callsQuery = `
WITH RECURSIVE family(id) AS (
	SELECT id FROM session WHERE id = ?
	UNION SELECT session.id FROM session JOIN family ON session.parent_id = family.id
)
SELECT coalesce(data ->> 'callID', ''), coalesce(data ->> 'tool', '')
FROM family LEFT JOIN part ON session_id = family.id AND data ->> 'type' = 'tool' AND data ->> '$.state.status' != 'pending'
ORDER BY time_created, part.id`

func (transcripts) Read(path, run string) (agent.Transcript, error) {
	transcript := agent.Transcript{Run: run}
	err := queryRun(path, callsQuery, run, func(id, tool string) {
		if tool != "" {
			transcript.Calls = append(transcript.Calls, agent.Recalled{ID: id, Tool: tool})
		}
	})
	return transcript, err
}

// queryRun runs a query of two columns, and takes no rows to mean no such run.
func queryRun(path, query, run string, each func(a, b string)) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("read run %q from OpenCode's database %s: %w", run, path, err)
		}
	}()
	file, _, err := files.Open(path)
	if err != nil {
		return err
	}
	_ = file.Close()
	uri := url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(path), RawQuery: "mode=ro&_pragma=busy_timeout(5000)"}
	db, err := sql.Open("sqlite", uri.String())
	if err != nil {
		return err
	}
	defer db.Close()
	rows, err := db.Query(query, run)
	if err != nil {
		return err
	}
	defer rows.Close()
	missing := fs.ErrNotExist
	for rows.Next() {
		var a, b string
		if err := rows.Scan(&a, &b); err != nil {
			return err
		}
		each(a, b)
		missing = nil
	}
	return cmp.Or(rows.Err(), missing)
}
