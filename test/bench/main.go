//go:build linux

// Command bench times the built programs as whole processes, each beside its
// baseline in one interleaved run, and prints the tables of docs/performance.md.
//
//	go run ./test/bench [-rounds N] [SECTION...]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/writ/writ/internal/writtest"
)

var (
	rounds  = flag.Int("rounds", 300, "runs of each quick case")
	records = flag.Int("records", 1_000_000, "records in the large ledger")
	files   = flag.Int("files", 100_000, "files in the large repository")
	peers   = flag.String("peers", "test/clients/node_modules", "where npm installed the peers")

	repositories = flag.String("repositories", "", "real ones for the census, as NAME=PATH with spaces between")
)

var sections = []struct {
	name string
	run  func(*lab)
}{
	{"hook", (*lab).hook},
	{"adapters", (*lab).adapters},
	{"heavy", (*lab).heavy},
	{"wake", (*lab).wake},
	{"box", (*lab).box},
	{"verify", (*lab).verify},
	{"gate", (*lab).gate},
	{"council", (*lab).council},
	{"mcp", (*lab).mcp},
	{"commands", (*lab).commands},
	{"upkeep", (*lab).upkeep},
	{"console", (*lab).console},
	{"hub", (*lab).hub},
	{"campaign", (*lab).campaign},
	{"census", (*lab).census},
}

func main() {
	flag.Parse()
	dir := must(os.MkdirTemp("", "writ-bench-"))
	defer os.RemoveAll(dir)
	l := &lab{dir: dir, bin: filepath.Join(dir, "bin"), users: map[setting]*user{}}
	defer l.close()
	check(writtest.Build(l.bin, "./cmd/...", "./test/bench/empty", "./test/bench/hash"))
	for _, section := range sections {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), section.name) {
			fmt.Printf("\n## %s\n\n", section.name)
			section.run(l)
		}
	}
}

// check panics, so that the daemons are still stopped and the files removed.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
