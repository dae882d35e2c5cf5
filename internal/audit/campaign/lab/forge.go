package lab

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/cloudflare/circl/sign/mldsa/mldsa87"
	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/format"
)

// A Forgery is a package of a whole ledger, taken apart so that it can be changed.
type Forgery struct {
	Head    [][]byte // the lines from the version to the scope
	Records []Object
	Claim   []byte
}

// Dismantle takes a package apart.
func Dismantle(file []byte) *Forgery {
	lines := bytes.Split(bytes.TrimSuffix(file, []byte("\n")), []byte("\n"))
	first, last := slices.IndexFunc(lines, func(line []byte) bool { return line[0] == '{' }), len(lines)-1
	return &Forgery{lines[:first:first], Objects(string(bytes.Join(lines[first:last], []byte("\n")))), lines[last]}
}

// Last returns the place of the last record of a type.
func (f *Forgery) Last(kind string) int {
	for i, record := range slices.Backward(f.Records) {
		if record["type"] == kind {
			return i
		}
	}
	Stop("the ledger has no record of the type %s", kind)
	return 0
}

// Drop takes out the last record of a type, and returns it.
func (f *Forgery) Drop(kind string) Object {
	i := f.Last(kind)
	record := f.Records[i]
	f.Records = slices.Delete(f.Records, i, i+1)
	return record
}

// Insert puts a copy of a record at a place, and returns that copy.
func (f *Forgery) Insert(place int, record Object) Object {
	record = maps.Clone(record)
	f.Records = slices.Insert(f.Records, place, record)
	return record
}

// Renumber gives each record the index of its place.
func (f *Forgery) Renumber() *Forgery {
	for i, record := range f.Records {
		record["index"] = i
	}
	return f
}

// Bytes puts it together as someone with no key could.
func (f *Forgery) Bytes() []byte {
	lines := slices.Clone(f.Head)
	for _, record := range f.Records {
		lines = append(lines, Must(canon.Marshal(record)))
	}
	return append(bytes.Join(append(lines, f.Claim), []byte("\n")), '\n')
}

// Rehash makes the checkpoint that of the records as they now are, and leaves its signature.
func (f *Forgery) Rehash() *Forgery {
	tree := Must(ledger.TreeOf(0, nil))
	for _, record := range f.Renumber().Records {
		Must(tree.Grow(Must(canon.Marshal(record))))
	}
	signed := f.checkpoint()
	signed.Head = Must(tree.Head())
	f.Head[1] = format.Line(format.CheckpointTag, signed.Checkpoint, signed.Signature)
	return f
}

func (f *Forgery) checkpoint() *verify.SignedCheckpoint {
	return Must(verify.ReadCheckpoint(bytes.NewReader(bytes.Join(f.Head[:2], []byte("\n")))))
}

// SignAs puts it together as a thief of the site's instance key could: under a new checkpoint, with a claim of any counts.
func (f *Forgery) SignAs(s *Site, zeros format.Zeros) []byte { return f.SignWith(s.Keyring(), zeros) }

// SignWith is [Forgery.SignAs] for a ledger that is no site's.
func (f *Forgery) SignWith(keyring authority.Keyring, zeros format.Zeros) []byte {
	checkpoint := f.Rehash().checkpoint().Checkpoint
	scope := append(slices.Clone(f.Head[len(f.Head)-1]), '\n')
	claim := format.Claim{Checkpoint: checkpoint.ID(), Records: checkpoint.Size, Selection: format.Selection.Digest(scope), Zeros: zeros}

	f.Head[1] = format.Line(format.CheckpointTag, checkpoint, signWithStolenKey(keyring, format.CheckpointLabel, checkpoint))
	f.Claim = format.Line(format.ClaimTag, claim, signWithStolenKey(keyring, format.ClaimLabel, claim))
	return f.Bytes()
}

func signWithStolenKey(keyring authority.Keyring, label format.Label, body any) []byte {
	var file struct {
		Seed [mldsa87.SeedSize]byte `json:"ml-dsa-87"`
	}
	keys := os.DirFS(string(keyring))
	Check(json.Unmarshal(Must(fs.ReadFile(keys, Must(fs.Glob(keys, "instance-*.key"))[0])), &file))
	_, key := mldsa87.NewKeyFromSeed(&file.Seed)
	signature := make([]byte, mldsa87.SignatureSize)
	Check(mldsa87.SignTo(key, label.Message(format.Encode(body)), nil, true, signature))
	return signature
}
