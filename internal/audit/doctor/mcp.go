package doctor

import (
	"context"

	"github.com/writ/writ/internal/guard/pin"
)

// noToolIsHeld warns, since calls to a held tool are refused until an operator has looked.
func (e *exam) noToolIsHeld(context.Context) Finding {
	db, _ := e.ledger()
	servers, err := pin.All(db)
	if err != nil {
		return e.unreadableLedger(err)
	} else if len(servers) == 0 {
		return found(Pass, "No server has listed its tools through Writ, so none is held.")
	}
	var held []Finding
	for _, s := range servers {
		if len(s.Changes) > 0 {
			held = append(held, found(Warn, "The server %s has new or changed tools, which are held: %d.", s.Name, len(s.Changes)).
				fixedBy("Read the difference, and accept it if you agree.", "writ mcp accept "+word(s.Name)))
		}
	}
	return together(found(Pass, "No server's tool is held."), held)
}
