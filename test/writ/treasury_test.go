//go:build unix

package writ_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/writ/writ/internal/writtest"
)

func TestTheTreasuryExample(t *testing.T) {
	writtest.Long(t)
	t.Parallel()
	script, err := filepath.Abs("../../examples/treasury/run.sh")
	writtest.Must(t, err)
	out := writtest.NewUser(t).Run("", "/bin/sh", script)
	story := strings.Join([]string{
		`would now: transfer --amount 60`,
		`purchase of 30 from account would break risk's floor of 25`, `open: it waits for a resolution`,
		`Adopted the resolution that allows`, `would now: purchase --amount 30`,
		`would break finance's freeze \(closing-the-books\), which was upheld`,
		`would now: train --hours 300`, `would break finance's budget of 500`, `would now: backtest --hours 200`,
		`\nverified: `,
	}, ".*")
	if out.Exit != 0 || !regexp.MustCompile("(?s)"+story).MatchString(out.Stdout) || strings.Count(out.Stdout, "would now") != 4 {
		t.Fatalf("exit %d\n%s%s", out.Exit, out.Stdout, out.Stderr)
	}
}
