package mandate

import (
	"errors"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/format"
)

// A Survey is where a charter and its resources stand, for people to read.
type Survey struct {
	Tenant       format.Name                   `json:"tenant,omitzero"`
	RegistryID   format.Hash                   `json:"registry_id,omitzero"`
	Registry     *format.Registry              `json:"registry,omitzero"`
	PolicySerial *uint64                       `json:"policy_serial,omitzero"`
	Drawn        map[format.Name]format.Amount `json:"drawn"`   // by resource, with what is in flight
	Budgets      map[format.Name]format.Amount `json:"budgets"` // what each has counted
	InFlight     []*Held                       `json:"in_flight"`
	Conflicts    []*Conflict                   `json:"conflicts"`
	Mandates     []Surveyed                    `json:"mandates"`
}

// Surveyed is a mandate in a [Survey].
type Surveyed struct {
	*Mandate
	Root  format.Hash `json:"root"`
	Lapse string      `json:"lapse,omitempty"` // why it does not stand
}

// Survey reads the tallies, which only the ledger that runs the detector has.
func (c *Charter) Survey(db ledger.State, now time.Time) (s Survey, err error) {
	s = Survey{Tenant: c.Tenant, RegistryID: c.RegistryID, Registry: c.Registry, Drawn: map[format.Name]format.Amount{}, Budgets: map[format.Name]format.Amount{}}
	if c.Registry == nil {
		return s, nil
	} else if c.Policy != nil {
		s.PolicySerial = &c.Policy.Serial
	}
	for _, m := range c.Mandates() {
		s.Mandates = append(s.Mandates, Surveyed{m, m.Root(), c.Lapse(m.ID, now)})
	}
	for _, resource := range c.Registry.Resources {
		if s.Drawn[resource.Name], err = resourceTally(resource.Name).read(db); err != nil {
			return s, err
		}
	}
	for _, constraint := range c.Registry.Constraints {
		if constraint.Type == format.Budget && err == nil {
			s.Budgets[constraint.Name], err = budgetTally(constraint).read(db)
		}
	}
	var heldErr, conflictsErr error
	s.InFlight, heldErr = ledger.Objects[Held](db, "SELECT body FROM reservations ORDER BY id")
	s.Conflicts, conflictsErr = Conflicts(db)
	return s, errors.Join(err, heldErr, conflictsErr)
}
