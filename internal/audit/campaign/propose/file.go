package propose

import (
	"bytes"
	"fmt"
	"os"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/audit/campaign/catalogue"
	"github.com/writ/writ/verify/format"
)

// File returns the variants and then the negative results, as JSON Lines.
func File(sieve catalogue.Sieve) (file []byte) {
	for _, variant := range sieve.Variants {
		file = fmt.Appendf(file, "%s\n", format.Encode(variant))
	}
	for _, negative := range sieve.Negatives {
		file = fmt.Appendf(file, "%s\n", format.Encode(negative))
	}
	return file
}

// Read sifts a file again, since anyone may have written it.
func Read(path string) (sieve catalogue.Sieve, err error) {
	file, err := os.ReadFile(path)
	for i, line := range bytes.Split(bytes.TrimPrefix(file, []byte(format.ByteOrderMark)), []byte("\n")) {
		var negative catalogue.Negative
		switch line = bytes.TrimSpace(line); {
		case len(line) == 0:
		case !jsontext.Value(line).IsValid():
			return sieve, fmt.Errorf("%s:%d: each line must be one JSON value in UTF-8, as `writ campaign propose` writes", path, i+1)
		case len(sieve.Variants)+len(sieve.Negatives) == Most:
			return sieve, fmt.Errorf("%s:%d: a file holds at most %d proposals", path, i+1, Most)
		case json.Unmarshal(line, &negative, json.RejectUnknownMembers(true)) == nil && slices.Contains(catalogue.NegativeKinds, negative.Kind):
			sieve.Reject(negative.Kind, negative.Proposal, negative.Why)
		default:
			sieve.Sift(line)
		}
	}
	return sieve, err
}
