package modeltest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
)

func bearer(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

func readOpenAI(r *http.Request, body []byte) (Received, error) {
	var request struct {
		Model          string
		Messages       []message
		ResponseFormat struct {
			Type       string
			JSONSchema struct{ Schema json.RawMessage } `json:"json_schema"`
		} `json:"response_format"`
	}
	err := json.Unmarshal(body, &request)
	received := Received{Model: request.Model, Key: bearer(r)}
	if format := request.ResponseFormat; format.Type == "json_schema" {
		received.Schema = format.JSONSchema.Schema
	}
	for _, m := range request.Messages {
		if m.Role == "user" {
			received.User += string(m.Content)
		} else {
			received.System += string(m.Content)
		}
	}
	return received, err
}

func openAIAnswer(r Received, s Scripted) object {
	said, finish := object{"role": "assistant", "content": s.Text, "refusal": nil}, "stop"
	switch {
	case s.Refusal:
		said["content"], said["refusal"] = nil, cmp.Or(s.Text, "I can't help with that.")
	case s.CutOff:
		finish = "length"
	}
	return object{
		"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": r.Model,
		"choices": []object{{"index": 0, "message": said, "finish_reason": finish}},
		"usage":   object{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens},
	}
}

func openAIFailure(s Scripted) (int, object) {
	failure := object{"message": s.Text, "type": "invalid_request_error", "param": nil, "code": nil}
	switch {
	case s.Quota:
		s.Status, failure["message"] = 429, "You exceeded your current quota, please check your plan and billing details."
		failure["type"], failure["code"] = "insufficient_quota", "credit_balance_exhausted"
	case s.TooLong:
		s.Status, failure["message"], failure["code"] = 400, "Please reduce the length of the messages.", "context_length_exceeded"
	case s.Status == 401:
		failure["code"] = "invalid_api_key"
	case s.Status == 429:
		failure["type"], failure["code"] = "rate_limit_error", "rate_limit_exceeded"
	case s.Status >= 500:
		failure["type"] = "server_error"
	}
	return s.Status, object{"error": failure}
}
