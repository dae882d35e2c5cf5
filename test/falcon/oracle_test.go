package falcon

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"testing"

	signer "github.com/writ/writ/internal/evidence/falcon"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/verify/falcon"
)

var oracles = []string{"noble", "liboqs"}

// An exchange is a request to an oracle, or its answer.
type exchange struct {
	Operation string `json:"operation"`
	PublicKey []byte `json:"publicKey"`
	SecretKey []byte `json:"secretKey"`
	Message   []byte `json:"message"`
	Signature []byte `json:"signature"`
	Valid     bool   `json:"valid"`
}

func ask(t *testing.T, oracle string, requests ...exchange) (answers []exchange) {
	t.Helper()
	if _, err := os.Stat("node_modules"); err != nil {
		writtest.Missing(t, "run npm install --ignore-scripts --prefix test/falcon")
	}
	input, err := json.Marshal(requests)
	writtest.Must(t, err)
	node := exec.CommandContext(t.Context(), writtest.Need(t, "node"), "oracle.mjs", oracle)
	node.Stdin, node.Stderr = bytes.NewReader(input), t.Output()
	output, err := node.Output()
	writtest.Must(t, err)
	writtest.Must(t, json.Unmarshal(output, &answers))
	if len(answers) != len(requests) {
		t.Fatalf("%s answered %d of %d requests", oracle, len(answers), len(requests))
	}
	return answers
}

// verdicts holds signatures, each with the verdict that all three verifiers must reach.
type verdicts struct {
	names []string
	cases []exchange
}

func (v *verdicts) expect(valid bool, name string, key, message, signature []byte) {
	v.names = append(v.names, name)
	v.cases = append(v.cases, exchange{Operation: "verify", PublicKey: key, Message: message, Signature: signature, Valid: valid})
}

func (v *verdicts) check(t *testing.T) {
	t.Helper()
	answers := map[string][]exchange{}
	for _, oracle := range oracles {
		answers[oracle] = ask(t, oracle, v.cases...)
	}
	for _, c := range v.cases {
		answers["Writ"] = append(answers["Writ"], exchange{Valid: falcon.Verify(c.PublicKey, c.Message, c.Signature)})
	}
	for verifier, answers := range answers {
		for i, c := range v.cases {
			if answers[i].Valid != c.Valid {
				t.Errorf("%s: %s says %t\nkey %x\nmessage %x\nsignature %x", v.names[i], verifier, !c.Valid, c.PublicKey, c.Message, c.Signature)
			}
		}
	}
}

func TestEveryoneSignsWithEveryonesKey(t *testing.T) {
	writtest.Long(t)
	random := rand.NewChaCha8([32]byte{1})
	ours, err := signer.GenerateKey(random)
	writtest.Must(t, err)
	pairs := map[string]exchange{"Writ": {PublicKey: ours.PublicKey(), SecretKey: ours.Bytes()}}
	for _, oracle := range oracles {
		pairs[oracle] = ask(t, oracle, exchange{Operation: "generate"})[0]
	}

	var all verdicts
	for _, maker := range append([]string{"Writ"}, oracles...) {
		pair := pairs[maker]
		key, err := signer.ParsePrivateKey(pair.SecretKey)
		if err != nil || !bytes.Equal(key.PublicKey(), pair.PublicKey) || !bytes.Equal(key.Bytes(), pair.SecretKey) {
			t.Fatalf("%s's key %x did not survive parsing: %v", maker, pair.SecretKey, err)
		}
		var requests []exchange
		for _, length := range []int{0, 1, 32, 95, 96, 97, 5000} { // 96 bytes and a nonce fill a SHAKE block
			message := make([]byte, length)
			_, _ = random.Read(message)
			signature, err := key.Sign(random, message)
			writtest.Must(t, err)
			all.expect(true, "Writ with "+maker+"'s key", pair.PublicKey, message, signature)
			requests = append(requests, exchange{Operation: "sign", SecretKey: pair.SecretKey, Message: message})
		}
		for _, oracle := range oracles {
			for i, answer := range ask(t, oracle, requests...) {
				all.expect(true, oracle+" with "+maker+"'s key", pair.PublicKey, requests[i].Message, answer.Signature)
			}
		}
	}
	all.check(t)
}

func flipped(data []byte, bit int) []byte {
	data = slices.Clone(data)
	data[bit/8] ^= 0x80 >> (bit % 8)
	return data
}

func TestEveryoneRefusesMutations(t *testing.T) {
	random, message := rand.NewChaCha8([32]byte{2}), []byte("message")
	private, err := signer.GenerateKey(random)
	writtest.Must(t, err)
	signature, err := private.Sign(random, message)
	writtest.Must(t, err)
	key := private.PublicKey()

	var all verdicts
	all.expect(true, "untouched", key, message, signature)
	all.expect(false, "other message", key, flipped(message, 0), signature)
	all.expect(false, "unpadded", key, message, bytes.TrimRight(signature, "\x00"))
	all.expect(false, "overpadded", key, message, slices.Concat(signature, []byte{0}))
	all.expect(false, "no signature", key, message, nil)
	all.expect(false, "short key", key[:len(key)-1], message, signature)
	all.expect(false, "long key", slices.Concat(key, []byte{0}), message, signature)
	for bit := range 8 * len(signature) {
		if inHeaderOrTail := bit < 8 || bit >= 8*645; inHeaderOrTail || bit%13 == 0 {
			all.expect(false, fmt.Sprint("signature bit ", bit), key, message, flipped(signature, bit))
		}
	}
	for bit := range 8 * len(key) {
		if bit < 8 || bit%101 == 0 {
			all.expect(false, fmt.Sprint("key bit ", bit), flipped(key, bit), message, signature)
		}
	}
	all.check(t)
}
