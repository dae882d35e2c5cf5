package draft_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/mandate/draft"
	"github.com/writ/writ/verify/format"
)

var ids = strings.NewReplacer("ID1", strings.Repeat("1", 96), "ID2", strings.Repeat("2e", 48), "ID3", strings.Repeat("3", 96))

const registry = `tenant: acme
serial: 2
mandates: true
roots:
  - {name: treasury, id: ID1}
  - {name: risk, id: ID2}
  - {name: ops, id: ID3}
precedence: [risk]
resources:
  - {name: account, funds: 123456789012345678901234.000000000000000001}
  - {name: production}
actions:
  - {kind: transfer, resource: account, command: bank  transfer, argument: --amount}
  - {kind: deploy, resource: production, tool: cloud/deploy}
constraints:
  - {name: reserve, root: risk, resource: account, floor: 0.10}
  - {name: holiday, root: ops, resource: production, freeze: true, from: 2030-12-24, until: 2031-01-02T09:00:00+01:00}
`

const delegation = `tenant: acme
holder: person:Lead@example.com
kinds: [read, transfer]
workspaces: [/srv//books/, 'C:/work/app/']
limits:
  - {resource: account, each: 60, total: 100}
until: 2099-01-01
pass_on: {id: ID1, depth: 2}
`

func readRegistry(text string) (format.Body, error) {
	return draft.Registry("f.yaml", []byte(ids.Replace(text)))
}

func readMandate(text string) (format.Body, error) {
	return draft.Mandate("f.yaml", []byte(ids.Replace(text)), nil)
}

func wantJSON(t *testing.T, body format.Body, err error, parts ...string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range parts {
		if got := string(format.Encode(body)); !strings.Contains(got, ids.Replace(part)) {
			t.Errorf("%s lacks %s", got, part)
		}
	}
}

func TestADraftMeansWhatItSays(t *testing.T) {
	body, err := readRegistry(registry)
	wantJSON(t, body, err, `"funds":"123456789012345678901234.000000000000000001"`, `"amount":"0.10"`, `"command":["bank","transfer"]`,
		`"ID1","name":"treasury","rank":1`, `"ID2","name":"risk","rank":0`, `"name":"ops","rank":1`, `"mandates":true`,
		`"from":"2030-12-24T00:00:00.000000Z"`, `"until":"2031-01-02T08:00:00.000000Z"`)
	body, err = readRegistry(strings.Replace(registry, "precedence: [risk]\n", "", 1))
	wantJSON(t, body, err, `"treasury","rank":0`, `"risk","rank":0`, `"ops","rank":0`)
	body, err = readMandate(delegation)
	wantJSON(t, body, err, `"depth":2,"holder":"person:lead@example.com","key":"ID1"`, `"workspaces":["/srv/books","C:\\work\\app"]`, `"not_before":"0000-01-01T`)
}

func TestHowAFileWasSavedChangesNothing(t *testing.T) {
	for text, read := range map[string]func(string) (format.Body, error){registry: readRegistry, delegation: readMandate} {
		clean, _ := read(text)
		saved, err := read("\uFEFF# Agreed on Monday.\r\n---\r\n" + strings.NewReplacer("\n", "  # so\r\n", "true", "True").Replace(text))
		if err != nil || saved.ID() != clean.ID() {
			t.Errorf("it is %s: %v", format.Encode(saved), err)
		}
	}
}

func TestAChildInheritsWhatItLeavesOut(t *testing.T) {
	parent, _ := readMandate(delegation)
	for text, limit := range map[string]string{
		"":                                       `"each":"60","resource":"account","total":"100"`,
		"limits: [{resource: account, each: 5}]": `"each":"5","resource":"account","total":"100"`,
		"limits: [{resource: account, total: 40}]": `"each":"40","resource":"account","total":"40"`,
		"limits: []": `"limits":[]`,
	} {
		child, err := draft.Mandate("f.yaml", []byte("holder: agent:*\n"+text), &parent)
		wantJSON(t, child, err, limit, `"depth":0,"holder":"agent:*","key":"","kinds":["read","transfer"]`, `"not_after":"2099`, string(parent.ID()), `"tenant":"acme"`)
		if err := mandate.Narrows(child.Mandate, parent.Mandate); err != nil {
			t.Error(err)
		}
	}
}

func TestWhatWouldMisleadIsRefusedByLine(t *testing.T) {
	type edit struct {
		old, new string
		line     int
		says     string
	}
	try := func(text string, read func(string) (format.Body, error), edits []edit) {
		for _, e := range edits {
			_, err := read(strings.Replace(text, e.old, e.new, 1))
			if err == nil || !strings.HasPrefix(err.Error(), fmt.Sprintf("f.yaml:%d: ", e.line)) || !strings.Contains(err.Error(), e.says) {
				t.Errorf("%q for %q: %v; want line %d and %q", e.new, e.old, err, e.line, e.says)
			}
		}
	}
	try(registry, readRegistry, []edit{
		{"serial: 2\n", "", 1, `"serial" is missing`},
		{"serial: 2", "serial: 9007199254740992", 2, "whole number"},
		{"mandates: true", "mandates: ture", 3, "true or false"},
		{"mandates: true", "mandate: true", 3, `unknown key "mandate"`},
		{"id: ID2", "id: ID1", 6, "twice"},
		{"id: ID2", "id: 2e2e", 6, "96 lower-case"},
		{"id: ID2", "id: ID2, anchor: a", 6, "either its id or its anchor"},
		{"id: ID2", "anchor: absent.anchor", 6, "absent.anchor"},
		{"id: ID2", "anchor: draft.go", 6, "not an anchor"},
		{"[risk]", "[risk, rsik]", 8, "not among the roots"},
		{"[risk]", "[risk, ops, risk]", 8, "twice"},
		{"[risk]", "risk", 8, "must be a list"},
		{"{name: production}", "production", 11, "keys with their values"},
		{"floor: 0.10", "budget: 5", 10, "only a floor"},
		{", funds: 123456789012345678901234.000000000000000001", "", 16, "give it `funds`"},
		{"floor: 0.10", "floor: 1e3", 16, "plain decimal"},
		{"floor: 0.10", "floor: 025", 16, "plain decimal"},
		{"floor: 0.10", "floor: -1", 16, "plain decimal"},
		{"floor: 0.10", "floor: 1" + strings.Repeat("0", 24), 16, "at most 24 digits"},
		{"floor: 0.10", "floor: 1,000", 16, "the comma before 000"},
		{"floor: 0.10", "floor: 12,50", 16, "the comma before 50"},
		{"floor: 0.10", "floor:25", 16, "`floor:` needs a space"},
		{"floor: 0.10", "floor: [1]", 16, "one value"},
		{"floor: 0.10", "floor: 1, budget: 1", 16, "one of"},
		{"--amount", "--amount, amount: 1", 13, "not both"},
		{", argument: --amount", "", 16, "never be reached"},
		{"--amount", "amount", 13, "must be a flag"},
		{"bank  transfer", "bank $verb", 13, "plain words"},
		{"kind: transfer", "kind: write", 13, "kind of effect"},
		{"tool: cloud/deploy", "command: bank transfer", 14, "earlier action"},
		{"resource: production, tool", "resource: staging, tool", 14, "not among the resources"},
		{"resource: production, tool", "resource: account, tool", 17, "no action draws on production"},
		{"freeze: true", "freeze: false", 17, "one of"},
		{"freeze: true", "budget: 5", 17, "never be reached"},
		{"root: ops", "root: nobody", 17, "not among the roots"},
		{"2030-12-24", "24/12/2030", 17, "neither a date"},
		{"2030-12-24", "2032-12-24", 17, "end before it begins"},
	})
	try(delegation, readMandate, []edit{
		{"until: 2099-01-01\n", "", 1, "needs an end"},
		{"until: 2099-01-01", "until: 2099-01-01T10:00:00", 7, "neither a date"},
		{"person:Lead@example.com", "claude", 2, "agent:NAME"},
		{"person:Lead@example.com", "person:*@example.com", 2, "agent:NAME"},
		{"person:Lead@example.com", "agent: claude", 2, "agent:NAME"},
		{"  - {resource", "\t- {resource", 6, "indent with spaces"},
		{"[read, transfer]", "[]", 3, "cover nothing"},
		{"/srv//books/", "books", 4, "absolute"},
		{"/srv//books/", "~/books", 4, "absolute"},
		{"/srv//books/", "/srv/*", 4, "not a pattern"},
		{"/srv//books/", "/srv/..", 4, "every workspace"},
		{"/srv//books/", "*", 4, "needs quotes"},
		{"/srv//books/", "''", 4, "empty"},
		{"total: 100", "total: ", 6, "empty"},
		{"total: 100", "total: 50", 6, "more than the total"},
		{", each: 60, total: 100", "", 6, "needs `each`"},
		{"100}", "100}\n  - {resource: account, each: 1}", 7, "twice"},
		{"depth: 2", "depth: 9", 8, "from 1 to 8"},
		{"id: ID1, ", "", 8, "either its id or its anchor"},
	})
}

func TestAnAnchorIsNoPipeOrFolder(t *testing.T) {
	dir := t.TempDir()
	for _, anchor := range []string{".", os.DevNull} {
		_, err := draft.Registry(filepath.Join(dir, "f.yaml"), []byte("tenant: a\nserial: 1\nroots: [{name: a, anchor: '"+anchor+"'}]"))
		if err == nil || !strings.Contains(err.Error(), "f.yaml:3: ") {
			t.Errorf("%s: %v", anchor, err)
		}
	}
}

// FuzzDrafts shows that a file either gives a body that a machine reads back, or an error with a line.
func FuzzDrafts(f *testing.F) {
	for _, seed := range []string{registry, delegation, "", "# nothing\n", "roots: &a [*a]", "<<: {tenant: a}"} {
		f.Add(seed)
	}
	placed := regexp.MustCompile(`^f\.yaml:\d+: `)
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "anchor") {
			t.Skip("it would name a file")
		}
		for _, read := range []func(string) (format.Body, error){readRegistry, readMandate} {
			body, err := read(text)
			if err != nil {
				if !placed.MatchString(err.Error()) {
					t.Fatalf("no line in %q", err)
				}
				continue
			}
			var back format.Body
			value, err := format.Tidy(format.Encode(body))
			if err != nil || format.Decode(value, &back) != nil || back.Check() != nil || back.ID() != body.ID() {
				t.Fatalf("%s does not come back: %v", format.Encode(body), err)
			}
		}
	})
}
