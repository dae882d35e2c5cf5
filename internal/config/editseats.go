package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/writ/writ/internal/host/durable"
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
	return added, editSeats(path, func(data []byte, c *Config) (string, string, error) {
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
	return editSeats(path, func(data []byte, c *Config) (string, string, error) {
		i, err := c.FindSeat(name)
		if err != nil {
			return "", "", err
		}
		c.Seats = slices.Delete(c.Seats, i, i+1)
		list := seatList(data)
		return removeItem(data, list, seatItem(list, i)), fmt.Sprintf("remove seat %q from it by hand", name), nil
	})
}

// editSeats saves the text that edit returns only if it reads as the settings that edit left.
func editSeats(path string, edit func([]byte, *Config) (text, byHand string, err error)) error {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	want, err := Parse(path, data)
	if err != nil {
		return err
	} else if !utf8.Valid(data) {
		return fmt.Errorf("%s:1: the file is not UTF-8: save it in that encoding", path)
	}
	text, byHand, err := edit(data, &want)
	if err != nil {
		return err
	}
	got, err := Parse(path, []byte(text))
	sameSeats := slices.Equal(got.Seats, want.Seats)
	got.Seats, want.Seats = nil, nil
	if err != nil || !sameSeats || !reflect.DeepEqual(got, want) {
		return fmt.Errorf("%s: cannot edit this file safely: %s", path, byHand)
	}
	return durable.WriteFile(path, []byte(text), 0o600)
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
