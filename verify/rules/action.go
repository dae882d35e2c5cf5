package rules

import "github.com/writ/writ/verify/canonical"

// An Action is what a decision was about. Its strings stay as they were recorded until a rule looks at them.
type Action struct {
	Agent, Tool, Workspace canonical.Value
	Shell, Boxed           bool
	Effects                []Effect
}

// An Effect is one thing that an action would do.
type Effect struct {
	Kind                  Kind
	Traits                Traits
	Target, Zone, Command canonical.Value
}

// A Kind is a position in [Kinds].
type Kind uint8

const (
	read Kind = iota
	write
	remove
	execute
	network
	secret
	unknown
)

// Kinds names the kinds of effect.
var Kinds = [...]string{read: "read", write: "write", remove: "delete", execute: "execute", network: "network", secret: "secret", unknown: "unknown"}

// Traits is a set, with a bit for each trait that matters.
type Traits uint32

// TraitNamed gives each trait its bit.
var TraitNamed = func() map[string]Traits {
	bits := map[string]Traits{}
	for i, name := range []string{
		"mcp", "asked", "carries-secret", "credentials", "destructive", "downloaded", "everything", "guard", "incidental", "interactive", "modelled",
		"names-only", "operator", "out-of-scope", "privileged", "publishes", "reachable", "reader", "recursive", "runs-later", "toolchain", "unboxed", "vital",
	} {
		bits[name] = 1 << i
	}
	return bits
}()

var (
	mcp    = TraitNamed["mcp"] // picks the resource's type, and is no part of the context
	proven = TraitNamed["reader"] | TraitNamed["modelled"]
)

func (e *Effect) opens() bool {
	return e.Kind == network || e.Kind == secret || (e.Kind == read || e.Kind == write || e.Kind == remove) && !e.Zone.Is("workspace")
}

func (e *Effect) unproven() bool {
	return e.Kind == unknown || e.Kind == execute && e.Traits&proven == 0
}
