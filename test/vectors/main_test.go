package vectors

import (
	"os"
	"sync"
	"testing"

	"github.com/writ/writ/internal/writtest"
)

const repository = "../.."

// folder holds the vectors and the Go command. The verifiers run in it.
var folder string

func TestMain(m *testing.M) {
	writtest.LongSuite()
	folder = must(os.MkdirTemp("", "writ-vectors"))
	defer os.RemoveAll(folder)
	defer stopBatches()
	m.Run()
}

var written = sync.OnceValues(func() ([]Vector, error) { return Write(folder) })

func allVectors(t *testing.T) []Vector {
	t.Helper()
	all, err := written()
	writtest.Must(t, err)
	return all
}
