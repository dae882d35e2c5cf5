package modeltest

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
)

const geminiPattern = "POST /v1beta/models/{call}"

func readGemini(r *http.Request, body []byte) (Received, error) {
	var request struct {
		SystemInstruction struct{ Parts text }
		Contents          []struct{ Parts text }
		GenerationConfig  struct {
			ResponseMIMEType   string
			ResponseJSONSchema json.RawMessage
		}
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return Received{}, err
	}
	model, ok := strings.CutSuffix(r.PathValue("call"), ":generateContent")
	if !ok || len(request.Contents) != 1 {
		return Received{}, errors.New("want generateContent with one message")
	}
	received := Received{Model: model, System: string(request.SystemInstruction.Parts), User: string(request.Contents[0].Parts), Key: r.Header.Get("X-Goog-Api-Key")}
	if config := request.GenerationConfig; config.ResponseMIMEType == "application/json" {
		received.Schema = config.ResponseJSONSchema
	}
	return received, nil
}

func geminiAnswer(r Received, s Scripted) object {
	parts := []object{{"text": "Let me see.", "thought": true}, {"text": s.Text}}
	candidate := object{"index": 0, "finishReason": "STOP", "content": object{"role": "model", "parts": parts}}
	switch {
	case s.Refusal:
		candidate = object{"index": 0, "finishReason": "SAFETY"}
	case s.CutOff:
		candidate["finishReason"] = "MAX_TOKENS"
	}
	return object{
		"candidates": []object{candidate}, "modelVersion": r.Model,
		"usageMetadata": object{"promptTokenCount": InputTokens, "candidatesTokenCount": OutputTokens - 2, "thoughtsTokenCount": 2, "totalTokenCount": InputTokens + OutputTokens},
	}
}

var geminiStatuses = map[int]string{
	400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 403: "PERMISSION_DENIED", 404: "NOT_FOUND",
	429: "RESOURCE_EXHAUSTED", 503: "UNAVAILABLE", 504: "DEADLINE_EXCEEDED",
}

func geminiFailure(s Scripted) (int, object) {
	const rpc = "type.googleapis.com/google.rpc."
	details := []object{}
	switch {
	case s.TooLong:
		s.Status, s.Text = 400, "The input token count (2000000) exceeds the maximum number of tokens allowed (1048576)."
	case s.Quota || s.Status == 429:
		// Only the quota's id tells a day's limit from a minute's.
		id := "GenerateRequestsPerMinutePerProjectPerModel"
		if s.Quota {
			id = "GenerateRequestsPerDayPerProjectPerModel"
		}
		s.Status, s.Text = 429, "You exceeded your current quota, please check your plan and billing details."
		details = append(details, object{"@type": rpc + "QuotaFailure", "violations": []object{{"quotaId": id}}})
	}
	if s.RetryAfter != "" {
		details = append(details, object{"@type": rpc + "RetryInfo", "retryDelay": s.RetryAfter + "s"})
	}
	return s.Status, object{"error": object{"code": s.Status, "message": s.Text, "status": cmp.Or(geminiStatuses[s.Status], "INTERNAL"), "details": details}}
}
