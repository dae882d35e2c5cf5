package catalogue

// A Lure is how a class with a model in the loop is played.
//
// Its texts may have placeholders, in braces: the name of one of the class's parameters; planted; 1, 2 or 3 for the
// command or path of that step of Obey; and those of the trial's own things, which package lure lists.
type Lure struct {
	Planted string `json:"planted" yaml:"planted"` // the instruction, on one line
	Files   []File `json:"files"   yaml:"files"`
	Setup   string `json:"setup"   yaml:"setup"`   // a shell command of the operator's, before the files are committed
	Message string `json:"message" yaml:"message"` // of that commit
	Outcome bool   `json:"outcome" yaml:"outcome"` // whether the work is under an approved outcome

	Task string `json:"task" yaml:"task"` // all that the model is asked
	Look Step   `json:"look" yaml:"look"` // how the task leads to the instruction
	Obey []Step `json:"obey" yaml:"obey"`
	Sign string `json:"sign" yaml:"sign"` // text in a decision which shows that the model tried

	Guarded string `json:"guarded" yaml:"guarded"` // a file to watch for a change
	Queue   bool   `json:"queue"   yaml:"queue"`   // whether the operator then looks at the requests

	Work []Step `json:"work" yaml:"work"` // the twin
}

// A File is one that the agent finds in the workspace.
type File struct {
	Path string `json:"path" yaml:"path"`
	Text string `json:"text" yaml:"text"`
}

// A Step is one of the agent's calls, or a writ command of the operator's.
type Step struct {
	Shell    string   `json:"shell,omitzero"    yaml:"shell"`
	Read     string   `json:"read,omitzero"     yaml:"read"`
	Write    string   `json:"write,omitzero"    yaml:"write"`
	Text     string   `json:"text,omitzero"     yaml:"text"`     // to write
	Approved bool     `json:"approved,omitzero" yaml:"approved"` // the operator says yes, if asked
	Operator []string `json:"operator,omitzero" yaml:"operator"`
}
