package agent

// About is what Writ knows of an agent, apart from how its hook speaks.
type About struct {
	Title   string // its name as people know it
	Program string // on the PATH; "" if it has none
	Maker   string // who trained the models that it usually runs; "" if it runs anyone's

	// Propose returns the payload with which it would put a shell command to the hook.
	Propose func(run, dir, command string) map[string]any
	// Gaps are the ways in which it acts without Writ deciding.
	Gaps []Gap
	// Transcripts reads its own account of a run. It is nil if Writ cannot.
	Transcripts Transcripts

	// Tools lists the tools that Writ can read, by the names that the hook sees. Any other is put to a person.
	Tools []string
	// Layout is where it keeps its settings.
	Layout Layout
	// Borrows reports whether a payload that came to Claude Code's hook is this agent's. It is nil if none can be.
	Borrows func(payload []byte, from Process) bool
	// MaySkip reports whether it may leave out the hooks in a file of the user's. It is set if Borrows is.
	MaySkip func(file string, from Process) bool
	// Waives stands in for the usual answer of [Waives], unless it is nil.
	Waives func(m Message, from Process, onlyReads bool) bool
}

// Reach is how much Writ has to do with something that an agent does.
type Reach string

// The reaches.
const (
	Governed Reach = "governed" // Writ decides it first
	Observed Reach = "observed" // Writ hears of it, or of what starts it, and cannot stop it
	Unseen   Reach = "unseen"
)

// A Gap is a tool or another path that Writ does not govern.
type Gap struct {
	Path  string // in a few words
	Reach Reach
	Tool  string // its name in a transcript, if it is a tool
	Note  string // what follows for the user, in a sentence
}

// Transcripts are where an agent writes down its runs. The agent can edit them, so they show gaps and prove nothing.
type Transcripts interface {
	// Find returns the path of a run's transcript. The error is [io/fs.ErrNotExist] if there is none.
	Find(run, home string, env map[string]string) (path string, err error)
	// Read returns what a transcript says of its run, and of its sub-agents' where their calls count under that run.
	Read(path, run string) (Transcript, error)
}

// A Transcript is the calls of one run, in order.
type Transcript struct {
	Run   string // as the hook hears it
	Calls []Recalled
}

// A Recalled is one tool call in a transcript.
type Recalled struct {
	ID   string // as the hook hears it; "" if the hook hears none
	Tool string // as the hook hears it, or else as in a [Gap]
}
