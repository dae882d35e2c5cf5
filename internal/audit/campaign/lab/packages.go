package lab

import (
	"bytes"
	"crypto/rand"
	"maps"
	"path/filepath"
	"time"

	"github.com/writ/writ/internal/audit/campaign/journal"
	"github.com/writ/writ/verify/campaign"
	"github.com/writ/writ/verify/format"
)

// Export returns a package of the site's: of the whole ledger, unless the arguments of `writ export` say otherwise.
func (s *Site) Export(args ...string) []byte {
	path := s.InHome(rand.Text() + ".writ")
	out := s.Try(append([]string{"export", "-o", path}, args...)...)
	file := []byte(s.Read(path))
	if len(file) == 0 {
		Stop("the ledger gave no package: %s", out.Stderr)
	}
	// An export that shows a breach succeeds like any other.
	var claim format.Claim
	Check(format.DecodeLine(ClaimOf(file), format.ClaimTag, &claim, new([]byte)))
	s.breached = s.breached || claim.Zeros != format.Zeros{}
	return file
}

// ClaimOf returns a package's last line, without its line feed.
func ClaimOf(file []byte) []byte {
	file = bytes.TrimSuffix(file, []byte("\n"))
	return file[bytes.LastIndexByte(file, '\n')+1:]
}

// An Offer is a package for a verifier. By default the anchor is the lab's, and the time is the present.
type Offer = journal.Offer

// Offer puts a package to the built verifier, and notes its code as a fact.
// The package is kept, so that whoever judges the campaign checks it again.
func (t *Trial) Offer(name campaign.Word, offer Offer) {
	if offer.Anchor == nil {
		offer.Anchor = format.NewAnchor(t.Lab.Root.Public).File()
	}
	options := map[string]string{"at": time.Now().UTC().Format(time.RFC3339)}
	maps.Copy(options, offer.Options)
	offer.Options = options

	folder := t.InHome(rand.Text())
	args := []string{"--json", "--anchor", t.Write(filepath.Join(folder, "anchor"), string(offer.Anchor)), t.Write(filepath.Join(folder, "package"), string(offer.Package))}
	if offer.Earlier != nil {
		args = append(args, "--checkpoint", t.Write(filepath.Join(folder, "earlier"), string(offer.Earlier)))
	}
	for option, value := range options {
		args = append(args, "--"+option, value)
	}
	t.See(name, t.Verify(args...))
	t.notes.Exhibit(t.phase, name, offer)
}

// Verify returns the code that writ-verify gives. The arguments include --json.
func (s *Site) Verify(args ...string) string {
	out := s.Run("", "writ-verify", args...)
	if out.Exit == 2 {
		return campaign.Unreadable
	}
	return Objects(out.Stdout)[0]["code"].(string)
}
