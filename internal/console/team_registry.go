package console

import (
	"fmt"
	"io"
	"slices"

	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/narrate"
	"github.com/writ/writ/verify/format"
)

func addRegistry(r teamRoutes) {
	r.page("/registry", "team-registry", (*teamVisit).registry)
	r.page("/registry/history", "team-ledger", (*teamVisit).ledger)
	r.form("/registry/adopt", (*teamVisit).adopt)
	addLedgerFiles(r, "/registry")
}

type registryPage struct {
	mandate.Survey
	Admin bool
}

func (p registryPage) Charter() *mandate.Charter           { return &mandate.Charter{Registry: p.Registry} }
func (registryPage) Window(from, until format.Time) string { return narrate.Window(from, until) }
func (p registryPage) Terms(m mandate.Surveyed) []narrate.Line {
	terms := narrate.MandateTerms(m.Mandate.Mandate)
	for _, term := range mandate.Idle(m.Mandate.Mandate, p.Registry) {
		terms = append(terms, narrate.Line{Label: "idle", Text: term})
	}
	return terms
}

func (v *teamVisit) registry() (any, error) {
	survey, err := v.member.Survey(v.Context())
	slices.Reverse(survey.Conflicts)
	return registryPage{survey, v.isAdmin()}, err
}

func (v *teamVisit) adopt() (string, error) {
	upload, _, err := v.FormFile("statement")
	if err != nil {
		return "", refusal(fmt.Sprintf("Choose a signed statement of at most %d MB.", mandate.MaxStatement>>20))
	}
	defer upload.Close()
	file, err := io.ReadAll(upload)
	if err != nil {
		return "", err
	}
	return "The statement is in force. Each machine takes it when it next reaches the hub.", v.member.Adopt(v.Context(), file)
}
