package ledger

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/verify/canonical"
	"github.com/writ/writ/verify/format"
)

// A Fact is what one record says. Its JSON fields join the record's header.
type Fact interface {
	Describe() Topic
}

// A Topic is what a record can be looked up by.
type Topic struct {
	Type    string
	Run     string // as in the fact, if it has one
	Verdict string // likewise
	Outcome string // likewise
}

// A header is what the ledger adds to each fact.
type header struct {
	Index  uint64      `json:"index"`
	Time   format.Time `json:"time"`
	Type   string      `json:"type"`
	Tenant format.Name `json:"tenant,omitzero"`
}

// encode joins the two objects. A fact that reuses a header's name is refused as
// a duplicate. So is one that no verifier would read, as it could never be taken out.
func encode(h header, fact Fact) ([]byte, error) {
	head, headErr := json.Marshal(h)
	body, bodyErr := json.Marshal(fact, jsontext.AllowInvalidUTF8(true))
	if err := errors.Join(headErr, bodyErr); err != nil {
		return nil, err
	}
	if len(body) > len("{}") {
		head = append(append(head[:len(head)-1], ','), body[1:]...)
	}
	record, err := canon.Rewrite(head)
	switch {
	case err != nil:
		return nil, err
	case len(record) > format.MaxLine:
		return nil, fmt.Errorf("it is over the limit of %d MB", format.MaxLine>>20)
	case !canonical.Valid(record):
		return nil, errors.New("it has too many parts, or a number or a name that a package cannot hold")
	}
	return record, nil
}
