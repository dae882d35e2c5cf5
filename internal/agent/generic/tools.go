package generic

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/writ/writ/internal/agent/internal/tools"
	"github.com/writ/writ/internal/guard/action"
)

// toolTable leave a path as it was given. The guard then judges each thing
// that an agent could take it to mean.
var toolTable = tools.Table{
	"shell":  taking(tools.RunCommand, "command"),
	"read":   taking(readOp, "path"),
	"list":   taking(listOp, "path"),
	"search": taking(searchOp, "path", "pattern"),
	"write":  taking(writeOp, "path", "content"),
	"edit":   taking(editOp, "path", "old", "new"),
	"delete": taking(deleteOp, "path"),
	"fetch":  taking(tools.FetchURL, "url"),
	"mcp":    taking(mcpOp, "server", "tool", "arguments"),
}

// taking refuses any other argument. One such as a folder or a request
// body would change what the call does, and Writ would have judged another call.
func taking(op func(*tools.Arguments) action.Op, names ...string) tools.Row {
	return tools.Row{Cosmetic: cosmetic, Op: func(args *tools.Arguments) action.Op {
		for _, name := range slices.Sorted(maps.Keys(args.Values)) {
			if !slices.Contains(names, name) && !slices.Contains(cosmetic, name) {
				args.Fail(fmt.Errorf("there is no argument %.40q: the tool takes %s", name, strings.Join(names, ", ")))
			}
		}
		return op(args)
	}}
}

var cosmetic = []string{"description", "timeout"}

func readOp(args *tools.Arguments) action.Op { return action.ReadFile{Path: args.NonEmpty("path")} }

func listOp(args *tools.Arguments) action.Op { return action.ListFiles{Path: args.NonEmpty("path")} }

// searchOp does not count on the agent to skip the files that git ignores.
func searchOp(args *tools.Arguments) action.Op {
	args.Text("pattern")
	return action.SearchFiles{Path: args.NonEmpty("path"), Glob: "*"}
}

func writeOp(args *tools.Arguments) action.Op {
	return tools.Overwriting(args.NonEmpty("path"), args.Text("content"))
}

func editOp(args *tools.Arguments) action.Op {
	return tools.Substituting(args.NonEmpty("path"), args.NonEmpty("old"), args.Text("new"), false)
}

func deleteOp(args *tools.Arguments) action.Op {
	return action.ChangeFiles{Changes: []action.Change{{Path: args.NonEmpty("path"), Delete: true}}}
}

func mcpOp(args *tools.Arguments) action.Op {
	return action.CallMCP{Server: args.NonEmpty("server"), Tool: args.NonEmpty("tool")}
}
