package model

import "github.com/writ/writ/internal/host/model/seat"

// Ready reports what env lacks for a seat, its key or its program, without asking it anything.
func Ready(s Seat, env []string) (err error) {
	if provider, _ := seat.FindProvider(s.Provider); provider.Program != "" {
		_, err = FindProgram(provider.Program, env)
	} else {
		_, err = findKey(s, env)
	}
	return err
}
