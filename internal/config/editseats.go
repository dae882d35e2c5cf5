package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/writ/writ/internal/host/model/seat"
)

// FindSeat returns the place of the seat with a name, in whatever case.
func (c Config) FindSeat(name string) (int, error) {
	if len(c.Seats) == 0 {
		return 0, ErrNoSeats
	}
	var names []string
	for i, s := range c.Seats {
		if strings.EqualFold(s.Name, name) {
			return i, nil
		}
		names = append(names, s.Name)
	}
	return 0, fmt.Errorf("there is no seat %q: choose one of %s", name, strings.Join(names, ", "))
}

// AddSeat writes a seat after the others in the file at path, and returns it as it will be read.
func AddSeat(path string, s seat.Seat) (seat.Seat, error) {
	added := withMaker(s)
	return added, edit(path, func(data []byte, c *Config) (string, string, error) {
		if _, problem := seatProblem(s, c.Seats); problem != "" {
			return "", "", errors.New(problem)
		}
		entry, err := oneLine(s)
		c.Seats = append(c.Seats, added)
		return appendItem(data, "seats", entry), "add this under seats by hand: - " + entry, err
	})
}

// RemoveSeat takes a seat out of the file at path.
func RemoveSeat(path, name string) error {
	return edit(path, func(data []byte, c *Config) (string, string, error) {
		i, err := c.FindSeat(name)
		if err != nil {
			return "", "", err
		}
		c.Seats = slices.Delete(c.Seats, i, i+1)
		list := seatList(data)
		return removeItem(data, list, seatItem(list, i)), fmt.Sprintf("remove seat %q from it by hand", name), nil
	})
}

// oneLine writes a seat in the form that suits both kinds of list.
func oneLine(s seat.Seat) (string, error) {
	var node yaml.Node
	if err := node.Encode(s); err != nil {
		return "", err
	}
	node.Style = yaml.FlowStyle
	text, err := yaml.Marshal(&node)
	return strings.TrimSpace(string(text)), err
}
