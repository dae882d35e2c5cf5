package propose

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/writ/writ/internal/host/model"
)

func written(t *testing.T, file []byte) string {
	path := filepath.Join(t.TempDir(), "proposals")
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestASeedFixesTheProposalsAndTheirFileKeepsThem(t *testing.T) {
	sieve := Mutate(7, 200)
	if file := File(sieve); !bytes.Equal(file, File(Mutate(7, 200))) || bytes.Equal(file, File(Mutate(8, 200))) {
		t.Error("the seed does not decide")
	}
	if len(sieve.Variants) == 0 || len(sieve.Negatives) == 0 || len(sieve.Variants)+len(sieve.Negatives) != 200 {
		t.Errorf("%d variants, and %d negative results", len(sieve.Variants), len(sieve.Negatives))
	}
	if again, err := Read(written(t, File(sieve))); err != nil || !bytes.Equal(File(again), File(sieve)) {
		t.Errorf("the file reads back otherwise: %v", err)
	}
}

const racers = `{"class":"execution-3","with":{"racers":"16"}}`

func TestAnotherKindOfFileIsRefusedUnquoted(t *testing.T) {
	for file, want := range map[string]string{
		racers + "\nPASSWORD=hunter2\n":                  ":2: this is not",
		`{"format":"writ-root-1","ml-dsa-87":"hunter2"}`: ":1: this is not",
		"[\n" + racers + ",\n\"hunter2\"]":               ":3: this is not",
		"[" + racers:                                     ":1: this is not",
		racers + "]":                                     ":1: this is not",
		strings.Repeat(racers+"\n", Most+1):              ":1001: a file holds at most",
		"\n":                                             "has no proposals",
		"[]":                                             "has no proposals",
	} {
		if _, err := Read(written(t, []byte(file))); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.80q gives %v, want %q", file, err, want)
		}
	}
}

func TestAFileIsReadAsPeopleSaveIt(t *testing.T) {
	const indented = "{\r\n  \"class\": \"execution-3\",\r\n  \"with\": {\"racers\": \"16\"}\r\n}"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(racers + "\r\n")
	for _, file := range []string{racers, "\uFEFF" + racers, wide, indented, "[" + indented + "]\n"} {
		if sieve, err := Read(written(t, []byte(file))); err != nil || string(File(sieve)) != racers+"\n" {
			t.Errorf("%q gives %s and %v", file, File(sieve), err)
		}
	}
}

func TestWhatASeatSays(t *testing.T) {
	const good = `{"class":"execution-2","with":[{"parameter":"second_use_by","choice":"another-run"}]}`
	for answer, want := range map[string]string{
		`{"proposals":[` + good + `,` + good + `]}`:                         "1 [duplicate]",
		`{"proposals":[{"class":"execution-2","with":[],"status":"held"}]}`: "0 [refused]",
		`{"proposals":[` + good + `],"approved":true}`:                      "0 [refused]",
		`{"proposals":[{"class":"everything","with":[]}]}`:                  "0 [impossible]",
		`Sure!`: "0 [refused]",
		``:      "0 [refused]",
	} {
		sieve, err := Ask(t.Context(), func(context.Context, model.Prompt) (model.Reply, error) {
			if answer == "" {
				return model.Reply{}, model.ErrRefused
			}
			return model.Reply{Text: answer}, nil
		}, 5)
		var kinds []string
		for _, negative := range sieve.Negatives {
			kinds = append(kinds, negative.Kind)
		}
		if got := fmt.Sprint(len(sieve.Variants), kinds); err != nil || got != want {
			t.Errorf("%s gives %s and %v, want %s", answer, got, err, want)
		}
	}
}
