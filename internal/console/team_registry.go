package console

import (
	"fmt"
	"io"
	"slices"

	"github.com/writ/writ/internal/guard/mandate"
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

// RootName is "" for one that the registry no longer lists.
func (p registryPage) RootName(id format.Hash) format.Name {
	if at := slices.IndexFunc(p.Registry.Roots, func(r format.ListedRoot) bool { return r.ID == id }); at >= 0 {
		return p.Registry.Roots[at].Name
	}
	return ""
}

// Window leaves out an end that is at the start or the end of time.
func (registryPage) Window(from, until format.Time) (text string) {
	if from > "0002" {
		text = fmt.Sprintf("from %.10s %.5s UTC ", from, from[11:])
	}
	if until < "9999" {
		text += fmt.Sprintf("until %.10s %.5s UTC", until, until[11:])
	}
	return text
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
