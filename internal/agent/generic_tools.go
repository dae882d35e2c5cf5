package agent

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
)

// genericTools leave a path as it was given. The guard then judges each thing
// that an agent could take it to mean.
var genericTools = toolTable{
	"shell":  genericTool(runCommand, "command"),
	"read":   genericTool(genericRead, "path"),
	"list":   genericTool(genericList, "path"),
	"search": genericTool(genericSearch, "path", "pattern"),
	"write":  genericTool(genericWrite, "path", "content"),
	"edit":   genericTool(genericEdit, "path", "old", "new"),
	"delete": genericTool(genericDelete, "path"),
	"fetch":  genericTool(fetchURL, "url"),
	"mcp":    genericTool(genericMCP, "server", "tool", "arguments"),
}

// genericTool refuses any other argument. One such as a folder or a request
// body would change what the call does, and Writ would have judged another call.
func genericTool(op func(*arguments) action.Op, names ...string) tool {
	return tool{cosmetic: genericCosmetic, op: func(args *arguments) action.Op {
		for _, name := range slices.Sorted(maps.Keys(args.values)) {
			if !slices.Contains(names, name) && !slices.Contains(genericCosmetic, name) {
				args.fail(fmt.Errorf("there is no argument %.40q: the tool takes %s", name, strings.Join(names, ", ")))
			}
		}
		return op(args)
	}}
}

var genericCosmetic = []string{"description", "timeout"}

func genericRead(args *arguments) action.Op { return action.ReadFile{Path: args.nonEmpty("path")} }

func genericList(args *arguments) action.Op { return action.ListFiles{Path: args.nonEmpty("path")} }

// genericSearch does not count on the agent to skip the files that git ignores.
func genericSearch(args *arguments) action.Op {
	args.text("pattern")
	return action.SearchFiles{Path: args.nonEmpty("path"), Glob: "*"}
}

func genericWrite(args *arguments) action.Op {
	return overwriting(args.nonEmpty("path"), args.text("content"))
}

func genericEdit(args *arguments) action.Op {
	return substituting(args.nonEmpty("path"), args.nonEmpty("old"), args.text("new"), false)
}

func genericDelete(args *arguments) action.Op {
	return action.ChangeFiles{Changes: []action.Change{{Path: args.nonEmpty("path"), Delete: true}}}
}

func genericMCP(args *arguments) action.Op {
	return action.CallMCP{Server: args.nonEmpty("server"), Tool: args.nonEmpty("tool")}
}
