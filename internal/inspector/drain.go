package inspector

import "time"

// Drain waits until every command has been answered, those to workers too, or the session has
// ended. It gives up after so long without a chunk of a snapshot.
//
// Call it before Close if the program is to go on. Node crashes if it writes to a connection that
// has just been closed: https://github.com/nodejs/node/issues/34833.
func (s *Session) Drain(patience time.Duration) {
	var seen int64
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		unanswered, chunks := s.traffic()
		if unanswered == 0 {
			return
		}
		if chunks != seen {
			seen, deadline = chunks, time.Now().Add(patience)
		}
		select {
		case <-s.done:
			return
		case <-time.After(time.Millisecond):
		}
	}
}

// traffic counts the commands that await a reply, and the chunks that have come so far.
func (s *Session) traffic() (unanswered int, chunks int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	unanswered, chunks = len(s.pending), s.stream.chunks.Load()
	for _, worker := range s.workers {
		theirs, streamed := worker.traffic()
		unanswered, chunks = unanswered+theirs, chunks+streamed
	}
	return unanswered, chunks
}
