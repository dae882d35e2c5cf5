package githubtest

import (
	"io"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Fault answers one request in the server's place.
type Fault = http.HandlerFunc

// Reply is a response with the given headers, as names and values in turn.
func Reply(status int, body string, headers ...string) Fault {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i+1 < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// QueryError is an error inside HTTP 200.
func QueryError(kind, message string) Fault {
	return func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, map[string]any{"data": nil, "errors": []queryError{{Type: kind, Message: message}}})
	}
}

func writeJSON(w io.Writer, value any) {
	_ = json.MarshalWrite(w, value, jsontext.AllowInvalidUTF8(true)) // The client may have gone.
}

// SecondaryLimit is that limit's answer, with status 200 or 403. With 0 seconds it names no wait.
func SecondaryLimit(status, seconds int) Fault {
	body := `{"message":"You have exceeded a secondary rate limit."}`
	if status == http.StatusOK {
		body = `{"errors":[` + body + `]}`
	}
	if seconds == 0 {
		return Reply(status, body)
	}
	return Reply(status, body, "Retry-After", strconv.Itoa(seconds))
}

// Hang never answers.
func Hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// Cut drops the connection in the middle of an answer.
func Cut(w http.ResponseWriter, r *http.Request) {
	Reply(http.StatusOK, `{"data":{"repo`, "Content-Length", "1000")(w, r)
}
