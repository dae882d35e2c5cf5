package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
)

func driveCodex(ctx context.Context, p *program, s Seat, prompt Prompt) (Reply, error) {
	if err := prepareCodexHome(ctx, p, cmp.Or(prompt.systemWithSchema(), plainSystem)); err != nil {
		return Reply{}, err
	}
	args := []string{"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only"}
	if s.Model != "" {
		args = append(args, "--model="+s.Model)
	}
	if prompt.Schema != nil {
		if err := p.write("schema.json", prompt.Schema); err != nil {
			return Reply{}, err
		}
		args = append(args, "--output-schema="+p.file("schema.json"))
	}
	output, err := p.run(ctx, prompt.User, append(args, "-")...)

	var reply Reply
	for line := range bytes.Lines(output) {
		var event codexEvent
		if json.Unmarshal(line, &event) != nil {
			continue
		}
		switch {
		case event.Type == "turn.failed":
			return reply, p.failure(event.Error.Message)
		case event.Type == "turn.completed":
			reply.InputTokens, reply.OutputTokens = event.Usage.Input, event.Usage.Output
			return reply, err
		case event.Item.Type == "agent_message":
			reply.Text = event.Item.Text
		case event.Item.Type != "" && event.Item.Type != "reasoning" && event.Item.Type != "error":
			return reply, fmt.Errorf("codex used a tool (%s) although none should be on offer, so its answer is not used: check its system-wide settings, or use another seat", event.Item.Type)
		}
	}
	return reply, cmp.Or(err, p.failure("it printed no result"))
}

type codexEvent struct {
	Type  string
	Item  struct{ Type, Text string }
	Error struct{ Message string }
	Usage struct {
		Input  int `json:"input_tokens"`
		Output int `json:"output_tokens"`
	}
}
