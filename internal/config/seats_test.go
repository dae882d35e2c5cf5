package config_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/host/model/seat"
)

func TestSeatsGetTheirMakers(t *testing.T) {
	got, err := config.Parse("c.yaml", []byte(`seats:
  - {name: local, provider: openai, maker: Meta, model: m, base_url: "http://127.0.0.1:11434/v1", key_env: LOCAL_KEY, timeout: 90s, parallel: 64}
  - {name: a, provider: anthropic, model: m}
  - {name: g, provider: gemini, model: m}
  - {name: relayed, provider: openai, maker: gemini, model: m}
  - {name: claude, provider: claude-code}
  - {name: codex, provider: codex}
`))
	want := []seat.Seat{
		{Name: "local", Provider: "openai", Maker: "meta", Model: "m", BaseURL: "http://127.0.0.1:11434/v1", KeyEnv: "LOCAL_KEY", Timeout: 90 * time.Second, Parallel: 64},
		{Name: "a", Provider: "anthropic", Maker: "anthropic", Model: "m"},
		{Name: "g", Provider: "gemini", Maker: "google", Model: "m"},
		{Name: "relayed", Provider: "openai", Maker: "google", Model: "m"},
		{Name: "claude", Provider: "claude-code", Maker: "anthropic"},
		{Name: "codex", Provider: "codex", Maker: "openai"},
	}
	if err != nil || !slices.Equal(got.Seats, want) {
		t.Errorf("got %+v, %v", got.Seats, err)
	}
}

func TestSeatErrorsNameTheLineAndNoSecret(t *testing.T) {
	const api = "- name: b\n  provider: openai\n  model: m\n  "
	for text, want := range map[string]string{
		"- provider: codex":                                 "3: a seat needs a name",
		"-\n- provider: codex":                              "4: a seat needs a name",
		"- provider: codex\n  name: A":                      `4: there is already a seat named "A"`,
		"- name: b\n  provider: ollama":                     `4: there is no provider "ollama"`,
		"- name: b\n  provider: gemini":                     `3: seat "b" needs a model`,
		"- {name: b, provider: codex, key_env: SECRET}":     "3: codex uses its own",
		"- {name: b, provider: codex, base_url: http://x/}": "3: codex uses its own",
		api + "key_env: sk-SECRET":                          "6: key_env takes the name",
		api + "key_env: AIzaSECRET_0":                       "6: key_env takes the name",
		api + "key_env: SECRET0123456789ABCDEF":             "6: key_env takes the name",
		"- {name: b, key_env:sk-SECRET}":                    "3: `key_env:` needs a space",
		api + "key: SECRET":                                 `6: unknown key "key"`,
		api + "base_url: localhost:11434":                   "6: base_url must be",
		api + "base_url: ftp://localhost":                   "6: base_url must be",
		api + "base_url: http://me:SECRET@localhost":        "6: base_url must be",
		api + "base_url: http://localhost/?key=SECRET":      "6: base_url must be",
		api + "timeout: -1s":                                "6: timeout must be",
		api + "parallel: 0":                                 "6: parallel must be from 1 to 64",
		api + "parallel: 65":                                "6: parallel must be from 1 to 64",
	} {
		_, err := config.Parse("c.yaml", []byte("seats:\n- {name: a, provider: codex}\n"+text))
		if err == nil || !strings.HasPrefix(err.Error(), "c.yaml:"+want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}
