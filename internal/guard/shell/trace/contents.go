package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/value"
)

// maxDocuments is how many here-documents are looked for in what is written.
const maxDocuments = 64

// Document notes a here-document, in case its text reaches a file by a longer way.
func (t *Trace) Document(body value.Value) {
	body.Text = strings.TrimRight(body.Text, "\n")
	if body.Origin != (action.Span{}) && body.Text != "" && len(t.documents) < maxDocuments {
		t.documents = append(t.documents, body)
	}
}

// Content records that part of the command is a file's content.
func (t *Trace) Content(span action.Span) {
	if span.Start < span.End {
		t.analysis.Contents = append(t.analysis.Contents, span)
	}
}

// filed records the parts of the command that make up what is written to a file.
func (t *Trace) filed(content value.Value) {
	t.Content(content.Origin)
	if !content.Taint.Has(value.Document) {
		return
	}
	t.documents = slices.DeleteFunc(t.documents, func(body value.Value) bool {
		if body.Origin == content.Origin {
			return true
		}
		t.Spend(len(content.Text) / bytesPerStep)
		found := !t.Hurried() && strings.Contains(content.Text, body.Text)
		if found {
			t.Content(body.Origin)
		}
		return found
	})
}

// Veil keeps the words of a script that the command has written out of the
// effects, until lift is called. They are a file's content too.
func (t *Trace) Veil(source string, script value.Value) (lift func()) {
	outer := t.veil
	if script.Taint.Has(value.Filed) {
		t.veil = cmp.Or(outer, source)
	}
	return func() { t.veil = outer }
}

func (t *Trace) veiled(e action.Effect) action.Effect {
	if name, _, more := strings.Cut(e.Command, " "); more {
		e.Command = name + " …"
	}
	e.Source, e.Note = t.veil, "in a script that the command writes"
	return e
}

// apart sorts spans, and drops those that overlap an earlier one.
func apart(spans []action.Span) (kept []action.Span) {
	slices.SortFunc(spans, func(a, b action.Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	for _, span := range spans {
		if len(kept) == 0 || span.Start >= kept[len(kept)-1].End {
			kept = append(kept, span)
		}
	}
	return kept
}
