package action

import "slices"

// An Effect is one thing that an action would do. Effects are all that policy
// sees, and the ledger keeps them, so a verdict can be replayed.
type Effect struct {
	Kind Kind `json:"kind"`

	// Target is a resolved path, a program's name, a host, a $VARIABLE or a
	// tool's name. It is empty when it cannot be known before the action runs.
	Target string  `json:"target"`
	Zone   Zone    `json:"zone,omitempty"` // set for paths only
	Traits []Trait `json:"traits,omitempty"`

	// Command is the program and arguments that have this effect, expanded and
	// without wrappers. A redirection or an assignment has none, so a rule for
	// a command prefix never covers one.
	Command string `json:"command,omitempty"`

	Source string `json:"source,omitempty"` // the part of the command, as written
	Note   string `json:"note,omitempty"`   // why, where the rest does not say
}

// Has reports whether the effect has the trait.
func (e Effect) Has(t Trait) bool { return slices.Contains(e.Traits, t) }

// With returns the effect with these traits added.
func (e Effect) With(traits ...Trait) Effect {
	all := slices.Concat(e.Traits, traits)
	slices.Sort(all)
	e.Traits = slices.Compact(all)
	return e
}

// A Kind is a class of effect, and an action in Cedar policy.
type Kind string

// The kinds of effect.
const (
	Read    Kind = "read"
	Write   Kind = "write"
	Delete  Kind = "delete"
	Execute Kind = "execute"
	Network Kind = "network"
	Secret  Kind = "secret" // a read of a secret file or variable
	Unknown Kind = "unknown"
)

// A Zone is where a path lies.
type Zone string

// The zones.
const (
	Workspace Zone = "workspace"
	Home      Zone = "home"
	Temp      Zone = "temp"
	System    Zone = "system"
	Anywhere  Zone = "unknown"
)

// Zones lists them all.
var Zones = []Zone{Workspace, Home, Temp, System, Anywhere}

// A Trait is a fact about an effect that policy may care about.
type Trait string

// Traits of effects on paths.
const (
	Recursive   Trait = "recursive"    // covers everything below the target
	NamesOnly   Trait = "names-only"   // reads names and sizes, not contents
	Vital       Trait = "vital"        // a whole home, root, system folder or disk
	Everything  Trait = "everything"   // the whole workspace, or its history
	Guard       Trait = "guard"        // Writ's state, or an agent's hook settings
	RunsLater   Trait = "runs-later"   // a file that other programs will run or obey
	Credentials Trait = "credentials"  // a change to a secret file
	Toolchain   Trait = "toolchain"    // a read of the system's or the user's programs and libraries
	Incidental  Trait = "incidental"   // a secret that it would come across, not one that it asks for
	OutOfScope  Trait = "out-of-scope" // a change that the approved outcome does not cover
)

// Traits of programs that would run.
const (
	Reader      Trait = "reader"      // proven to do nothing but the reads listed beside it
	Modelled    Trait = "modelled"    // does nothing but the reads, writes and deletes listed beside it
	Privileged  Trait = "privileged"  // runs as another user
	Interactive Trait = "interactive" // takes commands later, which no hook will see
	Downloaded  Trait = "downloaded"  // runs code that came straight from the network
	Operator    Trait = "operator"    // a command that only Writ's operator may give, or one that stops Writ
	Destructive Trait = "destructive" // discards work or data that may have no other copy
	Unboxed     Trait = "unboxed"     // cannot work in a box, or asks to run without one
	MCP         Trait = "mcp"         // a tool of an MCP server
)

// Asked marks what the agent asks for in so many words, because the box refused it.
const Asked Trait = "asked"

// Traits of network effects.
const (
	CarriesSecret Trait = "carries-secret" // a secret flows into it
	Reachable     Trait = "reachable"      // the box's own loopback, or a host that is open to it
	Publishes     Trait = "publishes"      // changes something on the other side
)
