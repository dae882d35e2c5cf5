package console

import (
	"fmt"
	"strings"

	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/verify/format"
)

func addPeople(r teamRoutes) {
	r.page("/people", "team-people", (*teamVisit).people)
	r.form("/people/role", (*teamVisit).setRole)
	r.show("POST /people/webhook", "team-secret", (*teamVisit).setWebhook)
	r.form("/people/webhook/remove", func(v *teamVisit) (string, error) {
		_, err := v.member.SetWebhook(v.Context(), "")
		return "The webhook is removed.", err
	})
}

type peoplePage struct {
	People  []*team.Person
	Self    format.Person
	Webhook *team.Webhook
}

func (peoplePage) Roles() []team.Role { return team.Roles }

func (v *teamVisit) people() (any, error) {
	people, err := v.member.People(v.Context())
	if err != nil {
		return nil, err
	}
	webhook, err := v.member.Webhook(v.Context())
	return peoplePage{people, v.member.Person, webhook}, err
}

func (v *teamVisit) setWebhook() (any, error) {
	address := strings.TrimSpace(v.PostFormValue("address"))
	if address == "" {
		return nil, refusal("Give the webhook's address.")
	}
	secret, err := v.member.SetWebhook(v.Context(), address)
	return secretPage{Title: "The webhook's secret", Secret: secret, Use: "The receiver checks each call's signature with it.", Back: "people"}, err
}

func (v *teamVisit) setRole() (string, error) {
	person, err := team.ParsePerson(v.PostFormValue("person"))
	if err != nil {
		return "", err
	}
	role := team.Role(v.PostFormValue("role"))
	done := fmt.Sprintf("%s now has the role of %s.", person, role)
	if role == "" {
		done = fmt.Sprintf("%s no longer has a role.", person)
	}
	return done, v.member.SetRole(v.Context(), person, role)
}
