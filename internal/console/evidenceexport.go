package console

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/export"
	"github.com/writ/writ/internal/evidence/ledger"
)

const (
	latestRuns     = "SELECT run, workspace FROM runs WHERE run != '' ORDER BY rowid DESC LIMIT 50"
	latestOutcomes = "SELECT key, workspace FROM outcomes ORDER BY changed DESC LIMIT 200"
)

// An exportable is a run or an outcome.
type exportable struct{ Key, Workspace string }

// ID is an outcome's, less the digest of its workspace.
func (e exportable) ID() string {
	id, _, _ := strings.Cut(e.Key, "@")
	return id
}

func exportables(db ledger.State, query string) (all []exportable, err error) {
	rows, err := db.Rows(query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var e exportable
		if err := rows.Scan(&e.Key, &e.Workspace); err != nil {
			return nil, err
		}
		all = append(all, e)
	}
	return all, rows.Err()
}

// download states the file's length, so a browser knows one that was cut short for a failure.
func (v *visit) download(name string, whole io.ReadSeeker) {
	v.Header().Set("Content-Type", "application/octet-stream")
	v.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	http.ServeContent(v, v.Request, "", time.Time{}, whole)
}

// evidenceFile adds a form that ends in a download, or else back at the page with the reason.
func (r router) evidenceFile(path string, send func(*visit) error) {
	r.handle("POST "+path, func(v *visit) {
		if err := send(v); err != nil {
			r.notices.Store(v.device.ID, notice{Text: "Nothing was exported. " + sentence(err), Bad: true})
			http.Redirect(v, v.Request, v.door.base()+"evidence", http.StatusSeeOther)
		}
	})
}

func (v *visit) exportLedger() error { return v.exportPackage("evidence.writ", export.Scope{}) }

func (v *visit) exportRun() error {
	run := v.PostFormValue("run")
	if run == "" { // which would be the whole ledger
		return refusal("Name a run.")
	}
	return v.exportPackage("run.writ", export.Scope{Run: run})
}

func (v *visit) exportOutcome() error {
	all, err := exportables(v.console.Guard.Ledger, latestOutcomes)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(all, func(e exportable) bool { return e.Key == v.PostFormValue("outcome") })
	if at < 0 {
		return refusal("Choose one of the outcomes that are listed.")
	}
	return v.exportPackage(all[at].ID()+".writ", export.Scope{Outcome: all[at].Key})
}

// exportPackage sends nothing until the package is whole, since its last record can be the one that no verifier accepts.
func (v *visit) exportPackage(name string, scope export.Scope) error {
	spool, err := os.CreateTemp(v.console.Guard.Dirs.Console(), "export-")
	if err != nil {
		return fmt.Errorf("there is no room to prepare it, which `writ export` does without: %w", err)
	}
	// Where an open file can be removed, not even a killed daemon leaves it behind.
	if os.Remove(spool.Name()) != nil {
		defer os.Remove(spool.Name())
	}
	defer spool.Close()
	defer context.AfterFunc(v.Context(), func() { _ = spool.Close() })() // which ends an export that nobody waits for
	if _, err := export.Write(spool, v.console.Instance, scope); v.Context().Err() != nil {
		return refusal("The download was cancelled.")
	} else if err != nil {
		return err
	}
	v.download(name, spool)
	return nil
}

func (v *visit) exportAnchor() error {
	if err := v.console.Instance.Found(); err != nil {
		return err
	}
	anchor, err := authority.Anchor(v.console.Guard.Ledger)
	if err == nil {
		v.download("anchor.json", bytes.NewReader(anchor.File()))
	}
	return err
}

func (v *visit) exportCheckpoint() error {
	issue, err := v.console.Instance.Issue("")
	if err == nil {
		v.download(fmt.Sprintf("%.10s.checkpoint", issue.Time), bytes.NewReader(issue.File()))
	}
	return err
}
