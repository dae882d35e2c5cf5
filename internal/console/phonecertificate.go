package console

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"time"

	"github.com/writ/writ/internal/host/durable"
)

const (
	// certificateLifetime is well within the 825 days past which Apple's systems refuse a certificate outright.
	certificateLifetime = 365 * 24 * time.Hour
	// clockSkew is how far a phone's clock may be behind.
	clockSkew = 24 * time.Hour
)

func (c *Console) certificatePath() string { return filepath.Join(c.Guard.Dirs.Console(), "phone.pem") }

// certificate keeps the last one for as long as it is good, as each new one brings the phone's warning back. It needs c.mu.
func (c *Console) certificate(address net.Addr) (tls.Certificate, error) {
	ip, now, path := address.(*net.TCPAddr).AddrPort().Addr().Unmap(), c.Guard.Now(), c.certificatePath()
	certificate, err := tls.LoadX509KeyPair(path, path)
	if err != nil || !fits(certificate.Leaf, ip, now) {
		if certificate, err = newCertificate(path, ip, now); err != nil {
			return certificate, fmt.Errorf("cannot make the console's certificate: %w", err)
		}
	}
	c.served = certificate.Leaf
	return certificate, nil
}

func fits(certificate *x509.Certificate, ip netip.Addr, at time.Time) bool {
	return certificate.VerifyHostname(ip.String()) == nil && at.After(certificate.NotBefore) && at.Before(certificate.NotAfter)
}

// newCertificate has what browsers need before they let a person confirm one: P-256 with SHA-256, the address
// as an alternative name, server use and a serial number of its own. It can vouch for no other certificate.
func newCertificate(path string, ip netip.Addr, now time.Time) (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Writ console at " + ip.String()}, IPAddresses: []net.IP{ip.AsSlice()},
		NotBefore: now.Add(-clockSkew), NotAfter: now.Add(certificateLifetime),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}, BasicConstraintsValid: true,
	}
	public, signErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, keyErr := x509.MarshalPKCS8PrivateKey(key)
	// The old file goes first, or the new key would inherit its mode.
	if err := errors.Join(signErr, keyErr, discard(path)); err != nil {
		return tls.Certificate{}, err
	}
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: public}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})...)
	if err := durable.WriteFile(path, both, 0o600); err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(both, both)
}

func discard(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// fingerprint is in pairs of digits, as browsers show it.
func fingerprint(certificate *x509.Certificate) string {
	return fmt.Sprintf("% X", sha256.Sum256(certificate.Raw))
}
