package vectors

import "fmt"

// drawingCalls name the registries' actions. The profile contains each.
var drawingCalls = map[string]object{
	"pay":    merge(contain, inBox, does(by("pay send --to acme", effect("execute", "pay")))),
	"book":   merge(contain, inBox, does(effect("execute", "crm.book", "mcp"))),
	"deploy": merge(contain, inBox, does(by("deploy", effect("execute", "deploy")))),
}

// A booking writes the records about one draw.
type booking struct {
	story       *story
	reservation object
	call        call
}

func drawOf(kind, amount string) object {
	return object{"kind": kind, "resource": resourceOf[kind], "amount": amount}
}

// draw begins a booking that lasts until the window opens, or nearly. The first mandate is the agent's.
func (s *story) draw(kind, amount string, mandates ...statement) booking {
	s.bookings++
	id, ids := fmt.Sprint("booking-", s.bookings), []string{}
	for _, m := range mandates {
		ids = append(ids, m.id())
	}
	c := s.call(drawingCalls[kind], object{"draw": drawOf(kind, amount), "reserved": id, "action_hash": hashOf(id)})
	if len(ids) > 0 {
		c = c.with(object{"mandate": ids[0]})
	}
	return booking{s, object{
		"id": id, "action_hash": hashOf(id), "registry": s.registry, "after": 0, "machine": "",
		"draw": drawOf(kind, amount), "mandates": ids, "until": justBeforeOpening,
	}, c}
}

func (b booking) with(changes ...object) booking {
	b.reservation = merge(b.reservation, changes...)
	return b
}

func (b booking) until(time string) booking { return b.with(object{"until": time}) }

func (b booking) under(mandate statement) booking {
	b.call = b.call.with(holder(mandate))
	return b.with(object{"mandates": []string{mandate.id()}})
}

func (b booking) reserve() booking {
	b.story.add("reservation", object{"reservation": b.reservation})
	return b
}

// reserveAtHub has the hub sign it for this machine.
func (b booking) reserveAtHub(changes ...object) booking {
	b = b.with(object{"machine": machine, "after": b.story.size()}).with(changes...)
	b.story.add("reservation", object{"reservation": b.reservation, "signature": hubKey().sign("writ/reservation", b.reservation)})
	b.story.reservedAtHub++
	return b
}

// clash records a conflict.
func (b booking) clash(state, drawn string, constraints ...string) booking {
	b.story.add("conflict", object{"reservation": b.reservation, "state": state, "drawn": drawn, "constraints": list(constraints)})
	return b
}

// deny records the denial that a conflict gives.
func (b booking) deny() booking {
	return b.decide(deny, object{"reasons": array{object{"rule": "conflict"}}, "reserved": absent})
}

func (b booking) decide(changes ...object) booking {
	b.call.with(changes...).decide()
	return b
}

func (b booking) settle(spent any) booking {
	b.story.add("settle", object{"id": b.reservation["id"], "spent": spent})
	return b
}

func (b booking) spend() booking { return b.reserve().decide().settle(true) }

func (b booking) finds(findings ...string) booking {
	b.story.finds(findings...)
	return b
}
