package mockmodel

import (
	"net/http"

	"github.com/go-json-experiment/json/jsontext"
)

// serveGemini speaks Google's format, as the Gemini CLI does.
func (m *Model) serveGemini(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Tools    []jsontext.Value `json:"tools"`
		Contents []struct {
			Parts []struct {
				Result struct {
					Call     string         `json:"id"`
					Response jsontext.Value `json:"response"`
				} `json:"functionResponse"`
			} `json:"parts"`
		} `json:"contents"`
	}
	send := open(w, r, &request)
	if send == nil {
		return
	}
	for _, content := range request.Contents {
		for _, part := range content.Parts {
			m.hear(part.Result.Call, part.Result.Response)
		}
	}

	step, id := m.next(len(request.Tools) > 0)
	part := object{"text": step.Text}
	if step.Tool != "" {
		part = object{"functionCall": object{"id": id, "name": step.Tool, "args": step.Args}}
	}
	send("", object{
		"candidates":    []object{{"index": 0, "finishReason": "STOP", "content": object{"role": "model", "parts": []object{part}}}},
		"usageMetadata": object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
	})
}
