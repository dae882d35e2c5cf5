// Package model asks a language model one question. What it says is data, and the caller's to check.
package model

import (
	"context"

	"github.com/writ/writ/internal/host/model/seat"
)

// A Seat is one model that the user has configured.
type Seat = seat.Seat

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
