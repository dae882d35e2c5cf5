package hub

import (
	"io"
	"net/http"

	"github.com/writ/writ/internal/hub/wire"
)

func (s *Server) servePage(x *exchange) {
	var limit int64 // since a page that anybody may get would read a form even so
	if x.request.Method == http.MethodPost {
		limit = wire.MaxBody
	}
	size, err := sizeOf(x.request, limit)
	if !s.limits.pages.of(x.address).Allow() {
		err = errTooOften
	}
	if err != nil {
		x.refuse(err)
		return
	}
	body := &lazyBody{ReadCloser: http.MaxBytesReader(x.ResponseWriter, x.request.Body, size), release: func() {}}
	if size > maxHeader {
		body.setAside = func() (func(), error) { return s.setAside(x.request.Context(), size) }
	}
	defer func() { body.release() }()
	x.request.Body = body
	s.Pages.ServeHTTP(x, x.request)
}

// A lazyBody takes its room once it is read, which a page does only for someone who has signed in.
type lazyBody struct {
	io.ReadCloser
	setAside func() (func(), error)
	release  func()
}

func (b *lazyBody) Read(into []byte) (int, error) {
	if b.setAside != nil {
		release, err := b.setAside()
		if err != nil {
			return 0, err
		}
		b.setAside, b.release = nil, release
	}
	return b.ReadCloser.Read(into)
}
