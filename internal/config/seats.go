package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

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
	for i, s := range seats {
		if key, problem := seatProblem(s, seats[:i]); problem != "" {
			return fmt.Errorf("%s:%d: %s", path, seatLine(data, i, key), problem)
		}
		seats[i].Maker = cmp.Or(seat.Maker(s.Maker), seat.Maker(s.Provider))
	}
	return nil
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
		return "provider", fmt.Sprintf("there is no provider %q: choose one of %s (openai also serves for compatible servers)", s.Provider, providerNames())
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

// hideKey keeps a pasted key out of a decoding error: with no space after the colon, YAML takes it for part of a name.
func hideKey(err error) error {
	if before, _, found := strings.Cut(err.Error(), `"key_env:`); found {
		return errors.New(before + `"key_env:…": put a space after the colon, then the name of a variable`)
	}
	return err
}

func providerNames() string {
	var names []string
	for _, p := range seat.Providers {
		names = append(names, p.Name)
	}
	return strings.Join(names, ", ")
}

func isBaseURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" && u.User == nil && !strings.ContainsAny(text, "?#")
}

// seatLine is the line of a key in the i-th seat, or of the seat if it lacks that key.
func seatLine(data []byte, i int, key string) int {
	list := find(data, "seats")
	if list == nil {
		return 1
	}
	for _, entry := range list.Content {
		if entry.Tag == "!!null" { // the decoder drops empty entries
			continue
		}
		if i--; i >= 0 {
			continue
		}
		for k := 0; k < len(entry.Content); k += 2 {
			if entry.Content[k].Value == key {
				return entry.Content[k].Line
			}
		}
		return entry.Line
	}
	return list.Line
}
