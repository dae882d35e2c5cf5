package console

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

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

func exportables(db ledger.State, query string) ([]exportable, error) {
	return ledger.Collect(db, func(row ledger.Row, e *exportable) error { return row.Scan(&e.Key, &e.Workspace) }, query)
}

// evidenceFile adds a form that ends in a download, or else back at the page with the reason.
func (r router) evidenceFile(path string, send func(*visit) error) {
	r.handle("POST "+path, func(v *visit) {
		if err := send(v); err != nil {
			v.keepNotice(notice{Text: "Nothing was exported. " + sentence(err), Bad: true})
			v.goTo("evidence")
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

func (v *visit) exportPackage(name string, scope export.Scope) error {
	return v.downloadPackage(name, v.console.Guard.Dirs.Console(), func(w io.Writer) error {
		_, err := export.Write(w, v.console.Instance, scope)
		return err
	})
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
