package config_test

import (
	"errors"
	"math/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/quick"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/host/model/seat"
)

const (
	seatA = "{name: a, provider: codex}"
	seatB = "{name: b, provider: codex}"
)

// savedAs are the ways in which editors save the same text.
var savedAs = []func(string) string{
	func(text string) string { return text },
	strings.NewReplacer("\n", "\r\n").Replace,
	strings.NewReplacer("\n", "\r").Replace,
	func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
}

// edited returns a file's content after an edit.
func edited(t *testing.T, text string, edit func(path string) error) (string, error) {
	path := filepath.Join(t.TempDir(), "c.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	err := edit(path)
	data, _ := os.ReadFile(path)
	return string(data), err
}

func add(s seat.Seat) func(string) error {
	return func(path string) error {
		_, err := config.AddSeat(path, s)
		return err
	}
}

var addB = add(seat.Seat{Name: "b", Provider: "codex"})

func removeB(path string) error { return config.RemoveSeat(path, "b") }

func checkEdits(t *testing.T, edit func(string) error, cases map[string]string) {
	expand := strings.NewReplacer("$A", seatA, "$B", seatB).Replace
	for before, after := range cases {
		for _, save := range savedAs {
			if got, err := edited(t, save(expand(before)), edit); err != nil || got != save(expand(after)) {
				t.Errorf("%q becomes %q, %v", save(before), got, err)
			}
		}
	}
}

func TestAddSeatKeepsTheRest(t *testing.T) {
	checkEdits(t, addB, map[string]string{
		"# mine\n":                           "# mine\nseats:\n  - $B\n",
		"---\nprofile: strict # mine":        "---\nprofile: strict # mine\nseats:\n  - $B\n",
		"  profile: strict\n":                "  profile: strict\n  seats:\n    - $B\n",
		"seats: # note: []\nprofile: strict": "seats: # note: []\n  - $B\nprofile: strict",
		"seats: [] # none\n":                 "seats: # none\n  - $B\n",
		"#\nseats: ~":                        "#\nseats:\n  - $B\n",
		"#\nseats:":                          "#\nseats:\n  - $B\n",
		"seats:\n- $A":                       "seats:\n- $A\n- $B\n",
		"seats: [$A] # é }\n":                "seats: [$A, $B] # é }\n",
		"seats: [\n  $A, # one\n]\n":         "seats: [\n  $A, $B, # one\n]\n",
		"seats:\n- $A\n\n# next\napprovals:": "seats:\n- $A\n- $B\n\n# next\napprovals:",
		"seats:\n    -\n      name: a\n# why\n      provider: codex\n": "seats:\n    -\n      name: a\n# why\n      provider: codex\n    - $B\n",
	})
}

func TestRemoveSeatKeepsTheRest(t *testing.T) {
	checkEdits(t, removeB, map[string]string{
		"seats:\n  - $B\nprofile: strict\n": "seats:\nprofile: strict\n",
		"seats:\n-\n- $A # one\n- $B":       "seats:\n-\n- $A # one\n",
		"seats: [$B, $A]\n":                 "seats: [$A]\n",
		"seats: [$A, $B] # two\n":           "seats: [$A] # two\n",
		"seats: [$B]\n":                     "seats: []\n",
		"seats: [\n $A, # one,\n $B]\n":     "seats: [\n $A, # one,\n ]\n",
		"seats: [{name: a, provider: codex, model: é}, {name: b, model: '}', provider: codex}]":  "seats: [{name: a, provider: codex, model: é}]",
		"seats:\n  # first\n  - name: B\n    # why\n    provider: codex\n\n  # second\n  - $A\n": "seats:\n  # first\n    # why\n\n  # second\n  - $A\n",
	})
}

func TestARefusedEditChangesNothing(t *testing.T) {
	for _, c := range []struct {
		text, want string
		edit       func(string) error
	}{
		{"seats: [" + seatB + "]", "already a seat", addB},
		{"profile: lax\n", "c.yaml:1: there is no profile", addB},
		{"profile: strict\n...\n", "by hand: - " + seatB, addB},
		{"\xff\xfe#\x00\n\x00", "not UTF-8", addB},
		{"seats:\n- &b " + seatB + "\n- {<<: *b, name: c}\n", "by hand", removeB},
		{"seats: [" + seatA + "]", "choose one of a", removeB},
		{"", config.ErrNoSeats.Error(), removeB},
		{"", "key_env takes the name", add(seat.Seat{Name: "b", Provider: "openai", Model: "m", KeyEnv: "sk-SECRET"})},
	} {
		got, err := edited(t, c.text, c.edit)
		if got != c.text || err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q becomes %q, %v; want %s", c.text, got, err, c.want)
		}
	}
}

func TestAnyModelsNameIsAddedAndRemovedExactly(t *testing.T) {
	pieces := []string{"m", " ", "#", ": ", ",", "}", "]", "'", `"`, "\n", "é", "*", "null", strings.Repeat("long ", 30)}
	roundTrip := func(picks [5]uint8, inBrackets bool) bool {
		s := seat.Seat{Name: "b", Provider: "codex", Maker: "openai"}
		for _, pick := range picks {
			s.Model += pieces[int(pick)%len(pieces)]
		}
		before := map[bool]string{true: "seats: [" + seatA + "]\n", false: "seats:\n- " + seatA + "\n"}[inBrackets]
		var read config.Config
		after, err := edited(t, before, func(path string) error {
			added := add(s)(path)
			read, _ = config.Load(path)
			return errors.Join(added, removeB(path))
		})
		return err == nil && after == before && slices.Index(read.Seats, s) == 1
	}
	if err := quick.Check(roundTrip, &quick.Config{Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

func FuzzEditSeats(f *testing.F) {
	for _, seed := range []string{"", "seats:", "seats: []\r\n", "seats:\n- " + seatA, "\uFEFFseats: [" + seatB + ",\n" + seatA + "] # c", "seats:\n  - name: b\n    provider: codex\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		before, _ := config.Parse("c.yaml", []byte(text))
		for change, edit := range map[int]func(string) error{+1: addB, -1: removeB} {
			got, err := edited(t, text, edit)
			after, unreadable := config.Parse("c.yaml", []byte(got))
			if err != nil && got != text || err == nil && (unreadable != nil || len(after.Seats) != len(before.Seats)+change) {
				t.Errorf("%q becomes %q, %v", text, got, err)
			}
		}
	})
}
