package console

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/verify/format"
)

// maxMachines are listed at once. A search finds the rest.
const maxMachines = 200

func addMachines(r teamRoutes) {
	r.page("/machines", "team-machines", (*teamVisit).machines)
	r.show("POST /machines/invite", "team-secret", (*teamVisit).invite)
	r.page("/machines/{machine}", "team-ledger", (*teamVisit).ledger)
	addLedgerFiles(r, "/machines/{machine}")
	addFile(r, "GET /machines/{machine}/checkpoint", func(v *teamVisit, machine format.Name) error {
		file, err := v.member.Checkpoint(v.Context(), machine)
		if err == nil {
			v.download(v.fileName(machine, ".checkpoint"), bytes.NewReader(file))
		}
		return err
	})
	r.form("/machines/{machine}/retire", func(v *teamVisit) (string, error) {
		machine, err := v.machine()
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("Retired the machine %s. Its records stay.", machine), v.member.Retire(v.Context(), machine)
	})
}

const errNoMachine = refusal("There is no such machine. The Machines page lists them.")

// machine is the one in the path, or "" where the path is about the tenant's own ledger.
func (v *teamVisit) machine() (id format.Name, err error) {
	if text := v.PathValue("machine"); text != "" && id.UnmarshalText([]byte(text)) != nil {
		return "", errNoMachine
	}
	return id, nil
}

type machinesPage struct {
	Forked, Others []*team.Enrolled
	Search         string
	Total          int // of the others that the search finds
	Admin          bool
}

// machines lets no search hide a fork.
func (v *teamVisit) machines() (any, error) {
	all, err := v.member.Machines(v.Context())
	page := machinesPage{Search: strings.TrimSpace(v.FormValue("q")), Admin: v.isAdmin()}
	for _, m := range all {
		if m.State == team.Forked {
			page.Forked = append(page.Forked, m)
		} else if strings.Contains(strings.ToLower(fmt.Sprintln(m.Name, m.Owner, m.ID)), strings.ToLower(page.Search)) {
			page.Others = append(page.Others, m)
		}
	}
	page.Total = len(page.Others)
	page.Others = page.Others[:min(page.Total, maxMachines)]
	return page, err
}

func (v *teamVisit) enrolled(id format.Name) (*team.Enrolled, error) {
	all, err := v.member.Machines(v.Context())
	at := slices.IndexFunc(all, func(m *team.Enrolled) bool { return m.ID == id })
	if at < 0 {
		return nil, cmp.Or[error](err, errNoMachine)
	}
	return all[at], nil
}

// A secretPage is the only place where its secret is ever shown.
type secretPage struct{ Title, Secret, Use, Back string }

func (v *teamVisit) invite() (any, error) {
	owner, err := team.ParsePerson(v.PostFormValue("owner"))
	if err != nil {
		return nil, err
	}
	token, err := v.member.Invite(v.Context(), owner)
	return secretPage{
		Title: fmt.Sprintf("A token for a machine of %s", owner), Secret: token.String(), Back: "machines",
		Use: fmt.Sprintf("It admits one machine, within %.0f hours. Save it in a file there, and run `writ join %s --token-file FILE`.", team.TokenLife.Hours(), v.URL),
	}, err
}
