//go:build !linux

package plays

import (
	"os"

	"github.com/writ/writ/internal/audit/campaign/lab"
)

func whileWritesFail(*os.Process, func()) {
	lab.Stop("only on Linux can the lab make a running daemon's writes fail")
}
