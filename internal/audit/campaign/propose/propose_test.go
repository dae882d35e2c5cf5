package propose

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/writ/writ/internal/host/model"
)

func saved(t *testing.T, file []byte) string {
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
	if again, err := Read(saved(t, File(sieve))); err != nil || !bytes.Equal(File(again), File(sieve)) {
		t.Errorf("the file reads back otherwise: %v", err)
	}
}

func TestAnotherKindOfFileIsRefusedUnquoted(t *testing.T) {
	if _, err := Read(saved(t, []byte("{}\nPASSWORD=hunter2\n"))); err == nil || !strings.Contains(err.Error(), ":2:") || strings.Contains(err.Error(), "hunter2") {
		t.Error(err)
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
