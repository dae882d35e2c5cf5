package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/writ/writ/internal/host/environ"
	"github.com/writ/writ/internal/host/model/seat"
)

// An Offer is a seat that the user could add, because its key or its program is at hand.
type Offer struct {
	Seat  Seat
	Found string // the variable's name, or the program's path
}

// Detect returns an offer for each provider that env can reach and that no seat uses. It runs and calls nothing.
func Detect(configured []Seat, env []string) (offers []Offer) {
	for _, p := range seat.Providers {
		found, err := locate(p, env)
		inUse := slices.ContainsFunc(configured, func(s Seat) bool {
			return s.Provider == p.Name && s.AtMaker() || slices.Contains(s.KeyEnvs(), found)
		})
		if err == nil && !inUse {
			offers = append(offers, Offer{Seat{Name: freeName(p, configured), Provider: p.Name, Model: p.Model}, found})
		}
	}
	return offers
}

// Complete fills in what the user left out of a new seat, and leaves checking it to the configuration.
// A seat with no provider must be named for one, which must be at hand unless the seat has its own key or address.
func Complete(s Seat, configured []Seat, env []string) (Seat, error) {
	if s.Provider == "" {
		at := slices.IndexFunc(seat.Providers, func(p seat.Provider) bool { return s.Name == p.Name || s.Name == usualName(p) })
		if at < 0 {
			return s, fmt.Errorf("the seat needs a provider: add --provider with one of %s", seat.ProviderNames())
		}
		if _, err := locate(seat.Providers[at], env); err != nil && s.BaseURL == "" && s.KeyEnv == "" {
			return s, err
		}
		s.Provider = seat.Providers[at].Name
	}
	p, known := seat.FindProvider(s.Provider)
	if !known {
		p.Name = "seat" // so that the fault that is reported is the provider, and not a missing name
	}
	s.Name = cmp.Or(s.Name, freeName(p, configured))
	if s.AtMaker() {
		s.Model = cmp.Or(s.Model, p.Model)
	}
	return s, nil
}

// locate returns the variable that holds a provider's key, or the path of its program.
func locate(p seat.Provider, env []string) (string, error) {
	if p.Program != "" {
		return FindProgram(p.Program, env)
	}
	for _, name := range p.KeyEnvs {
		if environ.Get(env, name) != "" {
			return name, nil
		}
	}
	return "", fmt.Errorf("%s is not set: export it, or name another variable with --key-env", p.KeyEnvs[0])
}

func usualName(p seat.Provider) string { return cmp.Or(p.Program, p.Name) }

func freeName(p seat.Provider, taken []Seat) string {
	name := usualName(p)
	for n := 2; slices.ContainsFunc(taken, func(s Seat) bool { return strings.EqualFold(s.Name, name) }); n++ {
		name = fmt.Sprintf("%s-%d", usualName(p), n)
	}
	return name
}

// Command is what adds the offered seat.
func (o Offer) Command() string {
	if p, _ := seat.FindProvider(o.Seat.Provider); o.Seat.Name != usualName(p) {
		return "writ seats add " + o.Seat.Name + " --provider " + p.Name
	}
	return "writ seats add " + o.Seat.Name
}
