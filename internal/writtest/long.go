package writtest

import (
	"flag"
	"fmt"
	"os"
	"testing"
)

const longReason = "this takes a while, so it runs when CI is set or -run names it"

func wantsLong() bool {
	flag.Parse()
	return os.Getenv("CI") != "" || flag.Lookup("test.run").Value.String() != "" || flag.Lookup("test.fuzz").Value.String() != ""
}

// Long keeps a slow test out of a plain `go test ./...`.
func Long(t testing.TB) {
	t.Helper()
	if !wantsLong() {
		t.Skip(longReason)
	}
}

// LongSuite does that for a whole package, before it builds or starts anything. Call it from TestMain.
func LongSuite() {
	if !wantsLong() {
		// These words make `go test` say that nothing ran, and without m.Run it caches no pass.
		fmt.Println("testing: warning: no tests to run\n" + longReason)
		os.Exit(0)
	}
}
