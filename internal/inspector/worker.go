package inspector

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
)

// Worker is a worker thread of a Node process or of a page.
type Worker struct {
	Title, URL string
	Session    *Session
}

// Workers follows the workers that a thread has started.
type Workers struct {
	mu   sync.Mutex
	seen []Worker
}

// Running lists the workers that have not ended, oldest first.
func (w *Workers) Running() []Worker {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.seen = slices.DeleteFunc(w.seen, func(worker Worker) bool {
		select {
		case <-worker.Session.Done():
			return true
		default:
			return false
		}
	})
	return slices.Clone(w.seen)
}

// workerEvent has the fields of all events about workers, in Node's protocol and Chrome's.
type workerEvent struct {
	SessionID              string
	Message                string
	WorkerInfo, TargetInfo struct{ Title, URL string }
}

// NodeWorkers follows worker threads. Node wraps their messages in its own.
func (s *Session) NodeWorkers(ctx context.Context) (*Workers, error) {
	workers := &Workers{}
	On(s, "NodeWorker.attachedToWorker", func(e workerEvent) {
		s.addWorker(workers, e.SessionID, Worker{Title: e.WorkerInfo.Title, URL: e.WorkerInfo.URL}, func(r request) error {
			text, err := json.Marshal(r)
			if err != nil {
				return err
			}
			return s.post("NodeWorker.sendMessageToWorker", Params{"sessionId": e.SessionID, "message": string(text)}, nil)
		})
	})
	On(s, "NodeWorker.receivedMessageFromWorker", func(e workerEvent) {
		if worker := s.worker(e.SessionID); worker != nil && worker.receive([]byte(e.Message)) != nil {
			worker.Close()
		}
	})
	On(s, "NodeWorker.detachedFromWorker", s.endWorker)
	return workers, s.Call(ctx, "NodeWorker.enable", Params{"waitForDebuggerOnStart": false}, nil)
}

// PageWorkers follows a page's workers. Chrome marks their messages with a session id.
func (s *Session) PageWorkers(ctx context.Context) (*Workers, error) {
	workers := &Workers{}
	On(s, "Target.attachedToTarget", func(e workerEvent) {
		s.addWorker(workers, e.SessionID, Worker{Title: e.TargetInfo.Title, URL: e.TargetInfo.URL}, func(r request) error {
			r.SessionID = e.SessionID
			return s.send(r)
		})
	})
	On(s, "Target.detachedFromTarget", s.endWorker)
	return workers, s.Call(ctx, "Target.setAutoAttach",
		Params{"autoAttach": true, "waitForDebuggerOnStart": false, "flatten": true}, nil)
}

func (s *Session) addWorker(workers *Workers, id string, worker Worker, send func(request) error) {
	worker.Session = newSession(send, func() {})
	s.mu.Lock()
	s.workers[id] = worker.Session
	s.mu.Unlock()
	workers.mu.Lock()
	defer workers.mu.Unlock()
	workers.seen = append(workers.seen, worker)
}

func (s *Session) endWorker(e workerEvent) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if worker := s.workers[e.SessionID]; worker != nil {
		worker.Close()
		delete(s.workers, e.SessionID)
	}
}

func (s *Session) worker(id string) *Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.workers[id]
}
