package council

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/host/model"
)

// It is not parallel, as it counts what the process allocates.
func TestCallsThatWaitHoldNoCopyOfTheFiles(t *testing.T) {
	db, err := ledger.Open(filepath.Join(t.TempDir(), "ledger.db"), time.Now)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	s, err := (&Council{Ledger: db, Life: t.Context()}).Compare(t.Context(), Motion{
		Files: []File{{Name: "long.txt", Text: strings.Repeat("one\n", MaxContext/4)}}, Claims: slices.Repeat([]Given{{Text: wrong, Author: "a"}}, maxGiven),
		Configured: []model.Seat{{Name: "a", Maker: "a"}, {Name: "b", Maker: "b"}}, Budget: 1, Progress: func(string) {},
	})
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err != nil || s.Status != sitting.OverBudget || used > maxGiven*MaxContext {
		t.Errorf("it allocated %d MB: %v", used>>20, err)
	}
}
