package guard

import (
	"cmp"
	"strings"

	"github.com/writ/writ/internal/guard/action"
)

const (
	askMark = "# writ:"
	maxAsks = 32
)

// askedFor returns what a command asks for in the comments that it starts with,
// such as "# writ: network". Text cannot show that a script needs the network,
// so this is how an agent puts that to a person.
func askedFor(scene *action.Scene, dir, command string) (effects []action.Effect) {
	for line := range strings.Lines(command) {
		line = strings.TrimSpace(line)
		ask, ok := strings.CutPrefix(line, askMark)
		if line == "" {
			continue
		} else if !ok || len(effects) >= maxAsks {
			break
		}
		what, target, _ := strings.Cut(strings.TrimSpace(ask), " ")
		e := askedEffect(scene, dir, what, strings.TrimSpace(target))
		e.Source = line
		effects = append(effects, e.With(action.Asked))
	}
	return effects
}

func askedEffect(scene *action.Scene, dir, what, target string) action.Effect {
	path := target
	if path == "~" || strings.HasPrefix(path, "~/") {
		path = scene.Home + path[1:]
	}
	onPath := func(kind action.Kind) action.Effect {
		info, err := scene.Files.Lstat(scene.Resolve(dir, path))
		e, _ := scene.Touch(action.Access{Kind: kind, Dir: dir, Path: path, Recursive: err == nil && info.IsDir()})
		e.Kind = cmp.Or(e.Kind, action.Unknown)
		return e
	}
	switch {
	case what == "network":
		return action.Effect{Kind: action.Network, Note: "any host"}
	case what == "unboxed":
		return action.Effect{Kind: action.Unknown, Traits: []action.Trait{action.Unboxed}}
	case what == "read" && target != "":
		return onPath(action.Read)
	case what == "write" && target != "":
		return onPath(action.Write)
	case what == "secret" && strings.ContainsAny(target, "./"):
		e := onPath(action.Read)
		if !e.Has(action.Guard) {
			e.Kind = action.Secret
		}
		return e
	case what == "secret" && target != "":
		return action.Effect{Kind: action.Secret, Target: "$" + strings.TrimPrefix(target, "$")}
	}
	return action.Effect{Kind: action.Unknown, Note: "a command can ask for network, read PATH, write PATH, secret NAME or unboxed"}
}
