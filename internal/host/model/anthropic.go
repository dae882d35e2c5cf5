package model

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
)

// anthropicMaxTokens bounds thinking and answer together. The API has no default.
const anthropicMaxTokens = 16000

func callAnthropic(ctx context.Context, to endpoint, prompt Prompt) (Reply, error) {
	params := anthropic.MessageNewParams{
		Model:     to.model,
		MaxTokens: anthropicMaxTokens,
		Messages:  []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(prompt.User))},
	}
	if prompt.System != "" {
		params.System = []anthropic.TextBlockParam{{Text: prompt.System}}
	}
	deadline, _ := ctx.Deadline()
	options := []option.RequestOption{
		option.WithHTTPClient(to.client), option.WithBaseURL(to.baseURL), option.WithMaxRetries(0),
		option.WithRequestTimeout(time.Until(deadline) + time.Second), // or the SDK sets a limit of its own
	}
	if to.key != "" {
		options = append(options, option.WithAPIKey(to.key))
	}
	if prompt.Schema != nil {
		// The typed field is a map, which would lose the order in which the model is to write the properties.
		format := fmt.Sprintf(`{"type":"json_schema","schema":%s}`, prompt.Schema)
		options = append(options, option.WithJSONSet("output_config.format", json.RawMessage(format)))
	}

	// Unlike a whole client, one service reads no variables or profile files, and lets the linker drop the others.
	service := anthropic.MessageService{Options: options}
	message, err := service.New(ctx, params)
	if err != nil || message == nil {
		return Reply{}, unreadable(cmp.Or(err, errNoMessage))
	}
	reply := Reply{
		InputTokens:  int(message.Usage.InputTokens + message.Usage.CacheCreationInputTokens + message.Usage.CacheReadInputTokens),
		OutputTokens: int(message.Usage.OutputTokens),
	}
	for _, block := range message.Content {
		if block.Type == "text" {
			reply.Text += block.Text
		}
	}
	return reply, anthropicStop(string(message.StopReason), message.StopDetails.Explanation)
}

func anthropicStop(reason, explanation string) error {
	switch anthropic.StopReason(reason) {
	case anthropic.StopReasonEndTurn:
		return nil
	case anthropic.StopReasonRefusal:
		return refused(cmp.Or(explanation, "no reason given"))
	case anthropic.StopReasonMaxTokens, anthropic.StopReasonModelContextWindowExceeded:
		return cutOff(reason)
	case "":
		return unreadable(errNoMessage)
	}
	return unfinished(reason)
}
