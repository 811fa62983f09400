package snapshot

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// input is a stream of JSON text that takes back what was read too far.
type input struct {
	ctx     context.Context
	source  io.Reader
	pending []byte // comes before source
	left    int64  // bytes that source still has, or -1 if that is not known
	release func()
}

// openInput undoes compression and byte-order marks. size is the length of r, or -1.
func openInput(ctx context.Context, r io.Reader, size int64) (*input, error) {
	in := &input{ctx: ctx, source: r, left: size, release: func() {}}
	start, err := in.peek(4)
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		inflated, err := gzip.NewReader(in)
		if err != nil {
			return nil, compressionError(err)
		}
		in = in.through(decompressed{inflated})
	case bytes.HasPrefix(start, []byte("\x28\xb5\x2f\xfd")):
		inflated, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, compressionError(err)
		}
		in = in.through(decompressed{inflated})
		in.release = inflated.Close
	}
	if start, err = in.peek(1); err != nil || len(start) == 0 || start[0] == '{' {
		return in, err
	}
	return in.through(transform.NewReader(in, unicode.BOMOverride(transform.Nop))), nil
}

// through returns an input that reads from r, a filter on in.
func (in *input) through(r io.Reader) *input {
	return &input{ctx: in.ctx, source: r, left: -1, release: in.release}
}

// decompressed words a decompressor's errors for the user.
type decompressed struct{ io.Reader }

func (d decompressed) Read(p []byte) (int, error) {
	n, err := d.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = compressionError(err)
	}
	return n, err
}

func compressionError(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return cutOff("its compressed data ends early")
	}
	return damaged("it cannot be decompressed (%v)", err)
}

func (in *input) Read(p []byte) (int, error) {
	if len(in.pending) > 0 {
		n := copy(p, in.pending)
		in.pending = in.pending[n:]
		return n, nil
	}
	if err := in.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := in.source.Read(p)
	if in.left >= 0 {
		in.left = max(in.left-int64(n), 0)
	}
	return n, err
}

// fill reads until p is full or the input ends, which is no error.
func (in *input) fill(p []byte) (int, error) {
	n, err := io.ReadFull(in, p)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return n, err
}

// unread puts a copy of p in front of the input.
func (in *input) unread(p []byte) {
	in.pending = append(bytes.Clone(p), in.pending...)
}

// remaining returns the number of bytes still to come, or -1 if that is not known.
func (in *input) remaining() int64 {
	if in.left < 0 {
		return -1
	}
	return in.left + int64(len(in.pending))
}

// peek returns the next n bytes, or all that are left, without consuming them.
func (in *input) peek(n int) ([]byte, error) {
	if len(in.pending) < n {
		ahead := make([]byte, 4096)
		got, err := in.fill(ahead)
		if err != nil {
			return nil, err
		}
		in.pending = ahead[:got]
	}
	return in.pending[:min(n, len(in.pending))], nil
}

// next skips white space and returns the byte after it without consuming it, or io.EOF.
func (in *input) next() (byte, error) {
	for {
		ahead, err := in.peek(1)
		if err != nil {
			return 0, err
		}
		if len(ahead) == 0 {
			return 0, io.EOF
		}
		if !isSpace(ahead[0]) {
			return ahead[0], nil
		}
		in.pending = in.pending[1:]
	}
}

// take consumes the next byte that is not white space, if it is c.
func (in *input) take(c byte) (bool, error) {
	next, err := in.next()
	if err != nil || next != c {
		return false, err
	}
	in.pending = in.pending[1:]
	return true, nil
}

// decode reads one JSON value into v.
func (in *input) decode(v any) error {
	decoder := json.NewDecoder(in)
	if err := decoder.Decode(v); err != nil {
		return err
	}
	ahead, err := io.ReadAll(decoder.Buffered())
	in.unread(ahead)
	return err
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }
