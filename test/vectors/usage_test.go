package vectors

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/writtest"
)

const (
	intact    = "text.intact.writ"
	usualArgs = "--anchor anchor.json --at " + judgedAt + " " + intact
)

// saved writes a file and returns its path.
func saved(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "saved file")
	writtest.Must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func expectNoReport(t *testing.T, name string, args ...string) {
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		allVectors(t)
		withEach(t, func(t *testing.T, run verifier) { checkNoReport(t, run(t, args...)) })
	})
}

func checkNoReport(t *testing.T, got writtest.Output) {
	t.Helper()
	if got.Exit != 2 || got.Stdout != "" || got.Stderr == "" {
		t.Errorf("want exit 2 with only a message, got %+v", got)
	}
}

func expectIntact(t *testing.T, name string, args ...string) {
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		v := vectorNamed(t, "text.intact")
		withEach(t, func(t *testing.T, run verifier) { v.check(t, run(t, args...), v.textReport()) })
	})
}

func TestBadUsage(t *testing.T) {
	for _, args := range []string{
		intact, "--anchor anchor.json", "--anchor missing.json " + intact, "--anchor anchor.json missing.writ", "--anchor anchor.json .",
	} {
		expectNoReport(t, args, strings.Fields(args)...)
	}
	for _, more := range []string{
		intact, "--trust-me", "--tenant", "--tenant=", "--tenant a/b", "--scope=", "--checkpoint=", "--checkpoint missing", "--code abc",
		"--custody vault", "--custody passphrase,", "--max-age 0s", "--max-age 100000s", "--max-age 1w", "--max-age 1.5h", "--max-age 01h",
		"--anchor anchor.json", "--at=" + judgedAt, "--tenant acme --tenant=acme", "--scope ledger --scope ledger",
		"--custody passphrase --custody offline", "--max-age 1h --max-age 1h", "--checkpoint " + intact + " --checkpoint " + intact,
		strings.Repeat(" --code "+firstCode["writ"].(string), 2),
	} {
		expectNoReport(t, more, strings.Fields(usualArgs+" "+more)...)
	}
	for _, at := range []string{
		"2027-01-04T10:01:00", "2027-01-04T10:01:00.0000Z", "2027-01-04T10:01:00,5Z", "2027-01-04t10:01:00z", "2027-02-29T10:01:00Z",
		"2027-01-04T24:00:00Z", "2027-06-30T23:59:60Z", "2027-01-04T10:01:00+24:00", "1969-12-31T23:59:59Z", "9999-01-01T00:00:00Z",
	} {
		expectNoReport(t, "--at "+at, "--anchor", "anchor.json", "--at", at, intact)
	}
}

func TestWaysToGiveArguments(t *testing.T) {
	expectIntact(t, "options last", intact, "--anchor=anchor.json", "--at="+judgedAt)
	t.Run("--json twice", func(t *testing.T) {
		v := vectorNamed(t, "text.intact")
		withEach(t, func(t *testing.T, run verifier) {
			v.check(t, run(t, append([]string{"--json", "--json"}, v.Args...)...), v.jsonReport())
		})
	})
	expectIntact(t, "options on both sides", "--anchor", "anchor.json", intact, "--at", judgedAt, "--max-age", "10m")
}

// anchorOfValues revokes a key that no vector uses. The usual anchor has nine values, and a revocation three.
func anchorOfValues(n int) string {
	id := hashOf("another key")
	revoked := slices.Repeat([]object{revocation(id)}, (n-9)/3)
	revoked[0] = revocation(id, slices.Repeat([]string{id}, (n-9)%3)...)
	return anchorOf([]*root{firstRoot()}, revoked...)
}

func TestAnchorsAsPeopleSaveThem(t *testing.T) {
	anchor := usualAnchor()
	var pretty bytes.Buffer
	writtest.Must(t, json.Indent(&pretty, []byte(anchor), "", "\t"))
	for name, text := range map[string]string{
		"pretty-printed on Windows": byteOrderMark + asCRLF(pretty.String()+"\n"),
		"slashes escaped":           strings.ReplaceAll(anchor, "/", `\/`),
		"members reordered":         `{"version": 1, ` + replace(anchor, `,"version":1`, "")[1:],
		"version as a fraction":     replace(anchor, `"version":1`, `"version":1.0`),
		"name escaped":              replace(anchor, `"version"`, `"\`+`u0076ersion"`),
		"most values":               anchorOfValues(mostValues),
		"16 MiB":                    anchor + strings.Repeat(" ", 16*mebibyte-len(anchor)),
	} {
		expectIntact(t, name, "--anchor", saved(t, text), "--at", judgedAt, intact)
	}
}

func TestFilesThatAreNotAnchors(t *testing.T) {
	anchor := usualAnchor()
	for name, text := range map[string]string{
		"UTF-16":                       asUTF16(anchor),
		"two of them":                  anchor + anchor,
		"past 16 MiB":                  anchor + strings.Repeat(" ", 16*mebibyte+1-len(anchor)),
		"too many values":              anchorOfValues(mostValues + 1),
		"version 2":                    replace(anchor, `"version":1`, `"version":2`),
		"another member":               replace(anchor, `{`, `{"note":"",`),
		"member twice":                 replace(anchor, `{`, `{"version":1,`),
		"member twice, once escaped":   replace(anchor, `{`, `{"\`+`u0076ersion":1,`),
		"member of a revocation twice": replace(anchorOf(bothRoots(), revocation(hashOf("key"))), `"spared"`, `"spared":[],"spared"`),
		"member in capitals":           replace(anchor, `"revoked"`, `"Revoked"`),
		"null revocations":             replace(anchor, `"revoked":[]`, `"revoked":null`),
		"no root":                      anchorOf(nil),
		"long key":                     replace(anchor, `"falcon-512":"`, `"falcon-512":"AAAA`),
		"revoked id is no hash":        anchorOf(bothRoots(), revocation(strings.ToUpper(firstKey().id()))),
	} {
		expectNoReport(t, name, "--anchor", saved(t, text), "--at", judgedAt, intact)
	}
}

// The forms that are accepted are vectors, in earlierTable.
func TestFilesThatAreNotCheckpoints(t *testing.T) {
	kept := tell(worked).keepCheckpoint().earlier
	for name, text := range map[string]string{
		"empty":                  "",
		"only version":           versionLine,
		"version 2":              replace(kept, "1]", "2]"),
		"UTF-16":                 asUTF16(kept),
		"spaced":                 replace(kept, `"checkpoint",`, `"checkpoint", `),
		"cut short":              kept[:len(kept)-2],
		"witness cut short":      kept + `["witness",`,
		"witness without a time": kept + line("witness", object{"checkpoint": hashOf("")}, ""),
	} {
		expectNoReport(t, name, append(strings.Fields(usualArgs), "--checkpoint", saved(t, text))...)
	}
}
