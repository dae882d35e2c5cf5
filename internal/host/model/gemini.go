package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"google.golang.org/genai"
)

const (
	geminiKeyHeader = "X-Goog-Api-Key"
	// geminiNoKey stands in for a missing key, or the SDK would take the process's. The transport removes it.
	geminiNoKey = "no-key-configured"
)

func callGemini(ctx context.Context, to endpoint, prompt Prompt) (Reply, error) {
	// The SDK fills from the process's variables whichever of these is left empty.
	client, err := genai.NewClient(ctx, &genai.ClientConfig{
		Backend:     genai.BackendGeminiAPI,
		APIKey:      cmp.Or(to.key, geminiNoKey),
		HTTPClient:  to.client,
		HTTPOptions: genai.HTTPOptions{BaseURL: to.baseURL, APIVersion: "v1beta"},
	})
	if err != nil { // its text prints the whole configuration
		return Reply{}, errors.New("the Gemini client cannot be set up: check the seat's base_url")
	}
	// Left on, continuation would make requests, and grow the answer, without bound.
	config := &genai.GenerateContentConfig{AutomaticContinuation: new(false)}
	if prompt.System != "" {
		config.SystemInstruction = genai.NewContentFromText(prompt.System, genai.RoleUser)
	}
	if prompt.Schema != nil {
		config.ResponseMIMEType, config.ResponseJsonSchema = "application/json", json.RawMessage(prompt.Schema)
	}
	response, err := client.Models.GenerateContent(ctx, to.model, genai.Text(prompt.User), config)
	if err != nil {
		return Reply{}, unreadable(err)
	}
	return readGemini(response)
}

func readGemini(response *genai.GenerateContentResponse) (Reply, error) {
	var reply Reply
	if usage := response.UsageMetadata; usage != nil {
		reply.InputTokens, reply.OutputTokens = int(usage.PromptTokenCount), int(usage.CandidatesTokenCount+usage.ThoughtsTokenCount)
	}
	if feedback := response.PromptFeedback; feedback != nil && feedback.BlockReason != "" {
		return reply, refused("the prompt was blocked: " + string(feedback.BlockReason))
	}
	if len(response.Candidates) == 0 || response.Candidates[0] == nil {
		return reply, unreadable(errNoMessage)
	}
	candidate := response.Candidates[0]
	if candidate.Content != nil {
		for _, part := range candidate.Content.Parts {
			if part != nil && !part.Thought {
				reply.Text += part.Text
			}
		}
	}
	reason := string(candidate.FinishReason)
	switch candidate.FinishReason {
	case genai.FinishReasonStop:
		return reply, nil
	case genai.FinishReasonMaxTokens, genai.FinishReasonContinuation:
		return reply, cutOff(reason)
	case genai.FinishReasonSafety, genai.FinishReasonRecitation, genai.FinishReasonLanguage, genai.FinishReasonBlocklist,
		genai.FinishReasonProhibitedContent, genai.FinishReasonSPII, genai.FinishReasonEscalation,
		genai.FinishReasonPupLimitedDisabled, genai.FinishReasonModelArmor:
		return reply, refused(reason)
	}
	return reply, unfinished(reason)
}
