package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/writ/writ/internal/host/model/seat"
)

// ErrNoSeats is the error of whatever needs a model when none is configured.
var ErrNoSeats = errors.New("no seat is configured, so there is no model to ask: add one with `writ seats add`")

const maxParallel = 64

var (
	seatName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)
	// Many keys are valid names of variables too, so ask for the usual capitals, and for words of a human length.
	variableName = regexp.MustCompile(`^[A-Z_][A-Z0-9]{0,18}(_+[A-Z0-9]{1,19})*$`)
)

// settleSeats checks the seats that were decoded from data, and fills in their makers.
func settleSeats(path string, data []byte, seats []seat.Seat) error {
	if len(seats) == 0 {
		return nil
	}
	list := seatList(data)
	for i, s := range seats {
		if _, set := seatLine(list, i, "parallel"); set && s.Parallel == 0 {
			s.Parallel = -1 // a written zero is out of range, and not a way to ask for the default
		}
		if key, problem := seatProblem(s, seats[:i]); problem != "" {
			line, _ := seatLine(list, i, key)
			return fmt.Errorf("%s:%d: %s", path, line, problem)
		}
		seats[i] = withMaker(s)
	}
	return nil
}

func withMaker(s seat.Seat) seat.Seat {
	s.Maker = cmp.Or(seat.Maker(s.Maker), seat.Maker(s.Provider))
	return s
}

// seatProblem never repeats key_env or base_url, since either may hold a secret.
func seatProblem(s seat.Seat, earlier []seat.Seat) (key, problem string) {
	provider, known := seat.FindProvider(s.Provider)
	isProgram := provider.Program != ""
	switch {
	case !seatName.MatchString(s.Name):
		return "name", "a seat needs a name of up to 64 letters, digits, dots, dashes and underscores"
	case slices.ContainsFunc(earlier, func(e seat.Seat) bool { return strings.EqualFold(e.Name, s.Name) }):
		return "name", fmt.Sprintf("there is already a seat named %q: give each its own name", s.Name)
	case !known:
		return "provider", fmt.Sprintf("there is no provider %q: choose one of %s (openai also serves for compatible servers)", s.Provider, seat.ProviderNames())
	case !isProgram && strings.TrimSpace(s.Model) == "":
		return "model", fmt.Sprintf("seat %q needs a model, as its provider names it", s.Name)
	case isProgram && s.BaseURL != "":
		return "base_url", fmt.Sprintf("%s uses its own address and sign-in: remove base_url", s.Provider)
	case isProgram && s.KeyEnv != "":
		return "key_env", fmt.Sprintf("%s uses its own address and sign-in: remove key_env", s.Provider)
	case s.KeyEnv != "" && !variableName.MatchString(s.KeyEnv):
		return "key_env", "key_env takes the name of an environment variable, in capitals, such as MY_API_KEY: if this is the key itself, move it to such a variable"
	case s.BaseURL != "" && !isBaseURL(s.BaseURL):
		return "base_url", "base_url must be an http or https address with no password or query, such as http://127.0.0.1:11434/v1"
	case s.Timeout < 0:
		return "timeout", "timeout must be more than zero"
	case s.Parallel < 0 || s.Parallel > maxParallel:
		return "parallel", fmt.Sprintf("parallel must be from 1 to %d", maxParallel)
	}
	return "", ""
}

func isBaseURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" && u.User == nil && !strings.ContainsAny(text, "?#")
}

// seatItem is the index in the list of the i-th seat, or -1 if the list comes from elsewhere by an alias.
func seatItem(list *yaml.Node, i int) int {
	return slices.IndexFunc(list.Content, func(item *yaml.Node) bool {
		if item.Tag != "!!null" { // the decoder drops empty entries
			i--
		}
		return i < 0
	})
}

// seatLine is the line of a key in the i-th seat, or of the seat if it does not set that key.
func seatLine(list *yaml.Node, i int, key string) (line int, set bool) {
	at := seatItem(list, i)
	if at < 0 {
		return list.Line, false
	}
	item := list.Content[at]
	for k := 0; k < len(item.Content); k += 2 {
		if item.Content[k].Value == key {
			return item.Content[k].Line, true
		}
	}
	return item.Line, false
}

// seatList is the list of seats, or an empty one if it was merged in from elsewhere.
func seatList(data []byte) *yaml.Node { return cmp.Or(find(data, "seats"), &yaml.Node{Line: 1}) }
