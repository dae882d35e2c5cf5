package verify_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/format"
)

// genuine returns a package that Writ made. Every later verifier must still accept it.
func genuine(t testing.TB) ([]byte, verify.Options) {
	t.Helper()
	evidence, packageErr := os.ReadFile("testdata/ledger.writ")
	file, fileErr := os.ReadFile("testdata/anchor.json")
	anchor, err := format.ParseAnchor(file)
	if err := errors.Join(packageErr, fileErr, err); err != nil {
		t.Fatal(err)
	}
	return evidence, verify.Options{Anchor: anchor, At: time.Date(2040, 1, 1, 0, 0, 0, 0, time.UTC)}
}

func TestAStoredPackageVerifiesLongAfterItsCommissionEnded(t *testing.T) {
	evidence, options := genuine(t)
	report, err := verify.Package(iotest.OneByteReader(bytes.NewReader(evidence)), options)
	if err != nil || report.Code != format.OK || report.Records != uint64(bytes.Count(evidence, []byte("\n{"))) {
		t.Fatalf("%v\n%s", err, report.Text())
	}
}

// With WRIT_EVERY_BYTE set this tries each position, which takes minutes. Otherwise it
// tries the ends of every line, all of the header's and claim's members, and a sample of the rest.
func TestNoSingleChangedByteVerifies(t *testing.T) {
	evidence, options := genuine(t)
	random := rand.New(rand.NewPCG(1, 2))
	start := 0
	for line := range bytes.Lines(bytes.Clone(evidence)) {
		for i := range line {
			nearStructure := line[0] == '[' && bytes.ContainsAny(line[max(i-1, 0):min(i+3, len(line))], `":,=`)
			if i > 0 && i < len(line)-2 && !nearStructure && random.IntN(100) > 0 && os.Getenv("WRIT_EVERY_BYTE") == "" {
				continue
			}
			// A low bit keeps a digit a digit, and so gets past the checks of form.
			flip := []byte{1, 1, 1 << random.IntN(8), byte(1 + random.IntN(255))}[random.IntN(4)]
			evidence[start+i] ^= flip
			if report, err := verify.Package(bytes.NewReader(evidence), options); err != nil || report.Verified {
				t.Fatalf("byte %d, changed by %#x, gives %v and %s", start+i, flip, err, report.Text())
			}
			evidence[start+i] ^= flip
		}
		start += len(line)
	}
}

func TestAFaultInReadingIsNoVerdict(t *testing.T) {
	evidence, options := genuine(t)
	fault := errors.New("the disk is gone")
	for _, length := range []int{0, len(evidence) / 2, len(evidence) - 7000, len(evidence)} {
		if report, err := verify.Package(io.MultiReader(bytes.NewReader(evidence[:length]), iotest.ErrReader(fault)), options); !errors.Is(err, fault) {
			t.Errorf("after %d bytes: %v, %+v", length, err, report)
		}
	}
}

// The fuzzer gets the records, behind a genuine start. It could never forge its way to them.
func FuzzRecords(f *testing.F) {
	evidence, options := genuine(f)
	first, claim := bytes.Index(evidence, []byte("\n{"))+1, bytes.LastIndex(evidence, []byte(`["claim"`))
	f.Add(evidence[first:claim])
	f.Add([]byte(`["gap",1,"` + strings.Repeat("0", 96) + "\"]\n"))
	f.Fuzz(func(t *testing.T, records []byte) {
		report, err := verify.Package(io.MultiReader(bytes.NewReader(evidence[:first]), bytes.NewReader(records), bytes.NewReader(evidence[claim:])), options)
		if err != nil || report.Verified != bytes.Equal(records, evidence[first:claim]) {
			t.Fatalf("%v\n%s", err, report.Text())
		}
	})
}

func FuzzPackage(f *testing.F) {
	evidence, options := genuine(f)
	f.Add(evidence)
	f.Add([]byte(format.VersionLine + "\n" + `["checkpoint",{},""]` + "\n"))
	start := bytes.SplitAfterN(evidence, []byte("\n"), 3)
	f.Add(slices.Concat(start[0], start[1], format.Line(format.WitnessTag, format.Witness{Checkpoint: format.KeyID.Digest(nil), Time: format.TimeOf(options.At)}, "")))
	f.Fuzz(func(t *testing.T, file []byte) {
		if report, err := verify.Package(bytes.NewReader(file), options); err != nil || report.Verified != bytes.Equal(file, evidence) {
			t.Fatalf("%v\n%s", err, report.Text())
		}
		if kept, err := verify.ReadCheckpoint(bytes.NewReader(file)); err == nil {
			if again, err := verify.ReadCheckpoint(bytes.NewReader(kept.File())); err != nil || !reflect.DeepEqual(kept, again) {
				t.Fatalf("a checkpoint that was read and saved is another: %v", err)
			}
		}
		_, _ = format.ParseAnchor(file)
	})
}

func TestTheVerifierImportsNothingElseOfWrits(t *testing.T) {
	const module = "github.com/writ/writ/"
	output, err := exec.Command("go", "list", "-deps", module+"cmd/writ-verify").Output()
	if err != nil || !strings.Contains(string(output), module+"verify/replay") {
		t.Fatalf("%v\n%s", err, output)
	}
	for imported := range strings.FieldsSeq(string(output)) {
		ours, isOurs := strings.CutPrefix(imported, module)
		if isOurs && ours != "cmd/writ-verify" && !strings.HasPrefix(ours+"/", "verify/") || imported == "os/exec" || imported == "net/http" {
			t.Errorf("writ-verify imports %s", imported)
		}
	}
}
