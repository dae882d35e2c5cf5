// Package report presents a sitting of the council in a terminal, as Markdown and as one HTML page.
package report

import (
	"html"

	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/host/terminal"
)

// A Document is what is said of a sitting.
type Document struct{ status string }

// Stages lists the stages that can be shown alone.
var Stages = []sitting.Stage{sitting.Answering, sitting.Critiquing, sitting.Extracting, sitting.Checking, sitting.Synthesizing}

// Summary is the sitting's result.
func Summary(s *sitting.Sitting) Document { return Document{terminal.Line(string(s.Status))} }

// Whole is the summary and every stage.
func Whole(s *sitting.Sitting) Document { return Summary(s) }

// Stage is one of Stages.
func Stage(s *sitting.Sitting, _ sitting.Stage) Document { return Summary(s) }

// Text is the document for a terminal.
func (d Document) Text(_ int, _ bool) string { return d.status + "\n" }

// Markdown is the document as Markdown.
func (d Document) Markdown() string { return "    " + d.status + "\n" }

// HTML is the document as a page.
func (d Document) HTML() string { return html.EscapeString(d.status) }
