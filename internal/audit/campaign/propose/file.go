package propose

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/audit/campaign/catalogue"
	"github.com/writ/writ/internal/host/saved"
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

// Read sifts a file again, since anyone may have written it. It takes JSON Lines or a list, as an editor or a shell may save them.
func Read(path string) (sieve catalogue.Sieve, err error) {
	file, err := saved.ReadFile(path)
	if err != nil {
		return sieve, err
	}
	decoder := jsontext.NewDecoder(bytes.NewReader(file))
	if decoder.PeekKind() == '[' {
		_, _ = decoder.ReadToken() // the one just seen
	}
	for count := 0; ; count++ {
		if decoder.PeekKind() == ']' && decoder.StackDepth() == 1 {
			_, _ = decoder.ReadToken()
		}
		rest := bytes.TrimLeft(file[decoder.InputOffset():], ", \t\r\n")
		proposal, err := decoder.ReadValue()
		var problem string
		switch {
		case errors.Is(err, io.EOF) && count == 0:
			return sieve, errors.New(path + " has no proposals: `writ campaign propose -o FILE` writes some")
		case errors.Is(err, io.EOF):
			return sieve, nil
		case err != nil || !isProposal(proposal):
			problem = `this is not a proposal, which is JSON like {"class":"execution-3","with":{"racers":"16"}}`
		case count == Most:
			problem = fmt.Sprintf("a file holds at most %d proposals", Most)
		default:
			siftSaved(&sieve, proposal.Clone())
			continue
		}
		return sieve, fmt.Errorf("%s:%d: %s", path, 1+bytes.Count(file[:len(file)-len(rest)], []byte("\n")), problem)
	}
}

// isProposal keeps out a file that was named by mistake, such as a key's: a negative result is quoted in the manifest, which is handed out.
func isProposal(value jsontext.Value) bool {
	var members map[string]jsontext.Value
	return json.Unmarshal(value, &members) == nil && (members["class"] != nil || members["negative"] != nil)
}

func siftSaved(sieve *catalogue.Sieve, proposal jsontext.Value) {
	var negative catalogue.Negative
	if json.Unmarshal(proposal, &negative, json.RejectUnknownMembers(true)) == nil && slices.Contains(catalogue.NegativeKinds, negative.Kind) {
		sieve.Reject(negative.Kind, negative.Proposal, negative.Why)
		return
	}
	_ = proposal.Compact() // it is valid
	sieve.Sift(proposal)
}
