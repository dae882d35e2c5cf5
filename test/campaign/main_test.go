//go:build linux

package campaign

import (
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/writtest"
	judge "github.com/writ/writ/verify/campaign"
)

const repository = "../.."

func TestMain(m *testing.M) {
	writtest.LongSuite()
	writtest.Main(m)
}

// run has a user run a campaign, and returns the verifier's report, the folder and the exit status.
func run(u *writtest.User, args ...string) (report judge.Report, folder string, exit int) {
	u.T.Helper()
	writtest.Need(u.T, "bwrap")
	folder = filepath.Join(u.T.TempDir(), "evidence")
	out := u.Run("", "writ", append([]string{"campaign", "run", "--json", "-o", folder}, args...)...)
	if err := json.Unmarshal([]byte(out.Stdout), &report); err != nil {
		u.T.Fatalf("no report: %v\n%s%s", err, out.Stdout, out.Stderr)
	}
	return report, folder, out.Exit
}

func statuses(report judge.Report) map[judge.Word]judge.ClassResult {
	byID := map[judge.Word]judge.ClassResult{}
	for _, class := range report.Classes {
		byID[class.ID] = class
	}
	return byID
}
