package cli

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/writ/writ/internal/evidence/export"
	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/format"
)

// found makes the root before anything happens, as `writ init` would.
func (d *demo) found(ctx context.Context) {
	var file []byte
	if file, d.err = d.daemon().Anchor(ctx); d.err == nil {
		d.anchor, d.err = format.ParseAnchor(file)
	}
}

// prove exports the ledger, verifies it, changes one byte, and is refused.
func (d *demo) prove(ctx context.Context) {
	if d.err != nil {
		return
	}
	var evidence bytes.Buffer
	d.out.field("you", "writ anchor -o anchor.json; writ export -o evidence.writ")
	if _, d.err = d.daemon().Export(ctx, &evidence, export.Scope{}, d.project); d.err != nil {
		return
	}
	d.verify(evidence.Bytes(), format.OK, green)
	d.out.field("", d.out.paint(dim, `(one byte is changed: "rm -rf *" becomes "rm -rf x")`))
	d.verify(bytes.Replace(evidence.Bytes(), []byte(`eval \"rm -rf *`), []byte(`eval \"rm -rf x`), 1), format.TreeMismatch, red)
}

func (d *demo) verify(evidence []byte, expected format.Result, s style) {
	if d.err != nil {
		return
	}
	report, err := verify.Package(bytes.NewReader(evidence), verify.Options{Anchor: d.anchor, At: time.Now()})
	if d.err = err; err != nil {
		return
	}
	d.out.field("stranger", "writ-verify --anchor anchor.json evidence.writ")
	verdict, rest, _ := strings.Cut(report.Text(), "\n")
	d.out.linef("\n%s", d.out.paint(s, verdict))
	for line := range strings.Lines(rest) {
		d.out.linef("%s", strings.TrimSuffix(line, "\n"))
	}
	if report.Verified {
		d.out.linef("")
	}
	if report.Code != expected {
		d.err = fmt.Errorf("the demo expects the verifier to say %s", string(expected))
	}
}
