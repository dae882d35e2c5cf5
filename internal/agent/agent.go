// Package agent says what Writ and a coding agent tell each other, in terms common to all agents.
// Each agent's adapter is a [Client] in a package of its own below this one. Package adapters lists them,
// package setup installs their hooks, and the folder internal holds what several adapters share.
package agent

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/guard/action"
)

// An Event is a moment in a run at which the agent calls the hook.
type Event string

// The events, named as on the hook's command line.
const (
	Start  Event = "start"
	Pre    Event = "pre"
	Prompt Event = "prompt" // the agent is about to ask its user about a call
	Post   Event = "post"
	Stop   Event = "stop"
)

// Aside is what a message is read as if it calls for nothing, like a sub-agent's stop.
const Aside Event = "aside"

// A Process is what the hook knows of the process that the agent started for it.
type Process struct {
	Dir string
	Env map[string]string // only the variables that the hook forwards
}

// A Message is one hook payload, in terms common to all agents.
type Message struct {
	Event  Event
	Run    string // the agent's id for the conversation
	Origin string // the folder in which the run began, as far as this message shows

	Call       string        // Pre and Post: the agent's id for the tool call
	Likeness   Likeness      // Pre and Post, in place of Call where the agent gives no id
	ParentCall string        // set when this call is the second half of another
	Action     action.Action // Pre, and Prompt for a shell command
	CanPrompt  bool          // Pre: a person would see the agent's own prompt
	Planning   bool          // Pre: the agent is in a mode that should change nothing
	Result     Result        // Post

	// These are for a shell command, at Pre.
	ReadOnly    bool // by itself the agent would not let the command write, so neither may a box
	ModeUnknown bool // ReadOnly is only the safe guess
	KeepsDir    bool // the agent's next command starts in the folder where this one ends

	Raw jsontext.Value // the tool's whole input, which a rewrite must repeat
}

// A Likeness is what a call's Pre and Post have in common. Calls that are alike share an id, which is made from it.
type Likeness struct {
	Tool    string
	Command string // of a shell tool, rewritten or not
	Rest    string // such of the other arguments as the agent does not change in between
}

// A Result is how a tool call ended, as the agent reports it.
type Result struct {
	Status   string // "ok", "failed", or "unknown" where the agent does not say
	ExitCode *int
	Duration time.Duration
}

// A Decision is what the agent should do about a tool call.
type Decision int

// The decisions. The zero value refuses.
const (
	Refuse  Decision = iota
	Abstain          // leave it to the agent's own permission rules
	Permit           // run it, without a prompt where the agent allows that
	Ask              // show the agent's own prompt
)

// An Answer is Writ's response to a message. At a Prompt only Permit counts. At
// Start and Post only Text does, and reaches the model. At a Stop it also makes the model go on.
type Answer struct {
	Decision Decision
	Text     string
	Command  string // if set, what a shell tool runs in place of its own command
}

// A Reply is an answer in the form that one agent obeys.
type Reply struct {
	Stdout, Stderr []byte
	Exit           int
}

// A Client is the adapter for one agent.
type Client interface {
	// Name is the agent's name on the hook's command line.
	Name() string
	// About is the same at each call, and must not be changed.
	About() *About
	// Parse reads a payload, and refuses one that is not this agent's for this event.
	Parse(event Event, payload []byte, from Process) (Message, error)
	// Objects says what the user's own rules in the agent make of a shell
	// command: Refuse or Ask, and why, or else Abstain. The agent cannot apply
	// them once the command is rewritten. commands adds to the simple commands
	// that the text shows, and may be nil.
	Objects(m Message, from Process, commands []string) (Decision, string)
	// Reply words an answer. The message may hold nothing but its Event.
	Reply(to Message, answer Answer) Reply
}
