// Command writ-hook is what an agent runs before and after each tool call.
package main

import (
	"os"

	"github.com/writ/writ/internal/hook"
)

func main() { os.Exit(hook.Main(hook.Sibling("writ"), os.Args[1:])) }
