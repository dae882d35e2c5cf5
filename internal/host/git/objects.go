package git

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"os/exec"
	"strings"
)

// ErrForged is the error for an object whose content does not match its name.
var ErrForged = errors.New("an object's content does not match its name")

// isID reports whether s is an object's full name.
func isID(s string) bool {
	return (len(s) == 2*sha1.Size || len(s) == 2*sha256.Size) && strings.Trim(s, "0123456789abcdef") == ""
}

func checkIDs(ids ...string) error {
	for _, id := range ids {
		if !isID(id) {
			return fmt.Errorf("%q is not an object's id", id)
		}
	}
	return nil
}

// An idLength tells the two object formats apart, by the digits in a name.
type idLength int

func objectHeader(kind string, size int64) []byte { return fmt.Appendf(nil, "%s %d\x00", kind, size) }

// hasher returns a hash that is ready for an object's content.
func (n idLength) hasher(kind string, size int64) hash.Hash {
	h := sha1.New()
	if n == 2*sha256.Size {
		h = sha256.New()
	}
	h.Write(objectHeader(kind, size))
	return h
}

func (n idLength) name(kind string, content []byte) string {
	h := n.hasher(kind, int64(len(content)))
	h.Write(content)
	return digits(h)
}

func digits(h hash.Hash) string { return hex.EncodeToString(h.Sum(nil)) }

// An objectReader reads objects through one cat-file, which it starts when needed.
// It checks each against its name, as git mostly does not.
type objectReader struct {
	git runner

	cmd      *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

func (o *objectReader) start(ctx context.Context) error {
	cmd := o.git.command(ctx, "cat-file", "--batch")
	requests, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	answers, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	o.cmd, o.requests, o.answers = cmd, requests, bufio.NewReaderSize(answers, 64<<10)
	return nil
}

func (o *objectReader) stop() {
	if o.cmd != nil {
		_ = o.cmd.Process.Kill()
		_ = o.cmd.Wait()
		o.cmd = nil
	}
}

// copy writes out an object of at most limit bytes, and returns its type.
func (o *objectReader) copy(ctx context.Context, w io.Writer, id string, limit int64) (kind string, err error) {
	if err := checkIDs(id); err != nil {
		return "", err
	}
	if o.cmd == nil {
		if err := o.start(ctx); err != nil {
			return "", err
		}
	}
	defer func() {
		if err != nil {
			o.stop() // the rest of the answer may still be on its way
		}
	}()
	_, _ = io.WriteString(o.requests, id+"\n") // a failure shows as no answer
	header, _ := o.answers.ReadString('\n')
	var size int64
	if _, err := fmt.Sscanf(header, id+" %s %d\n", &kind, &size); err != nil {
		return "", fmt.Errorf("git cannot read object %s", id)
	}
	if size > limit {
		return "", ErrTooLarge
	}
	h := idLength(len(id)).hasher(kind, size)
	if _, err := io.CopyN(io.MultiWriter(h, w), o.answers, size); err != nil {
		return "", fmt.Errorf("object %s: %w", id, err)
	}
	if digits(h) != id {
		return "", fmt.Errorf("%w: %s", ErrForged, id)
	}
	_, err = o.answers.Discard(1)
	return kind, err
}

func (o *objectReader) read(ctx context.Context, kind, id string, limit int64) ([]byte, error) {
	var content bytes.Buffer
	found, err := o.copy(ctx, &content, id, limit)
	if err != nil {
		return nil, err
	}
	if found != kind {
		return nil, fmt.Errorf("%s is a %s, not a %s", id, found, kind)
	}
	return content.Bytes(), nil
}

// sendObjects copies what the revisions reach from one repository to another. The
// receiver names each object by its content, and refuses one that it has otherwise.
func sendObjects(ctx context.Context, from, to runner, revisions ...string) error {
	received, sent, err := os.Pipe()
	if err != nil {
		return err
	}
	packed := make(chan error, 1)
	go func() {
		defer sent.Close()
		packed <- from.stream(ctx, strings.NewReader(strings.Join(revisions, "\n")+"\n"), sent,
			"pack-objects", "--revs", "--stdout", "--quiet", "--window=0", "--compression=1", "--delta-base-offset", "--no-use-bitmap-index")
	}()
	err = to.stream(ctx, received, io.Discard, "index-pack", "--stdin")
	received.Close()
	return errors.Join(<-packed, err)
}

// checkWhole fails unless a repository has every object that a tree needs.
func checkWhole(ctx context.Context, git runner, tree string) error {
	_, err := git.run(ctx, "", "rev-list", "--objects", "--quiet", tree, "--")
	return err
}
