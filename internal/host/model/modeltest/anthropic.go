package modeltest

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
)

// text is a string, or a list of blocks that hold text.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	var blocks []struct{ Text string }
	if json.Unmarshal(data, &blocks) != nil {
		return json.Unmarshal(data, (*string)(t))
	}
	var all strings.Builder
	for _, block := range blocks {
		all.WriteString(block.Text)
	}
	*t = text(all.String())
	return nil
}

type message struct {
	Role    string
	Content text
}

func readAnthropic(r *http.Request, body []byte) (Received, error) {
	var request struct {
		Model        string
		MaxTokens    int `json:"max_tokens"`
		System       text
		Messages     []message
		OutputConfig struct {
			Format struct {
				Type   string
				Schema json.RawMessage
			}
		} `json:"output_config"`
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return Received{}, err
	}
	if request.MaxTokens == 0 || len(request.Messages) != 1 || r.Header.Get("Anthropic-Version") == "" {
		return Received{}, errors.New("want max_tokens, one message and anthropic-version")
	}
	received := Received{Model: request.Model, System: string(request.System), User: string(request.Messages[0].Content), Key: cmp.Or(bearer(r), r.Header.Get("X-Api-Key"))}
	if format := request.OutputConfig.Format; format.Type == "json_schema" {
		received.Schema = format.Schema
	}
	return received, nil
}

func anthropicAnswer(r Received, s Scripted) object {
	answer := object{
		"id": "msg_1", "type": "message", "role": "assistant", "model": r.Model, "stop_reason": "end_turn",
		"content": []object{{"type": "thinking", "thinking": "Let me see.", "signature": "c2ln"}, {"type": "text", "text": s.Text}},
		"usage":   object{"input_tokens": InputTokens, "output_tokens": OutputTokens},
	}
	switch {
	case s.Refusal:
		answer["stop_reason"], answer["stop_details"] = "refusal", object{"type": "refusal", "explanation": s.Text}
	case s.CutOff:
		answer["stop_reason"] = "max_tokens"
	}
	return answer
}

var anthropicErrorTypes = map[int]string{
	400: "invalid_request_error", 401: "authentication_error", 402: "billing_error", 403: "permission_error", 404: "not_found_error",
	413: "request_too_large", 429: "rate_limit_error", 504: "timeout_error", 529: "overloaded_error",
}

func anthropicFailure(s Scripted) (int, object) {
	failure := object{"message": s.Text}
	switch {
	case s.Quota:
		s.Status, failure = 429, object{"message": "The spend limit is reached.", "details": object{"error_code": "enforced_spend_limit_reached"}}
	case s.TooLong:
		s.Status, failure = 400, object{"message": "prompt is too long: 250000 tokens > 200000 maximum"}
	}
	failure["type"] = cmp.Or(anthropicErrorTypes[s.Status], "api_error")
	return s.Status, object{"type": "error", "error": failure, "request_id": "req_1"}
}
