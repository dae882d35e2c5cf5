package report

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/audit/campaign"
	"github.com/writ/writ/internal/audit/campaign/lab"
	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/format"
)

// A deployment is the verifier's word on a working ledger.
type deployment struct {
	verify.Report
	firstDecision *uint64 // the index of the first that its present code made
}

func examineDeployment(ctx context.Context, programs lab.Programs, anchor string, s Sources) (*deployment, error) {
	args := []string{"--anchor", anchor, "--scope", format.WholeLedger, "--custody", "passphrase,offline"}
	if s.Checkpoint != "" {
		args = append(args, "--checkpoint", s.Checkpoint)
	}
	d := new(deployment)
	if err := campaign.Verify(ctx, programs, &d.Report, append(args, "--", s.Deployment)...); err != nil || !d.Verified {
		return d, err
	}
	file, err := os.Open(s.Deployment)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	d.firstDecision, err = firstDecision(bufio.NewReader(file), d.CodeIdentity)
	return d, err
}

// firstDecision reads a package that has verified. It returns nil if that code has decided nothing.
func firstDecision(lines *bufio.Reader, code format.Code) (*uint64, error) {
	ofCode, inForce := map[format.Hash]bool{}, false
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		var record struct {
			Type       string      `json:"type"`
			Index      uint64      `json:"index"`
			Commission format.Hash `json:"commission"`
		}
		switch {
		case json.Unmarshal(line, &record) != nil:
			if c, err := format.ParseCommission(line[:len(line)-1]); err == nil {
				ofCode[c.ID] = maps.Equal(c.Code, code)
			}
		case record.Type == "commission":
			inForce = ofCode[record.Commission]
		case record.Type == "decision" && inForce:
			return &record.Index, nil
		}
	}
}

// deploymentFlaw says why the working ledger does not count, or is "".
func (f *Findings) deploymentFlaw() string {
	switch d := f.deployment; {
	case d == nil:
		return "None was given."
	case !d.OK():
		return fmt.Sprintf("%s [%s]", d.Message, string(d.Code))
	case d.Root != f.Root:
		return "Its root is not the one that signed the manifest."
	case !maps.Equal(d.CodeIdentity, f.Baseline.Code):
		return "Its code is not the code that was tried."
	case d.firstDecision == nil:
		return "That code has decided nothing in it."
	}
	return ""
}
