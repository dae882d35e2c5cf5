package console

import (
	"crypto/tls"
	"errors"
	"net"
)

func (c *Console) certificate(net.Addr) (tls.Certificate, error) {
	return tls.Certificate{}, errors.ErrUnsupported
}
