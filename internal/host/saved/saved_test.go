package saved_test

import (
	"strings"
	"testing"

	"github.com/writ/writ/internal/host/saved"
)

func TestEachWayOfSavingGivesTheSameText(t *testing.T) {
	for _, content := range []string{
		"é\n😀", "é\r\n😀", "\uFEFFé\r\n😀",
		"\xff\xfe\xe9\x00\r\x00\n\x00\x3d\xd8\x00\xde", "\xfe\xff\x00\xe9\x00\n\xd8\x3d\xde\x00",
	} {
		if text, err := saved.Text("f", []byte(content)); err != nil || string(text) != "é\n😀" {
			t.Errorf("%q gives %q, %v", content, text, err)
		}
	}
	for _, content := range []string{"", "\uFEFF", "\xff\xfe"} {
		if text, err := saved.Text("f", []byte(content)); err != nil || len(text) != 0 {
			t.Errorf("%q gives %q, %v", content, text, err)
		}
	}
}

func TestOtherEncodingsAreRefusedByLine(t *testing.T) {
	for name, c := range map[string][2]string{
		"Windows-1252":               {"a\r\ncaf\xe9\r\n", "f:2: "},
		"the same after a mark":      {"\uFEFFa\ncaf\xe9", "f:2: "},
		"UTF-16 without a mark":      {"a\x00\n\x00", "f:1: "},
		"UTF-32":                     {"\xff\xfe\x00\x00a\x00\x00\x00", "f:1: "},
		"appended to by PowerShell5": {"a\nb\nc\x00\r\x00\n\x00", "f:3: "},
	} {
		if _, err := saved.Text("f", []byte(c[0])); err == nil || !strings.HasPrefix(err.Error(), c[1]+"the file is not UTF-8") {
			t.Errorf("%s gives %v", name, err)
		}
	}
}
