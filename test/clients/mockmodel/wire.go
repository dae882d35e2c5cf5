package mockmodel

import (
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// serveMessages speaks Anthropic's format, as Claude Code does.
func (m *Model) serveMessages(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model    string           `json:"model"`
		Tools    []jsontext.Value `json:"tools"`
		Messages []struct {
			Content jsontext.Value `json:"content"`
		} `json:"messages"`
	}
	send := open(w, r, &request)
	if send == nil {
		return
	}
	for _, message := range request.Messages {
		var blocks []struct {
			Call    string         `json:"tool_use_id"`
			Content jsontext.Value `json:"content"`
		}
		_ = json.Unmarshal(message.Content, &blocks) // plain text has no blocks
		for _, block := range blocks {
			m.hear(block.Call, block.Content)
		}
	}

	// A request without tools is an errand, such as naming the conversation.
	step, id := m.next(len(request.Tools) > 0)
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": step.Text}, "end_turn"
	if step.Tool != "" {
		block = object{"type": "tool_use", "id": id, "name": step.Tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(step.Args)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	send("message_start", object{"message": object{
		"id": "msg_" + id, "type": "message", "role": "assistant", "model": request.Model, "content": []any{}, "usage": usage,
	}})
	send("content_block_start", object{"index": 0, "content_block": block})
	send("content_block_delta", object{"index": 0, "delta": delta})
	send("content_block_stop", object{"index": 0})
	send("message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
	send("message_stop", object{})
}

// serveResponses speaks OpenAI's format, as Codex does.
func (m *Model) serveResponses(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model string `json:"model"`
		Input []struct {
			Call   string         `json:"call_id"`
			Output jsontext.Value `json:"output"`
		} `json:"input"`
	}
	send := open(w, r, &request)
	if send == nil {
		return
	}
	for _, item := range request.Input {
		if item.Output != nil {
			m.hear(item.Call, item.Output)
		}
	}

	step, id := m.next(true)
	var item object
	switch {
	case step.Tool == "":
		item = object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": step.Text}}}
	case step.Args == nil:
		item = object{"type": "custom_tool_call", "call_id": id, "name": step.Tool, "input": step.Text}
	default:
		item = object{"type": "function_call", "call_id": id, "name": step.Tool, "arguments": encode(step.Args)}
	}
	item["id"], item["status"] = "item_"+id, "completed"
	send("response.created", object{"response": object{"id": "resp_" + id}})
	send("response.output_item.added", object{"output_index": 0, "item": item})
	send("response.output_item.done", object{"output_index": 0, "item": item})
	send("response.completed", object{"response": object{
		"id": "resp_" + id, "object": "response", "status": "completed", "model": request.Model, "output": []object{item},
		"usage": object{"input_tokens": 1, "output_tokens": 1, "total_tokens": 2},
	}})
}
