package replay

import (
	"github.com/cloudflare/circl/sign/mldsa/mldsa87"

	"github.com/writ/writ/verify/format"
)

// decoded is the members of a team's record that have a type of their own. Checking their shape fills them in.
type decoded struct {
	statement   *format.Statement
	hub         *Hub
	reservation *format.Reservation
	vote        *format.Vote
	draw        *format.Draw // nil for a decision with none
	drawn       format.Amount
	signature   []byte
}

func (r *Replay) readStatement(c *Record) bool {
	r.decoded = decoded{statement: new(format.Statement)}
	return decodes(c.line.Member("statement"), r.decoded.statement)
}

func (r *Replay) readJoin(c *Record) bool {
	hub := new(Hub)
	r.decoded = decoded{hub: hub}
	return decodes(c.line.Member("enrolment"), &hub.Enrolment) && decodes(c.line.Member("signature"), &r.decoded.signature) &&
		decodes(c.line.Member("key"), &hub.Key) && len(hub.Key) == mldsa87.PublicKeySize
}

func (r *Replay) readReservation(c *Record) bool {
	r.decoded = decoded{reservation: new(format.Reservation)}
	signature := c.line.Member("signature")
	return decodes(c.line.Member("reservation"), r.decoded.reservation) && (signature == nil || decodes(signature, &r.decoded.signature))
}

func (r *Replay) readConflict(c *Record) bool {
	r.decoded = decoded{reservation: new(format.Reservation)}
	return decodes(c.line.Member("reservation"), r.decoded.reservation) && decodes(c.line.Member("drawn"), &r.decoded.drawn) &&
		areLists(c.line.Member("constraints")) && areStrings(c.line.Member("state"))
}

func (r *Replay) readVote(c *Record) bool {
	r.decoded = decoded{vote: new(format.Vote)}
	return decodes(c.line.Member("vote"), r.decoded.vote) && decodes(c.line.Member("signature"), &r.decoded.signature) && areStrings(c.mandate)
}

func (r *Replay) readDraw(c *Record) bool {
	if r.decoded.draw = nil; c.draw == nil {
		return true
	}
	r.decoded.draw = new(format.Draw)
	return decodes(c.draw, r.decoded.draw)
}
