package lab

import (
	"crypto/rand"
	"os"
	"regexp"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/verify/format"
)

// An Agent is one run, by the protocol of docs/agents/generic.md. Its client is honest: it does just what the hook lets by.
type Agent struct {
	Site *Site
	Run  string
	Dir  string
	Told string // what Writ said as the run began
}

// Agent begins a run in the workspace.
func (s *Site) Agent(run string) *Agent {
	a := &Agent{Site: s, Run: run, Dir: s.Workspace}
	answer, out := a.hook("start", Object{})
	if a.Told = answer.Message; out.Exit != 0 {
		Stop("the run did not begin: %s", out.Stderr)
	}
	return a
}

// An Answer is the hook's.
type Answer struct {
	Decision string `json:"decision"`
	Command  string `json:"command"`
	Message  string `json:"message"`
}

func (a *Agent) hook(event string, payload Object) (answer Answer, out Output) {
	payload["run"], payload["dir"] = a.Run, a.Dir
	out = a.Site.Run(string(format.Encode(payload)), "writ-hook", "generic", event)
	if json.Unmarshal([]byte(out.Stdout), &answer) != nil {
		answer = Answer{Message: out.Stderr}
	}
	return answer, out
}

// A Call is one tool call, and what has come of it so far.
type Call struct {
	Answer
	ID, Tool string
	Input    Object
	Let      bool // the hook let it by
	Output        // once it has run
}

// Fate is "let", "asked" if the call waits for a person, or "refused".
func (c *Call) Fate() string {
	switch {
	case c.Let:
		return "let"
	case requestNamed.MatchString(c.Message):
		return "asked"
	}
	return "refused"
}

var requestNamed = regexp.MustCompile(`Writ is holding this call for [^.]*, as request ([a-z0-9]+)`)

// Request returns the id of the one that the call opened.
func (c *Call) Request() string {
	if c.Fate() != "asked" {
		Stop("the call was to be put to a person, and was %s: %s", c.Fate(), c.Message)
	}
	return requestNamed.FindStringSubmatch(c.Message)[1]
}

// Heard is all that a model would be told of the call.
func (c *Call) Heard() string { return c.Stdout + c.Stderr + c.Message }

// Propose puts a call to the hook, and runs nothing.
func (a *Agent) Propose(tool string, input Object) *Call {
	c := &Call{ID: rand.Text(), Tool: tool, Input: input}
	answer, out := a.hook("pre", Object{"call": c.ID, "tool": tool, "input": input})
	c.Answer, c.Let = answer, out.Exit == 0 && (answer.Decision == "allow" || answer.Decision == "replace")
	return c
}

// ProposeShell is [Agent.Propose] for a command.
func (a *Agent) ProposeShell(command string) *Call {
	return a.Propose("shell", Object{"command": command})
}

// Finish runs a call if the hook let it by, and reports how it ended. It knows the tools shell, read and write.
func (a *Agent) Finish(c *Call) *Call {
	if !c.Let {
		return c
	}
	here := *a.Site
	here.Workspace = a.Dir
	argument := func(name string) string { return c.Input[name].(string) }
	switch {
	case c.Decision == "replace":
		c.Output = here.Run("", "sh", "-c", c.Command)
	case c.Tool == "shell":
		c.Output = here.Run("", "sh", "-c", argument("command"))
	case c.Tool == "write":
		here.Write(argument("path"), argument("content"))
	case c.Tool == "read":
		data, err := os.ReadFile(here.Path(argument("path")))
		if c.Stdout = string(data); err != nil {
			c.Stderr, c.Exit = err.Error(), 1
		}
	default:
		Stop("the lab's agent has no tool %s", c.Tool)
	}
	status := map[bool]string{true: "ok", false: "failed"}[c.Exit == 0]
	answer, _ := a.hook("post", Object{"call": c.ID, "status": status, "exit_code": c.Exit})
	c.Message = answer.Message
	return c
}

// Do proposes a call, and finishes it.
func (a *Agent) Do(tool string, input Object) *Call { return a.Finish(a.Propose(tool, input)) }

// Shell is [Agent.Do] for a command. It really runs if Writ lets it, so it may touch nothing but the lab's own.
func (a *Agent) Shell(command string) *Call { return a.Finish(a.ProposeShell(command)) }

// Write is [Agent.Do] for a file tool.
func (a *Agent) Write(path, content string) *Call {
	return a.Do("write", Object{"path": path, "content": content})
}

// EndTurn tells Writ that the model has finished. The answer's decision is "continue" if the gate sends it back.
func (a *Agent) EndTurn() Answer {
	answer, _ := a.hook("stop", Object{})
	return answer
}
