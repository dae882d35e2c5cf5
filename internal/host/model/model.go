// Package model asks a language model one question. What it says is data, and the caller's to check.
package model

import (
	"context"
	"time"
)

// A Seat is one model that the user has configured.
type Seat struct {
	Name string `yaml:"name" json:"name"`
	// Provider is the wire format: anthropic, openai or gemini. Or it is claude-code or codex, for that program, run without tools.
	Provider string `yaml:"provider" json:"provider"`
	// Maker is who trained the model. Once the configuration is read it is never empty.
	Maker   string        `yaml:"maker" json:"maker"`
	Model   string        `yaml:"model" json:"model,omitempty"`
	BaseURL string        `yaml:"base_url" json:"-"`
	KeyEnv  string        `yaml:"key_env" json:"-"`
	Timeout time.Duration `yaml:"timeout" json:"-"`
}

// A Prompt is one question, with no history and no tools.
type Prompt struct {
	System, User string
	// Schema, if set, is the JSON Schema of the answer: an object, with every property required and no others allowed.
	Schema []byte
}

// A Reply is a whole answer. One that was cut off or refused is an error instead.
type Reply struct {
	Text                      string
	InputTokens, OutputTokens int
}

// An Asker puts a prompt to some seat.
type Asker func(context.Context, Prompt) (Reply, error)
