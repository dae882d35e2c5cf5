package report

import (
	"fmt"
	"time"

	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/evidence/rate"
)

func claim(id, text, author string, checks ...sitting.Check) sitting.Claim {
	c := sitting.Claim{ID: id, Text: text, Author: author, Authors: []string{author}, Checks: checks}
	c.Settle()
	return c
}

func supportedBy(seat string) sitting.Check {
	return sitting.Check{Seat: seat, Verdict: sitting.Supported, Reasoning: "It follows from the language's specification."}
}

// rich has some of everything that a sitting can hold.
func rich() *sitting.Sitting {
	s := &sitting.Sitting{
		ID: "7f3a9c21", Began: time.Date(2026, 3, 9, 14, 5, 0, 0, time.UTC), Status: sitting.Flagged, Budget: 200000,
		Question: "Is it safe to read a Go map from several goroutines while one writes to it?",
		Context:  []sitting.Attachment{{Name: "cache.go", Bytes: 2140, Masked: true}},
		Seats: []sitting.Seat{
			{Name: "claude", Maker: "anthropic", Model: "large", Usage: sitting.Usage{Calls: 9, InputTokens: 14200, OutputTokens: 3100}},
			{Name: "gpt", Maker: "openai", Model: "medium", Usage: sitting.Usage{Calls: 8, InputTokens: 12050, OutputTokens: 2800}},
			{Name: "gemini", Maker: "google", Model: "small", Usage: sitting.Usage{Calls: 4, InputTokens: 6000, OutputTokens: 900, Estimated: true}},
		},
		Answers: []sitting.Answer{
			{Seat: "claude", Extractor: "gpt", Text: "No. Guard it with a `sync.RWMutex`:\r\n\r\n```go\nif v, ok := m[k]; ok && *v < 3 {\n\treturn v\n}\n```\nOr:\n- copy on write\n  - when writes are rare"},
			{Seat: "gpt", Extractor: "claude", Omitted: 2, Text: "No. The runtime always detects it, and you can recover."},
			{Seat: "gemini", Extractor: "gemini", Text: "Use `sync.Map`, which is faster."},
		},
		Critiques: []sitting.Critique{{Seat: "gpt", Reviews: []sitting.Review{{Of: "claude", Rating: 5, Text: "Exact, and it shows the fix."}, {Of: "gemini", Rating: 2, Text: "It gives no reason."}}}},
		Ranking:   []sitting.Standing{{Seat: "claude", Place: 1, Ranks: []int{1}, Ratings: []int{5}}, {Seat: "gemini", Place: 2, Ranks: []int{2}, Ratings: []int{2}}},
		Claims: []sitting.Claim{
			claim("C1", "Reading a map while another goroutine writes to it is a data race.", "claude", supportedBy("gpt")),
			claim("C2", "The failure can be caught with `recover`.", "gpt", sitting.Check{Seat: "claude", Verdict: sitting.Refuted,
				Reasoning: "The runtime throws, and does not panic.", Correction: "It is a fatal error, which ends the program."}),
			claim("C3", "A `sync.RWMutex` lets readers proceed together.", "claude", supportedBy("claude")),
			claim("C4", "The runtime detects concurrent use of a map.", "claude", supportedBy("claude"), supportedBy("gpt"),
				sitting.Check{Seat: "gemini", Verdict: sitting.Refuted, Correction: "Detection is best effort."}),
			claim("C5", "`sync.Map` is faster than a locked map.", "gemini", sitting.Check{Seat: "gpt", Verdict: sitting.Unverifiable, Failure: sitting.TimedOut}),
			claim("C6", "Copying on write needs no lock for readers.", "claude"),
		},
		Conflicts: []sitting.Conflict{{"C2", "C4"}},
		Synthesis: &sitting.Synthesis{
			Seat: "claude",
			Statements: []sitting.Statement{
				{Text: "No. A read beside a write is a data race. The runtime often notices, and then ends the program with an error that cannot be recovered.", RestsOn: []string{"C1", "C4"}, Corrects: []string{"C2"}},
				{Text: "Guard the map with a `sync.RWMutex`.", RestsOn: []string{"C3"}},
				{Text: "`sync.Map` may be faster.", RestsOn: []string{"C5"}},
				{Text: "Measure before you choose."},
			},
			Disagreements: []sitting.Statement{{Text: "The seats differ on how reliably the race is detected.", RestsOn: []string{"C4"}}},
			Struck:        []sitting.Statement{{Text: "Wrap it and carry on.", RestsOn: []string{"C2"}, Fault: "it rests on a refuted claim"}},
		},
		Flags:    []sitting.Flag{{Kind: sitting.Struck, Text: "One statement was taken out of the answer.", Claims: []string{"C2"}}},
		Failures: []sitting.Failure{{Stage: sitting.Checking, Seat: "gpt", About: "C5", Cause: sitting.TimedOut, Text: "no reply in 120 seconds"}},
	}
	s.Claims[0].Wordings = []string{"Maps are not safe for concurrent use."}
	s.Claims[2].SelfChecked = true
	s.Claims[3].Shared, s.Claims[3].Authors = true, []string{"claude", "gpt", "gemini"}
	return s
}

func compared() *sitting.Sitting {
	s := rich()
	own, other := supportedBy("claude"), supportedBy("gpt")
	return &sitting.Sitting{ID: s.ID, Began: s.Began, Status: sitting.Answered, Budget: s.Budget, Seats: s.Seats, Comparison: &sitting.Comparison{
		Changed: rate.Of(1, 2), Stricter: 1, Unusable: 2,
		Pairs: []sitting.Pair{
			{ID: "C1", Text: "A nil map can be read.", Author: "claude", Own: &own, Other: &other},
			{ID: "C2", Text: "A nil map can be written.", Author: "claude", Own: &own, Other: &sitting.Check{Seat: "gpt", Verdict: sitting.Refuted, Correction: "It panics."}},
			{ID: "C3", Text: "Maps never shrink.", Author: "claude", Own: &own, Other: &sitting.Check{Seat: "gpt", Verdict: sitting.Unverifiable, Failure: sitting.Refused}},
			{ID: "C4", Text: "Maps have no order.", Author: "claude"},
		},
	}}
}

// crowded has 32 claims, and 30 failures that are alike.
func crowded() *sitting.Sitting {
	s := rich()
	s.Failures = nil
	for n := len(s.Claims) + 1; n <= 32; n++ {
		s.Claims = append(s.Claims, claim(fmt.Sprint("C", n), "A map's zero value can be read from.", "claude", supportedBy("gpt")))
	}
	for _, c := range s.Claims[:30] {
		s.Failures = append(s.Failures, sitting.Failure{Stage: sitting.Checking, Seat: "gemini", About: c.ID, Cause: sitting.RateLimited, Text: "try later"})
	}
	return s
}
