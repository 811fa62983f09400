package inspector

import (
	"bytes"
	"context"
	"encoding/json/jsontext"
	"errors"
	"io"
	"sync"
	"sync/atomic"
)

const chunkEvent = "HeapProfiler.addHeapSnapshotChunk"

// SnapshotMethod is a command that makes V8 stream a heap snapshot.
type SnapshotMethod string

const (
	// BetweenTasks waits for the event loop, so nothing of the program is on the stack.
	// From Node 22 on it never answers while the loop is blocked.
	BetweenTasks SnapshotMethod = "HeapProfiler.takeHeapSnapshot"
	// AtOnce interrupts running code. It also ends allocation tracking.
	AtOnce SnapshotMethod = "HeapProfiler.stopTrackingHeapObjects"
)

// Snapshot streams a heap snapshot to w, holding one chunk in memory at a time. It
// calls built when the first chunk arrives: the heap has been walked by then, and the
// program has not yet resumed. Nothing is written after Snapshot returns.
func (s *Session) Snapshot(ctx context.Context, method SnapshotMethod, w io.Writer, built func()) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	s.stream.open(w, built, fail)
	err := s.Call(ctx, string(method), nil, nil)
	whole, writeErr := s.stream.close()
	switch {
	case writeErr != nil:
		return writeErr
	case err == nil && !whole:
		return errors.New("the inspector sent an incomplete snapshot")
	}
	return err
}

// snapshotStream passes chunks from the reading goroutine to Snapshot's writer. Chunks
// that nobody waits for are dropped, which keeps the connection usable.
type snapshotStream struct {
	chunks atomic.Int64 // dropped ones too

	mu    sync.Mutex
	w     io.Writer
	built func()
	fail  func(error)
	err   error
	chunk []byte
	last  byte // of those written, apart from white space
}

func (s *snapshotStream) open(w io.Writer, built func(), fail func(error)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.w, s.built, s.fail, s.err, s.last = w, built, fail, nil, 0
}

func (s *snapshotStream) close() (whole bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.w = nil
	return s.last == '}', s.err
}

// add takes a chunk as a JSON string. It fails only if that is malformed.
func (s *snapshotStream) add(quoted []byte) error {
	s.chunks.Add(1)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.w == nil || s.err != nil {
		return nil
	}
	if s.built != nil {
		s.built()
		s.built = nil
	}
	var err error
	if s.chunk, err = jsontext.AppendUnquote(s.chunk[:0], quoted); err != nil {
		return err
	}
	if text := bytes.TrimSpace(s.chunk); len(text) > 0 {
		s.last = text[len(text)-1]
	}
	if _, s.err = s.w.Write(s.chunk); s.err != nil {
		s.fail(s.err)
	}
	return nil
}

// bareChunk recognises a chunk event as V8 spells it. Chunks are nearly all of the
// traffic, and decoding them as messages would scan each three times.
func bareChunk(text []byte) (quoted []byte, ok bool) {
	rest, ok := bytes.CutPrefix(text, []byte(`{"method":"`+chunkEvent+`","params":{"chunk":`))
	if !ok {
		return nil, false
	}
	return bytes.CutSuffix(rest, []byte("}}"))
}
