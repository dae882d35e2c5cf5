package policy

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/cedar-policy/cedar-go"

	"github.com/writ/writ/internal/guard/action"
)

// facts maps each trait to its name in a rule's context.
var facts = func() map[action.Trait]cedar.String {
	names := map[action.Trait]cedar.String{}
	for _, trait := range []action.Trait{
		action.Recursive, action.NamesOnly, action.Vital, action.Everything, action.Guard, action.RunsLater, action.Credentials,
		action.Reader, action.Modelled, action.Privileged, action.Interactive, action.Downloaded, action.Operator,
		action.Destructive, action.Unboxed, action.CarriesSecret, action.Publishes, action.Toolchain, action.Incidental, action.Asked, action.Reachable,
		action.OutOfScope,
	} {
		names[trait] = cedar.String(strings.ReplaceAll(string(trait), "-", "_"))
	}
	return names
}()

// describe puts an effect in the terms of the schema.
func describe(q Question, e action.Effect) (cedar.EntityMap, cedar.Request) {
	q.Workspace, q.Tool, e.Target, e.Command = asRecorded(q.Workspace), asRecorded(q.Tool), asRecorded(e.Target), asRecorded(e.Command)
	resource := cedar.Entity{UID: resourceOf(e)}
	attributes := cedar.RecordMap{"name": cedar.String(e.Target)}
	if resource.UID.Type == "File" {
		resource.Parents = cedar.NewEntityUIDSet(cedar.NewEntityUID("Zone", cedar.String(cmp.Or(e.Zone, action.Anywhere))))
		attributes["relative"] = cedar.String("")
		if e.Zone == action.Workspace {
			relative := strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(e.Target, q.Workspace)), "/")
			attributes["relative"] = cedar.String(cmp.Or(relative, "."))
		}
	}
	resource.Attributes = cedar.NewRecord(attributes)

	context := make(cedar.RecordMap, 5+len(facts))
	context["workspace"], context["tool"], context["command"] = cedar.String(q.Workspace), cedar.String(q.Tool), cedar.String(e.Command)
	context["shell"], context["boxed"] = cedar.Boolean(q.Shell), cedar.Boolean(q.Boxed)
	for trait, name := range facts {
		context[name] = cedar.Boolean(e.Has(trait))
	}
	return cedar.EntityMap{resource.UID: resource}, cedar.Request{
		Principal: cedar.NewEntityUID("Agent", cedar.String(q.Agent)),
		Action:    cedar.NewEntityUID("Action", cedar.String(e.Kind)),
		Resource:  resource.UID,
		Context:   cedar.NewRecord(context),
	}
}

// asRecorded puts U+FFFD for each byte that is not UTF-8, as the ledger does.
func asRecorded(text string) string { return strings.Map(func(c rune) rune { return c }, text) }

func resourceOf(e action.Effect) cedar.EntityUID {
	var kind cedar.EntityType
	switch {
	case e.Kind == action.Execute && e.Has(action.MCP):
		kind = "Tool"
	case e.Kind == action.Execute:
		kind = "Program"
	case e.Kind == action.Network:
		kind = "Host"
	case e.Kind == action.Secret && e.Zone == "":
		kind = "Variable"
	case e.Kind == action.Unknown:
		kind = "Unknown"
	default:
		kind = "File"
	}
	return cedar.NewEntityUID(kind, cedar.String(e.Target))
}
