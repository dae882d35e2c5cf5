package console

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/writ/writ/internal/console/device"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/keys"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/internal/writtest"
)

// A pairingRig is a console with a clock that a test can put forward.
type pairingRig struct {
	*Console
	t     *testing.T
	ahead atomic.Int64
}

func newPairingRig(t *testing.T) *pairingRig {
	r, dirs := &pairingRig{t: t}, home.Dirs{State: t.TempDir(), Config: t.TempDir()}
	now := func() time.Time { return time.Now().Add(time.Duration(r.ahead.Load())) }
	key, err := keys.Ensure(dirs.Key())
	writtest.Must(t, err)
	records, err := ledger.Open(dirs.Ledger(), now)
	writtest.Must(t, err)
	t.Cleanup(func() { writtest.Must(t, records.Close()) })
	r.Console = &Console{
		Guard:    &guard.Guard{Assessor: &guard.Assessor{Dirs: dirs, Now: now}, Ledger: records, Key: key},
		Instance: &authority.Instance{Ledger: records, Keyring: authority.Keyring(filepath.Join(dirs.State, "keys")), Now: now},
		Life:     t.Context(),
	}
	writtest.Must(t, r.Instance.Start())
	t.Cleanup(r.Close)
	return r
}

func (r *pairingRig) pass(d time.Duration) { r.ahead.Add(int64(d)) }

func (r *pairingRig) offer() Offer {
	r.t.Helper()
	offer, err := r.Pair(Pairing{Address: "127.0.0.1"})
	writtest.Must(r.t, err)
	return offer
}

// scan follows an offer's link as a new phone that trusts only the kept certificate, by the console's clock.
func (r *pairingRig) scan(offer Offer) (admitted bool, shown *x509.Certificate) {
	r.t.Helper()
	kept, err := os.ReadFile(r.certificatePath())
	writtest.Must(r.t, err)
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(kept)
	jar, _ := cookiejar.New(nil)
	phone := http.Client{
		Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{RootCAs: trusted, Time: r.Guard.Now}},
	}
	response, err := phone.Get(offer.URL)
	writtest.Must(r.t, err)
	defer response.Body.Close()
	if shown = response.TLS.PeerCertificates[0]; fingerprint(shown) != offer.Fingerprint {
		r.t.Errorf("the phone sees %s, and the operator %s", fingerprint(shown), offer.Fingerprint)
	}
	return len(response.Cookies()) > 0, shown
}

func TestAPairingCodeExpires(t *testing.T) {
	r := newPairingRig(t)
	offer := r.offer()
	r.pass(device.CodeLifetime)
	if admitted, _ := r.scan(offer); admitted {
		t.Error("an expired code let a phone in")
	}
	if panel, err := r.pairingPanel(); err != nil || panel.Offer != nil {
		t.Errorf("the page has %+v, %v", panel, err)
	}
	for range 2 { // a door is given one round of grace
		r.pass(time.Minute)
		r.Tidy()
	}
	if len(r.doors) > 0 {
		t.Error("the door is open with nobody paired or invited")
	}
}

func TestTheCertificateIsOneThatBrowsersLetAPersonConfirm(t *testing.T) {
	r := newPairingRig(t)
	writtest.Must(t, os.MkdirAll(r.Guard.Dirs.Console(), 0o700))
	writtest.Must(t, os.WriteFile(r.certificatePath(), []byte("damaged"), 0o644))
	_, c := r.scan(r.offer())
	if c.IsCA || !c.BasicConstraintsValid || c.KeyUsage != x509.KeyUsageDigitalSignature {
		t.Error("it could vouch for other certificates")
	}
	if c.SignatureAlgorithm != x509.ECDSAWithSHA256 || len(c.ExtKeyUsage) != 1 || c.NotAfter.Sub(c.NotBefore) > 825*24*time.Hour {
		t.Errorf("Apple's systems would refuse %s for %v until %s", c.SignatureAlgorithm, c.ExtKeyUsage, c.NotAfter)
	}
	info, err := os.Stat(r.certificatePath())
	if writtest.Must(t, err); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("its key has mode %s", info.Mode())
	}
}

func TestTheCertificateOutlastsEachPhone(t *testing.T) {
	r := newPairingRig(t)
	fingerprints, addresses := map[string]bool{}, map[string]bool{}
	const step = device.Lifetime - time.Hour // so that some phone is always paired
	for range certificateLifetime/step + 2 {
		offer := r.offer()
		admitted, shown := r.scan(offer)
		if !admitted || shown.NotAfter.Before(r.Guard.Now().Add(device.Lifetime)) {
			t.Fatalf("at %s: admitted %t, with a certificate until %s", r.Guard.Now(), admitted, shown.NotAfter)
		}
		fingerprints[offer.Fingerprint], addresses[offer.Address] = true, true
		r.pass(step)
	}
	phones, _ := r.Devices().All()
	if len(fingerprints) != 2 || len(addresses) != 1 || len(phones) != 1 {
		t.Errorf("%d certificates, %d addresses and %d phones; want one renewal, in place", len(fingerprints), len(addresses), len(phones))
	}
}
