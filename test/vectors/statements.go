package vectors

import (
	"slices"
	"time"
)

// The board precedes finance and operations, which are of one rank.
var board, finance, operations = lazily(newRoot, "board"), firstRoot, otherRoot

// A statement is a body and who signs it. Each new pair of those costs most of a second, so tables share them.
type statement struct {
	body    object
	signers []func() *root
}

func stating(what string, members object, signers ...func() *root) statement {
	return statement{object{"tenant": "acme", what: members}, signers}
}

func (t statement) by(signers ...func() *root) statement { return statement{t.body, signers} }

func (t statement) id() string { return digest("writ/statement-id", canonical(t.body)) }

func (t statement) signatures() (signatures []object) {
	for _, signer := range t.signers {
		signatures = append(signatures, object{"signer": signer().public, "envelope": signer().envelope("writ/statement", t.body)})
	}
	return signatures
}

// state records statements.
func (s *story) state(statements ...statement) *story {
	for _, t := range statements {
		s.add("statement", object{"statement": object{"body": t.body, "signatures": t.signatures()}})
		if t.body["registry"] != nil {
			s.registry, s.hadRegistry = t.id(), true
		}
	}
	return s
}

func (s *story) leave() *story {
	s.registry = ""
	s.leavings++
	return s.add("leave")
}

// The budget of seats and the freeze of production hold between these times.
const (
	justBeforeOpening = "2027-01-04T09:29:59.999999Z"
	opening           = "2027-01-04T09:30:00.000000Z"
	justBeforeClosing = "2027-01-04T09:49:59.999999Z"
	closing           = "2027-01-04T09:50:00.000000Z"
)

// jumpTo sets the time of the next record.
func (s *story) jumpTo(next string) *story {
	s.clock = must(time.Parse(time.RFC3339, next))
	return s
}

var resourceOf = map[string]string{"pay": "cash", "book": "seats", "deploy": "production"}

func mapping(kind, tool string, command ...string) object {
	return object{"kind": kind, "resource": resourceOf[kind], "tool": tool, "command": list(command), "argument": "", "amount": "0"}
}

func constraint(name, kind, resource, amount string, changes ...object) object {
	usual := object{"name": name, "type": kind, "resource": resource, "amount": amount, "root": "finance", "from": opening, "until": closing}
	return merge(usual, changes...)
}

func listed(name string, r func() *root, rank int) object {
	return object{"id": r().id(), "name": name, "rank": rank}
}

var always = object{"from": notBefore, "until": notAfter}

// registryOf has cash, of which 40 must stay; ten seats, of which five may go while the window is open; and production, which is frozen then.
func registryOf(serial int, cash string, roots []object, more ...object) object {
	return object{
		"serial": serial, "mandates": false, "roots": roots,
		"resources": []object{{"name": "cash", "funds": cash}, {"name": "seats", "funds": "10"}, {"name": "production", "funds": "0"}},
		"actions":   []object{mapping("pay", "", "pay", "send"), mapping("book", "crm.book"), mapping("deploy", "", "deploy")},
		"constraints": slices.Concat([]object{
			constraint("reserve", "floor", "cash", "40", always), constraint("season", "budget", "seats", "5"), constraint("quiet", "freeze", "production", "0"),
		}, more),
	}
}

// The registries, in the order of their serials.

func ofOne() statement {
	return stating("registry", registryOf(1, "100", []object{listed("finance", finance, 1)}), finance)
}

func ofTwo() statement {
	return stating("registry", registryOf(2, "110", []object{listed("finance", finance, 1), listed("operations", operations, 1)}), finance, operations)
}

// ofThree uses mandates, and has the board's budget of 70 in cash.
func ofThree() statement {
	roots := []object{listed("board", board, 0), listed("finance", finance, 1), listed("operations", operations, 1)}
	budget := constraint("annual", "budget", "cash", "70", always, object{"root": "board"})
	return stating("registry", merge(registryOf(3, "100", roots, budget), object{"mandates": true}), board, finance, operations)
}

// ofOneAgain uses mandates too.
func ofOneAgain() statement {
	return stating("registry", merge(registryOf(4, "100", []object{listed("finance", finance, 1)}), object{"mandates": true}), finance, operations)
}

func limit(resource, each, total string) object {
	return object{"resource": resource, "each": each, "total": total}
}

func mandateOf(issuer func() *root, holder string, changes ...object) statement {
	return stating("mandate", merge(object{
		"holder": holder, "key": "", "parent": "", "depth": 0, "not_before": notBefore, "not_after": closing,
		"kinds": []string{"read", "write", "pay", "book", "deploy"}, "workspaces": []string{"/home/ada/shop"},
		"limits": []object{limit("cash", "80", ""), limit("seats", "3", "4")},
	}, changes...), issuer)
}

// forAgents is from operations, and finance may pass it on.
func forAgents() statement {
	return mandateOf(operations, "agent:*", object{"key": finance().id(), "depth": 1})
}

func passedOn(changes ...object) statement {
	return mandateOf(finance, "agent:claude", merge(object{"parent": forAgents().id()}, changes...))
}

// fromTheBoard starts at nine, and has no seats.
func fromTheBoard() statement {
	return mandateOf(board, "agent:claude", object{"workspaces": []string{"*"}, "limits": []object{limit("cash", "80", "")}, "not_before": "2027-01-04T09:00:00.000000Z"})
}

func forOperator() statement { return mandateOf(finance, "operator") }

func forPerson(person string) statement { return mandateOf(finance, "person:"+person) }

func withdrawn(t statement, signer func() *root) statement {
	return stating("revocation", object{"mandate": t.id()}, signer)
}

func holder(t statement) object { return object{"mandate": t.id()} }

func statingAll(statements ...func() statement) func(*story) {
	return func(s *story) {
		for _, t := range statements {
			s.state(t())
		}
	}
}

// after joins an opening and what follows it.
func after(parts ...func(*story)) func(*story) {
	return func(s *story) {
		for _, part := range parts {
			part(s)
		}
	}
}

var (
	alone    = statingAll(ofOne)
	mandated = statingAll(ofThree, forAgents)
)
