// Command writ governs AI coding agents.
package main

import (
	"os"

	"github.com/writ/writ/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
