// Package seat describes the models that a user can configure. It is apart from package model
// so that reading the configuration compiles no provider's SDK.
package seat

import (
	"strings"
	"time"
)

// A Seat is one model that the user has configured.
type Seat struct {
	Name string `yaml:"name" json:"name"`
	// Provider is the wire format: anthropic, openai or gemini. Or it is claude-code or codex, for that program, run without tools.
	Provider string `yaml:"provider" json:"provider"`
	// Maker is who trained the model. Once the configuration is read it is never empty.
	Maker   string `yaml:"maker,omitempty" json:"maker"`
	Model   string `yaml:"model,omitempty" json:"model,omitempty"`
	BaseURL string `yaml:"base_url,omitempty" json:"-"`
	KeyEnv  string `yaml:"key_env,omitempty" json:"-"`
	// Timeout covers one question with all its retries. Zero means DefaultTimeout.
	Timeout time.Duration `yaml:"timeout,omitempty" json:"-"`
	// Parallel is how many questions the council may put to it at once. Zero means the default.
	Parallel int `yaml:"parallel,omitempty" json:"-"`
}

// AtOnce returns Parallel or its default, which is low for a program since each question is a process.
func (s Seat) AtOnce() int {
	if s.Parallel > 0 {
		return s.Parallel
	} else if p, _ := FindProvider(s.Provider); p.Program != "" {
		return 4
	}
	return 32
}

// DefaultTimeout leaves a reasoning model time to think.
const DefaultTimeout = 5 * time.Minute

// A Provider is a way to reach a model: an API or an installed program.
type Provider struct {
	Name string
	// BaseURL is the maker's own address, and the only one to which a key from KeyEnvs is sent.
	BaseURL string
	KeyEnvs []string
	// Model is what a new seat at BaseURL gets if the user names none: a current general model that the SDK lists.
	Model string
	// Program is the name of the executable, and is empty for an API.
	Program string
}

// Providers are all that a seat can name.
var Providers = []Provider{
	{Name: "anthropic", BaseURL: "https://api.anthropic.com", KeyEnvs: []string{"ANTHROPIC_API_KEY"}, Model: "claude-sonnet-5-5"},
	{Name: "openai", BaseURL: "https://api.openai.com/v1", KeyEnvs: []string{"OPENAI_API_KEY"}, Model: "gpt-6.2-sol"},
	{Name: "gemini", BaseURL: "https://generativelanguage.googleapis.com", KeyEnvs: []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"}, Model: "gemini-3.8-flash"},
	{Name: "claude-code", Program: "claude"},
	{Name: "codex", Program: "codex"},
}

// FindProvider looks a provider up by name.
func FindProvider(name string) (Provider, bool) {
	for _, p := range Providers {
		if p.Name == name {
			return p, true
		}
	}
	return Provider{}, false
}

// ProviderNames lists the providers for a message.
func ProviderNames() string {
	var names []string
	for _, p := range Providers {
		names = append(names, p.Name)
	}
	return strings.Join(names, ", ")
}

var makerOfProduct = map[string]string{
	"claude": "anthropic", "claude-code": "anthropic",
	"codex": "openai", "chatgpt": "openai", "gpt": "openai",
	"gemini": "google",
}

// Maker gives the one spelling under which makers are compared. It takes the name of a maker, a provider or an agent.
func Maker(name string) string {
	name = strings.ToLower(strings.TrimSpace(name))
	if maker, ok := makerOfProduct[name]; ok {
		return maker
	}
	return name
}

// AtMaker reports whether the seat uses its provider's own address.
func (s Seat) AtMaker() bool {
	p, _ := FindProvider(s.Provider)
	return s.BaseURL == "" || strings.TrimRight(s.BaseURL, "/") == p.BaseURL
}

// KeyEnvs are the variables that may hold the seat's key, best first. With none, the seat is asked without a key.
func (s Seat) KeyEnvs() []string {
	if s.KeyEnv != "" {
		return []string{s.KeyEnv}
	}
	if p, _ := FindProvider(s.Provider); s.AtMaker() {
		return p.KeyEnvs
	}
	return nil
}
