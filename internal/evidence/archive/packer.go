package archive

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"hash"
	"io"

	"github.com/writ/writ/internal/evidence/ledger"
)

// A packer compresses a package as it comes, and begins a new member at the first record of each part.
type packer struct {
	ctx    context.Context
	file   counter
	member *gzip.Writer
	digest hash.Hash

	parts   []ledger.Part
	records int
	midLine bool
}

type counter struct {
	*bufio.Writer
	written *int64
}

func (c counter) Write(data []byte) (int, error) {
	*c.written += int64(len(data))
	return c.Writer.Write(data)
}

func newPacker(ctx context.Context, w io.Writer) *packer {
	file := counter{bufio.NewWriterSize(w, 256<<10), new(int64)}
	return &packer{ctx: ctx, file: file, member: gzip.NewWriter(file), digest: sha256.New()}
}

func (p *packer) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		if isRecord := !p.midLine && piece[0] == '{'; isRecord {
			if p.records%ledger.PartSize == 0 {
				if err := p.endMember(); err != nil {
					return 0, err
				}
				p.member.Reset(p.file)
				p.parts = append(p.parts, ledger.Part{Start: *p.file.written})
			}
			p.records++
		}
		p.midLine = piece[len(piece)-1] != '\n'
		p.digest.Write(piece)
		if _, err := p.member.Write(piece); err != nil {
			return 0, err
		}
	}
	return len(data), p.ctx.Err()
}

func (p *packer) endMember() error {
	if len(p.parts) > 0 {
		p.parts[len(p.parts)-1].Digest = p.digest.Sum(nil)
	}
	p.digest.Reset()
	return p.member.Close()
}

func (p *packer) close() ([]ledger.Part, error) {
	return p.parts, cmp.Or(p.endMember(), p.file.Flush())
}
