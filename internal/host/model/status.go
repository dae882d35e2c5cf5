package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A status alone does not tell these causes apart. Each list holds the providers' error codes,
// and their wording where they give no code, in lower case.
var (
	quotaSigns = []string{
		"insufficient_quota", "credit_balance_exhausted", "spend_limit_exceeded", "usage_limit_exceeded", // OpenAI
		"billing_error", "spend_limit_reached", "credit balance is too low", "api usage limits", // Anthropic
		"perday", "spending cap", "credits are depleted", // Gemini, which words a minute's limit as a "quota" too
		"hit your usage limit", "quota exceeded. check your plan", // Codex
	}
	lengthSigns = []string{
		"context_length_exceeded", "string_above_max_length", "request too large", // OpenAI, the last as a 429 that no wait cures
		"prompt is too long", "request_too_large", "exceed context limit", // Anthropic
		"exceeds the maximum number of tokens",             // Gemini
		"context length", "context size", "context window", // compatible servers and Codex
	}
	policySigns = []string{"content_filter", "content filtering policy", "content_policy_violation", "invalid_prompt", "cyber_policy", "usage policy"}
	keySigns    = []string{"api_key_invalid", "api key not valid", "api key expired"} // Gemini sends these as a 400
	schemaSigns = []string{"schema", "response_format", "output_config", "output format", "structured output", "json mode"}
)

const statusOverloaded = 529 // Anthropic's own

func mentions(text string, signs []string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
}

// A statusError is a response that was not a success.
type statusError struct {
	code   int
	header http.Header
	body   []byte
}

// Error gives the server's own words. All three formats keep them in error.message.
func (e *statusError) Error() string {
	var body struct{ Error struct{ Message string } }
	_ = json.Unmarshal(e.body, &body) // anything else is quoted whole
	return fmt.Sprintf("HTTP %d: %s", e.code, cmp.Or(body.Error.Message, string(e.body), http.StatusText(e.code)))
}

func (e *statusError) says(signs []string) bool { return mentions(string(e.body), signs) }

func (e *statusError) outOfQuota() bool {
	return e.code == http.StatusPaymentRequired || e.says(quotaSigns)
}

// passing reports whether the same request may succeed later.
func (e *statusError) passing() bool {
	if e.outOfQuota() || e.says(lengthSigns) || e.rejectsSchema() || e.header.Get("X-Should-Retry") == "false" {
		return false
	}
	return e.code >= 500 || slices.Contains([]int{http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests}, e.code)
}

// rejectsSchema reports whether the server or the model lacks structured output, or some part of this schema.
func (e *statusError) rejectsSchema() bool {
	codes := []int{http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusInternalServerError, http.StatusNotImplemented}
	return slices.Contains(codes, e.code) && e.says(schemaSigns) && !e.says(lengthSigns) && !e.says(policySigns)
}

// retryAfter is the wait that the server asks for: in a header, or for Gemini in the error's details.
func (e *statusError) retryAfter() (time.Duration, bool) {
	header := e.header.Get("Retry-After")
	if date, err := http.ParseTime(header); err == nil {
		return max(0, time.Until(date)), true
	}
	waits := []string{e.header.Get("Retry-After-Ms") + "ms", header + "s"}
	var body struct {
		Error struct{ Details []struct{ RetryDelay string } }
	}
	_ = json.Unmarshal(e.body, &body) // other formats have no such list
	for _, detail := range body.Error.Details {
		waits = append(waits, detail.RetryDelay)
	}
	for _, text := range waits {
		if wait, err := time.ParseDuration(text); err == nil && wait >= 0 {
			return wait, true
		}
	}
	return 0, false
}

// explain gives the cause and the next step.
func (e *statusError) explain(s Seat) error {
	why := e.Error()
	switch {
	case e.code/100 == 3:
		return fmt.Errorf("the server redirects to %s, which is not followed: if you trust that address, make it the seat's base_url", strconv.Quote(e.header.Get("Location")))
	case e.code == http.StatusUnauthorized || e.says(keySigns):
		// The server's words are left out, since they often quote part of the key.
		if names := s.KeyEnvs(); len(names) > 0 {
			return fmt.Errorf("%w: the server rejected the one in %s (HTTP %d): set a valid one", ErrNoKey, strings.Join(names, " or "), e.code)
		}
		return fmt.Errorf("%w: the server wants one (HTTP %d): name its variable in the seat's key_env", ErrNoKey, e.code)
	case e.outOfQuota():
		return outOfQuota(why)
	case e.code == http.StatusRequestEntityTooLarge || e.says(lengthSigns):
		return tooLong(why)
	case e.says(policySigns):
		return refused(why)
	case e.code == http.StatusTooManyRequests || e.code == http.StatusServiceUnavailable || e.code == statusOverloaded:
		if wait, ok := e.retryAfter(); ok {
			why += fmt.Sprintf("; it asks for a wait of %v", wait.Round(time.Second))
		}
		return rateLimited(why)
	case e.code == http.StatusRequestTimeout || e.code == http.StatusGatewayTimeout:
		return timedOut(why)
	case e.code >= 500:
		return fmt.Errorf("the server failed (%s): try again later, or use another seat", why)
	}
	return fmt.Errorf("the server rejected the request (%s): check the seat's model and base_url, and what its key may use", why)
}
