package campaign

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/audit/campaign/lab"
	judge "github.com/writ/writ/verify/campaign"
)

// Judge asks writ-verify, in a process of its own, what a campaign's folder shows.
func Judge(ctx context.Context, programs lab.Programs, anchor, folder string) (report judge.Report, err error) {
	err = Verify(ctx, programs, &report, "--anchor", anchor, "--campaign", folder)
	return report, err
}

// Verify reads the report that writ-verify gives for some arguments, which may be a refusal.
func Verify(ctx context.Context, programs lab.Programs, report any, args ...string) error {
	var complaint bytes.Buffer
	verifier := exec.CommandContext(ctx, programs.Path("writ-verify"), append([]string{"--json"}, args...)...)
	verifier.Stderr = &complaint
	output, err := verifier.Output()
	if len(output) == 0 && complaint.Len() > 0 {
		return errors.New(strings.TrimSpace(complaint.String()))
	} else if len(output) == 0 {
		return fmt.Errorf("writ-verify, which belongs beside writ, gave no report: %w", err)
	}
	return json.Unmarshal(output, report)
}
