// Agent is the smallest agent that Writ governs, by the protocol in
// docs/agents/generic.md. It needs writ-hook on the PATH.
//
// In place of a model it has a script. Each argument is a shell command that
// the model proposes, and an empty one is the model saying that it has finished:
//
//	go run ./examples/agent 'git status' 'go vet ./...' 'git push'
package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"time"
)

// A script stands in for the model.
type script struct{ commands []string }

// next shows the model some text, and returns the command that it wants run, or "" if it has finished.
func (s *script) next(heard string) (command string) {
	if heard != "" {
		fmt.Println(heard)
	}
	if len(s.commands) > 0 {
		command, s.commands = s.commands[0], s.commands[1:]
	}
	return command
}

type answer struct {
	Decision string `json:"decision"`
	Command  string `json:"command"`
	Message  string `json:"message"`
}

// A run is one conversation.
type run struct{ id, dir string }

func main() {
	dir, err := os.Getwd()
	if err != nil {
		log.Fatal(err)
	}
	r, model := run{rand.Text(), dir}, script{os.Args[1:]}
	heard := r.report("start", map[string]any{}).Message
	for {
		if command := model.next(heard); command != "" {
			fmt.Println("$", command)
			heard = r.shell(command)
		} else if gate := r.report("stop", map[string]any{}); gate.Decision == "continue" {
			heard = gate.Message
		} else {
			return
		}
	}
}

// shell runs a command if Writ allows it, and returns what the model should hear.
func (r run) shell(command string) string {
	call := rand.Text()
	var verdict answer
	err := r.hook("pre", map[string]any{"call": call, "tool": "shell", "input": map[string]string{"command": command}}, &verdict)
	if err == nil && verdict.Decision == "replace" {
		command = verdict.Command // this one runs it in the box
	} else if err != nil || verdict.Decision != "allow" {
		return cmp.Or(verdict.Message, fmt.Sprint("Writ did not allow this: ", err))
	}

	output, err := exec.Command("sh", "-c", command).CombinedOutput()
	result := map[string]any{"call": call, "status": "ok"}
	if err != nil {
		result["status"], output = "failed", fmt.Appendln(output, err)
	}
	return string(output) + r.report("post", result).Message
}

// report tells Writ of something that it cannot refuse, so a fault is only shown.
func (r run) report(event string, payload map[string]any) (reply answer) {
	if err := r.hook(event, payload, &reply); err != nil {
		log.Print(err)
	}
	return reply
}

// hook fails unless Writ exits with 0 and prints one object. A denial fills the reply too.
func (r run) hook(event string, payload map[string]any, reply *answer) error {
	payload["run"], payload["dir"] = r.id, r.dir
	input, err := json.Marshal(payload)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	defer cancel()
	var complaint bytes.Buffer
	hook := exec.CommandContext(ctx, "writ-hook", "generic", event)
	hook.Stdin, hook.Stderr = bytes.NewReader(input), &complaint
	output, err := hook.Output()
	if err = cmp.Or(err, json.Unmarshal(output, reply)); err != nil {
		return fmt.Errorf("writ-hook generic %s: %w\n%s", event, err, &complaint)
	}
	return nil
}
