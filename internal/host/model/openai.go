package model

import (
	"context"
	"encoding/json"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
)

// callOpenAI uses Chat Completions, which is the API that compatible servers offer.
func callOpenAI(ctx context.Context, to endpoint, prompt Prompt) (Reply, error) {
	params := openai.ChatCompletionNewParams{Model: to.model}
	if prompt.System != "" {
		params.Messages = append(params.Messages, openai.SystemMessage(prompt.System))
	}
	params.Messages = append(params.Messages, openai.UserMessage(prompt.User))
	if prompt.Schema != nil {
		params.ResponseFormat.OfJSONSchema = &openai.ResponseFormatJSONSchemaParam{
			JSONSchema: openai.ResponseFormatJSONSchemaJSONSchemaParam{Name: "answer", Strict: openai.Bool(true), Schema: json.RawMessage(prompt.Schema)},
		}
	}

	// Unlike a whole client, one service reads no variables, and lets the linker drop the others.
	service := openai.ChatCompletionService{Options: []option.RequestOption{
		option.WithHTTPClient(to.client), option.WithBaseURL(to.baseURL), option.WithAPIKey(to.key), option.WithMaxRetries(0),
	}}
	completion, err := service.New(ctx, params)
	if err != nil {
		return Reply{}, unreadable(err)
	}
	if completion == nil || len(completion.Choices) == 0 {
		return Reply{}, unreadable(errNoMessage)
	}
	choice := completion.Choices[0]
	reply := Reply{Text: choice.Message.Content, InputTokens: int(completion.Usage.PromptTokens), OutputTokens: int(completion.Usage.CompletionTokens)}
	if choice.Message.Refusal != "" {
		return reply, refused(choice.Message.Refusal)
	}
	switch choice.FinishReason {
	case "stop", "eos", "eos_token": // the last two from compatible servers
		return reply, nil
	case "length":
		return reply, cutOff(choice.FinishReason)
	case "content_filter":
		return reply, refused(choice.FinishReason)
	}
	return reply, unfinished(choice.FinishReason)
}
