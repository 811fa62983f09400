// Package inspector is a client for V8's inspector protocol, which Node, Deno and
// Chrome all speak over a WebSocket.
//
// A Session talks to one JavaScript thread. Dial opens the first, and Worker opens
// others that travel inside its connection. One goroutine reads the connection and
// runs the event handlers, so events arrive in order and before the reply that
// follows them.
package inspector

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/coder/websocket"
)

// ErrClosed is the error of every call on a session that has ended.
var ErrClosed = errors.New("the inspector connection closed")

const (
	// messageLimit is above the longest string that V8 can hold, so any script's source fits.
	messageLimit = 1 << 30
	// sendTimeout only passes when the peer has stopped reading its socket.
	sendTimeout = 30 * time.Second
)

// Refusal is an error reply to a command.
type Refusal struct{ Method, Message string }

func (r *Refusal) Error() string { return "the inspector refused " + r.Method + ": " + r.Message }

// Params are the parameters of a call.
type Params = map[string]any

// Session is a conversation with one JavaScript thread. It is safe for concurrent use.
type Session struct {
	send   func(request) error
	hangUp func()
	done   chan struct{}
	ending sync.Once

	mu       sync.Mutex
	lastID   int
	pending  map[int]chan message // nil if nobody waits for the reply
	handlers map[string]func(params json.RawMessage)
	workers  map[string]*Session // by session id

	stream snapshotStream
}

type request struct {
	ID        int    `json:"id"`
	Method    string `json:"method"`
	Params    Params `json:"params,omitempty"`
	SessionID string `json:"sessionId,omitempty"`
}

// message is a reply when it has an ID, and otherwise an event.
type message struct {
	ID     int             `json:"id"`
	Result json.RawMessage `json:"result"`
	Error  *struct {
		Message string `json:"message"`
	} `json:"error"`
	Method    string          `json:"method"`
	Params    json.RawMessage `json:"params"`
	SessionID string          `json:"sessionId"`
}

func newSession(send func(request) error, hangUp func()) *Session {
	return &Session{
		send:     send,
		hangUp:   hangUp,
		done:     make(chan struct{}),
		pending:  map[int]chan message{},
		handlers: map[string]func(json.RawMessage){},
		workers:  map[string]*Session{},
	}
}

// Dial connects to the inspector at a ws:// URL.
func Dial(ctx context.Context, url string) (*Session, error) {
	//nolint:bodyclose // The library closes the handshake's body itself.
	conn, _, err := websocket.Dial(ctx, url, &websocket.DialOptions{HTTPClient: directClient()})
	if err != nil {
		return nil, fmt.Errorf("cannot connect to the inspector: %w", err)
	}
	conn.SetReadLimit(messageLimit)
	s := newSession(func(r request) error {
		text, err := json.Marshal(r)
		if err != nil {
			return err
		}
		// Not the caller's context: cancelling a write closes the connection, and an
		// interrupted capture still needs it to tidy up.
		ctx, cancel := context.WithTimeout(context.Background(), sendTimeout)
		defer cancel()
		if conn.Write(ctx, websocket.MessageText, text) != nil {
			return ErrClosed
		}
		return nil
	}, func() { _ = conn.CloseNow() })
	go s.read(conn)
	return s, nil
}

func (s *Session) read(conn *websocket.Conn) {
	defer s.Close()
	var text bytes.Buffer
	for {
		_, r, err := conn.Reader(context.Background())
		if err != nil {
			return
		}
		text.Reset()
		if _, err := text.ReadFrom(r); err != nil {
			return
		}
		if s.receive(text.Bytes()) != nil {
			return
		}
	}
}

// receive delivers one message, and keeps no reference to text.
func (s *Session) receive(text []byte) error {
	if quoted, ok := bareChunk(text); ok {
		return s.stream.add(quoted)
	}
	var m message
	if err := json.Unmarshal(text, &m); err != nil {
		return err
	}
	if m.SessionID == "" {
		return s.dispatch(m)
	}
	if worker := s.worker(m.SessionID); worker != nil {
		return worker.dispatch(m)
	}
	return nil
}

func (s *Session) dispatch(m message) error {
	if m.Method == chunkEvent {
		var params struct{ Chunk json.RawMessage }
		if err := json.Unmarshal(m.Params, &params); err != nil {
			return err
		}
		return s.stream.add(params.Chunk)
	}
	s.mu.Lock()
	reply, handler := s.pending[m.ID], s.handlers[m.Method]
	delete(s.pending, m.ID)
	s.mu.Unlock()
	if reply != nil {
		reply <- m
	} else if handler != nil {
		handler(m.Params)
	}
	return nil
}

// On sets the handler of an event, whose parameters are decoded into a T. The handler
// runs on the goroutine that reads the connection, so it must not wait for a reply.
func On[T any](s *Session, event string, handle func(T)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[event] = func(raw json.RawMessage) {
		var params T
		if raw == nil || json.Unmarshal(raw, &params) == nil {
			handle(params)
		}
	}
}

// Call sends a command and decodes its reply into result, unless that is nil.
func (s *Session) Call(ctx context.Context, method string, params Params, result any) error {
	reply := make(chan message, 1)
	if err := s.post(method, params, reply); err != nil {
		return err
	}
	var m message
	select {
	case m = <-reply:
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-s.done:
		select {
		case m = <-reply:
		default:
			return ErrClosed
		}
	}
	if m.Error != nil {
		return &Refusal{method, m.Error.Message}
	}
	if result == nil {
		return nil
	}
	if err := json.Unmarshal(m.Result, result); err != nil {
		return fmt.Errorf("the inspector's reply to %s: %w", method, err)
	}
	return nil
}

// Send sends a command whose reply does not matter. If the connection is lost, the
// next Call says so.
func (s *Session) Send(method string, params Params) {
	_ = s.post(method, params, nil)
}

func (s *Session) post(method string, params Params, reply chan message) error {
	s.mu.Lock()
	s.lastID++
	id := s.lastID
	s.pending[id] = reply
	s.mu.Unlock()
	return s.send(request{ID: id, Method: method, Params: params})
}

// Done is closed when the session has ended, from either side.
func (s *Session) Done() <-chan struct{} { return s.done }

// Close ends the session and those of its workers.
func (s *Session) Close() {
	s.ending.Do(func() {
		close(s.done)
		s.hangUp()
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, worker := range s.workers {
			worker.Close()
		}
	})
}
