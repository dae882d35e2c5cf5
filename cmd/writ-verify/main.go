// Command writ-verify checks a package of Writ's evidence against an anchor.
package main

import (
	"os"
	"runtime/debug"

	"github.com/writ/writ/verify/command"
)

func main() {
	debug.SetMemoryLimit(72 << 20) // or the collector would let garbage double what a hostile package holds
	os.Exit(command.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
