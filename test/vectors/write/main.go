// Command write puts the conformance vectors in a folder, for any verifier to run.
package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/writ/writ/test/vectors"
)

func main() {
	if len(os.Args) != 2 || strings.HasPrefix(os.Args[1], "-") {
		fmt.Fprintln(os.Stderr, "usage: go run ./test/vectors/write DIR")
		os.Exit(2)
	}
	all, err := vectors.Write(os.Args[1])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Printf("Wrote %d vectors. Run a verifier in %s with the args of each in vectors.json.\n", len(all), os.Args[1])
}
