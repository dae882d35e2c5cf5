// Package export writes packages, in the format of docs/format.md.
package export

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/format"
)

const bufferSize = 256 << 10

// A Scope is the whole ledger, unless one of these is set.
type Scope struct {
	Run     string `json:"run,omitempty"`     // an id, or the start of it
	Outcome string `json:"outcome,omitempty"` // a key
}

// Write exports a scope. The claim is what the verifier derives on the way out, so
// a ledger that would be refused gets none, and an error. The report is that verifier's.
func Write(w io.Writer, instance *authority.Instance, scope Scope) (report verify.Report, err error) {
	p := parcel{db: instance.Ledger.Reader, scope: format.WholeLedger}
	if scope.Outcome != "" {
		p.scope, p.filter = format.OutcomePrefix+scope.Outcome, ledger.Filter{Outcome: scope.Outcome}
	} else if scope.Run != "" {
		run, err := findRun(p.db, scope.Run)
		if err != nil {
			return report, err
		}
		p.scope, p.filter = format.RunPrefix+run, ledger.Filter{Run: run, WholeRun: true}
	}
	if p.issue, err = instance.Issue(p.scope); err != nil {
		return report, err
	}
	return p.send(w)
}

// Whole is [Write] for all of a ledger, up to a checkpoint that is signed already.
func Whole(w io.Writer, db *ledger.Reader, issue authority.Issue) (verify.Report, error) {
	return (&parcel{db: db, issue: issue, scope: format.WholeLedger}).send(w)
}

func (p *parcel) send(w io.Writer) (report verify.Report, err error) {
	anchor, err := authority.Anchor(p.db)
	if err != nil {
		return report, err
	}
	signed, err := time.Parse(format.TimeLayout, string(p.issue.Time))
	if err != nil {
		return report, err
	}

	unclaimed, pipe := io.Pipe()
	written := make(chan struct{})
	go func() {
		defer close(written)
		p.out = bufio.NewWriterSize(io.MultiWriter(w, pipe), bufferSize)
		_ = pipe.CloseWithError(p.write())
	}()
	claim, report, err := verify.Derive(unclaimed, verify.Options{Anchor: anchor, At: signed})
	_ = unclaimed.Close()
	<-written
	switch {
	case err != nil:
		return report, err
	case !report.Verified:
		return report, fmt.Errorf("the ledger is damaged, and no verifier would accept it: %s [%s, line %d]", report.Message, string(report.Code), *report.Line)
	}
	_, err = w.Write(append(p.issue.ClaimLine(claim), '\n'))
	return report, err
}

// A parcel is a package on its way out.
type parcel struct {
	db     *ledger.Reader
	issue  authority.Issue
	scope  string
	filter ledger.Filter
	out    *bufio.Writer
}

func (p *parcel) write() error {
	_, _ = p.out.Write(p.issue.File())
	for line, err := range authority.Lines(p.db, 1, p.issue.Serial) {
		if err = errors.Join(err, p.line(line)); err != nil {
			return err
		}
	}
	records := p.writeAll
	if p.scope != format.WholeLedger {
		records = p.writePart
	}
	return errors.Join(p.line(format.Line(format.ScopeTag, p.scope)), records(), p.out.Flush())
}

func (p *parcel) line(text []byte) error {
	_, _ = p.out.Write(text) // the writer keeps its error
	return p.out.WriteByte('\n')
}

func (p *parcel) writeAll() error {
	return p.each(ledger.Filter{}, func(record ledger.Record) error { return p.line(record.Body) })
}

// each visits the records that the filter picks and the checkpoint covers.
func (p *parcel) each(filter ledger.Filter, visit func(ledger.Record) error) error {
	filter.Archived = true
	for record, err := range p.db.Records(filter) {
		if err != nil || record.Index >= p.issue.Size {
			return err
		}
		if err := visit(record); err != nil {
			return err
		}
	}
	return nil
}
