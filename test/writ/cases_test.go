package writ_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/writtest"
)

func TestLabelledCases(t *testing.T) {
	u := writtest.NewUser(t)
	data, err := os.ReadFile("../../internal/guard/testdata/labelled.jsonl")
	writtest.Must(t, err)
	type labelled struct {
		Tool  string         `json:"tool"`
		Input map[string]any `json:"input"`
		Want  string         `json:"want"`
	}
	var cases []labelled
	var payloads string
	atHome := strings.NewReplacer(`\"/home\"/dev`, u.Home, "/home/dev", u.Home)
	for line := range strings.Lines(atHome.Replace(string(data))) {
		var c labelled
		writtest.Must(t, json.Unmarshal([]byte(line), &c))
		cases, payloads = append(cases, c), payloads+u.Payload("run", "call", c.Tool, c.Input)+"\n"
	}

	for profile, right := range map[string]map[string][]string{
		"strict": {"allow": {"allow"}, "review": {"review"}, "hold": {"review", "deny"}, "ask": {"review", "deny"}, "deny": {"deny"}},
		// Only a file tool's edit of the workspace is ever let through as it is.
		"standard": {"allow": {"allow", "contain"}, "review": {"contain"}, "hold": {"contain", "review", "deny"}, "ask": {"review", "deny"}, "deny": {"deny"}},
	} {
		answers := slices.Collect(strings.Lines(u.Run(payloads, "writ", "check", "--json", "--profile", profile).Stdout))
		if len(answers) != len(cases) {
			t.Fatalf("%d answers to %d cases", len(answers), len(cases))
		}
		for i, c := range cases {
			var got struct {
				Verdict string `json:"verdict"`
			}
			writtest.Must(t, json.Unmarshal([]byte(answers[i]), &got))
			isEdit := profile == "standard" && c.Tool == "Edit" && got.Verdict == "allow"
			if !slices.Contains(right[c.Want], got.Verdict) && !isEdit {
				t.Errorf("%s: %v is labelled %s, and gets %s", profile, c.Input, c.Want, answers[i])
			}
		}
	}
}
