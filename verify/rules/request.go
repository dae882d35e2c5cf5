package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cedar-policy/cedar-go"
)

// contextValues gives each member of a rule's context.
var contextValues = func() map[cedar.String]func(*Action, *Effect) cedar.Value {
	values := map[cedar.String]func(*Action, *Effect) cedar.Value{
		"workspace": func(a *Action, _ *Effect) cedar.Value { return cedar.String(a.Workspace.Text()) },
		"tool":      func(a *Action, _ *Effect) cedar.Value { return cedar.String(a.Tool.Text()) },
		"command":   func(_ *Action, e *Effect) cedar.Value { return cedar.String(e.Command.Text()) },
		"shell":     func(a *Action, _ *Effect) cedar.Value { return cedar.Boolean(a.Shell) },
		"boxed":     func(a *Action, _ *Effect) cedar.Value { return cedar.Boolean(a.Boxed) },
	}
	for name, bit := range TraitNamed {
		if bit != mcp {
			values[cedar.String(strings.ReplaceAll(name, "-", "_"))] = func(_ *Action, e *Effect) cedar.Value { return cedar.Boolean(e.Traits&bit != 0) }
		}
	}
	return values
}()

var contextNames = slices.Collect(maps.Keys(contextValues))

// describe returns the request for an effect, with only these members in its context.
func describe(a *Action, e *Effect, members []cedar.String) (*resource, cedar.Request) {
	context := make(cedar.RecordMap, len(members))
	for _, name := range members {
		context[name] = contextValues[name](a, e)
	}
	r := &resource{action: a, effect: e}
	r.entity.UID = cedar.NewEntityUID(resourceType(e), cedar.String(e.Target.Text()))
	return r, cedar.Request{
		Principal: cedar.NewEntityUID("Agent", cedar.String(a.Agent.Text())),
		Action:    actionOf(e.Kind),
		Resource:  r.entity.UID,
		Context:   cedar.NewRecord(context),
	}
}

func actionOf(kind Kind) cedar.EntityUID {
	return cedar.NewEntityUID("Action", cedar.String(Kinds[kind]))
}

func resourceType(e *Effect) cedar.EntityType {
	switch {
	case e.Kind == execute && e.Traits&mcp != 0:
		return "Tool"
	case e.Kind == execute:
		return "Program"
	case e.Kind == network:
		return "Host"
	case e.Kind == unknown:
		return "Unknown"
	case e.Kind == secret && e.Zone.Is(""):
		return "Variable"
	}
	return "File"
}

// A resource is a request's one entity, filled in if a rule asks for it.
type resource struct {
	action *Action
	effect *Effect
	entity cedar.Entity
}

// Get implements [cedar.EntityGetter].
func (r *resource) Get(uid cedar.EntityUID) (cedar.Entity, bool) {
	if uid != r.entity.UID {
		return cedar.Entity{}, false
	}
	if r.entity.Attributes.Len() == 0 {
		attributes := cedar.RecordMap{"name": uid.ID}
		if uid.Type == "File" {
			r.entity.Parents = cedar.NewEntityUIDSet(cedar.NewEntityUID("Zone", cedar.String(cmp.Or(r.effect.Zone.Text(), "unknown"))))
			attributes["relative"] = cedar.String(r.relative())
		}
		r.entity.Attributes = cedar.NewRecord(attributes)
	}
	return r.entity, true
}

func (r *resource) relative() string {
	if !r.effect.Zone.Is("workspace") {
		return ""
	}
	workspace := r.action.Workspace.Text()
	path := strings.TrimPrefix(string(r.entity.UID.ID), workspace)
	if workspace != "" && workspace[0] != '/' {
		path = strings.ReplaceAll(path, `\`, "/")
	}
	return cmp.Or(strings.TrimPrefix(path, "/"), ".")
}
