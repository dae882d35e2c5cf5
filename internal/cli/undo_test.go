package cli

import (
	"bufio"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/undo"
)

func TestUndoSaysWhatItTakesAndHowToReverseIt(t *testing.T) {
	var out strings.Builder
	p := &printer{w: bufio.NewWriter(&out)}
	summary := "echo [5 bytes " + strings.Repeat("ab", 48) + "]\n > notes.txt"
	p.undoPlan(&undo.Plan{Steps: []*undo.Step{{Scope: undo.WholeWorkspace, Summary: summary}}})
	p.undoResult(&undo.Result{ID: "whole", Restored: 1})
	p.undoResult(&undo.Result{ID: "partial", Restored: 1, Failed: []undo.Note{{Path: "a"}}})
	_ = p.w.Flush()
	for _, want := range []string{"echo [5 bytes abababab] > notes.txt", "while a command ran", "`writ undo whole`", "`writ undo partial`"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q is missing from:\n%s", want, &out)
		}
	}
}
