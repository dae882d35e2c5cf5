package mockmodel

import (
	"io"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"
)

// serveChat speaks OpenAI's Chat Completions format, as Copilot and OpenCode do.
func (m *Model) serveChat(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model    string           `json:"model"`
		Tools    []jsontext.Value `json:"tools"`
		Messages []struct {
			Call    string         `json:"tool_call_id"`
			Content jsontext.Value `json:"content"`
		} `json:"messages"`
	}
	send := open(w, r, &request)
	if send == nil {
		return
	}
	for _, message := range request.Messages {
		m.hear(message.Call, message.Content)
	}

	step, id := m.next(len(request.Tools) > 0)
	delta, stop := object{"role": "assistant", "content": step.Text}, "stop"
	if step.Tool != "" {
		call := object{"index": 0, "id": id, "type": "function", "function": object{"name": step.Tool, "arguments": encode(step.Args)}}
		delta, stop = object{"role": "assistant", "tool_calls": []object{call}}, "tool_calls"
	}
	for _, choice := range []object{{"index": 0, "delta": delta, "finish_reason": nil}, {"index": 0, "delta": object{}, "finish_reason": stop}} {
		send("", object{
			"id": "chat_" + id, "object": "chat.completion.chunk", "created": 1, "model": request.Model, "choices": []object{choice},
			"usage": object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
		})
	}
	_, _ = io.WriteString(w, "data: [DONE]\n\n")
}
