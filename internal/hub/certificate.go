package hub

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync/atomic"

	"github.com/writ/writ/verify/format"
)

// A certificate follows its two files. It compares their content, since a mounted secret changes by a link.
type certificate struct {
	certFile, keyFile string

	read    string // what the files last held
	current atomic.Pointer[tls.Certificate]
}

// load reports whether the files have changed. If they are no good, as when only one is renewed yet, the last good pair stays.
func (c *certificate) load() (changed bool, err error) {
	cert, certErr := os.ReadFile(c.certFile)
	key, keyErr := os.ReadFile(c.keyFile)
	read := string(cert) + "\x00" + string(key)
	if read == c.read {
		return false, nil
	}
	c.read = read
	if err := errors.Join(certErr, keyErr); err != nil {
		return true, err
	}
	bare := func(file []byte) []byte { return bytes.TrimPrefix(file, []byte(format.ByteOrderMark)) }
	pair, err := tls.X509KeyPair(bare(cert), bare(key))
	if err != nil {
		return true, fmt.Errorf("%s and %s are not a certificate and its key, in PEM: %w", c.certFile, c.keyFile, err)
	}
	c.current.Store(&pair)
	return true, nil
}

func (c *certificate) reload() {
	if changed, err := c.load(); err != nil {
		slog.Error("the certificate was not renewed", "why", err)
	} else if changed {
		slog.Info("the certificate was renewed", "expires", c.current.Load().Leaf.NotAfter)
	}
}

func (c *certificate) config() *tls.Config {
	return &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return c.current.Load(), nil }}
}
