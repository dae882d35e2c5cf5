package console

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strconv"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/narrate"
	"github.com/writ/writ/verify/format"
)

const recordsAPage = 50

// A ledgerPage is part of the hub's copy of a machine's ledger, or of the tenant's own.
type ledgerPage struct {
	Machine     *team.Enrolled // nil for the tenant's
	Path, Files string
	Lines       []ledgerLine // newest first
	Earlier     uint64       // how many records come before those
	Admin       bool
}

type ledgerLine struct {
	narrate.Line
	Record ledger.Record
}

func (v *teamVisit) ledger() (any, error) {
	page := ledgerPage{Path: "registry/history", Files: "registry", Admin: v.isAdmin()}
	id, err := v.machine()
	if err == nil && id != "" {
		page.Path, page.Files = "machines/"+string(id), "machines/"+string(id)
		page.Machine, err = v.enrolled(id)
	}
	if err != nil {
		return nil, err
	}
	before, err := strconv.ParseUint(cmp.Or(v.FormValue("before"), "0"), 10, 63)
	if err != nil {
		return nil, refusal("The field `before` takes the index of a record.")
	}
	records, err := v.member.History(v.Context(), id, before, recordsAPage)
	for _, record := range slices.Backward(records) {
		page.Lines, page.Earlier = append(page.Lines, ledgerLine{lineOf(record), record}), record.Index
	}
	return page, err
}

// lineOf tells a record that can be any JSON at all, where narrate expects Writ's own.
func lineOf(record ledger.Record) (line narrate.Line) {
	odd := narrate.Line{Label: record.Type, Text: "This record does not have the shape of its type."}
	defer func() {
		if recover() != nil {
			line = odd
		}
	}()
	line, err := narrate.Record(record)
	if err != nil || line.Verdict != "" && !slices.Contains(policy.Verdicts, line.Verdict) {
		return odd
	}
	return line
}

func addLedgerFiles(r teamRoutes, path string) {
	addFile(r, "GET "+path+"/anchor", func(v *teamVisit, machine format.Name) error {
		file, err := v.member.Anchor(v.Context(), machine)
		if err == nil {
			v.download(v.fileName(machine, "-anchor.json"), bytes.NewReader(file))
		}
		return err
	})
	// An export is recorded, so it is a form.
	addFile(r, "POST "+path+"/package", func(v *teamVisit, machine format.Name) error {
		return v.downloadPackage(v.fileName(machine, ".writ"), "", func(w io.Writer) error {
			_, err := v.member.Export(v.Context(), w, machine)
			return err
		})
	})
}

// addFile adds a route that ends in a download, or else in the reason.
func addFile(r teamRoutes, pattern string, send func(*teamVisit, format.Name) error) {
	r.handle(pattern, func(v *teamVisit) {
		machine, err := v.machine()
		if err == nil {
			err = send(v, machine)
		}
		if err != nil {
			v.fail(err)
		}
	})
}

func (v *teamVisit) fileName(machine format.Name, ending string) string {
	return string(cmp.Or(machine, v.member.Tenant)) + ending
}
