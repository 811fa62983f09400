package inspector

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"
)

func TestDrainOutlastsASnapshotThatNobodyWaitsFor(t *testing.T) {
	const patience = 300 * time.Millisecond
	s := newSession(func(request) error { return nil }, func() {})
	s.Send(string(BetweenTasks), nil)
	var answered atomic.Bool
	go func() {
		for range 60 {
			time.Sleep(patience / 30)
			_ = s.receive(fmt.Appendf(nil, `{"method":%q,"params":{"chunk":"1,"}}`, chunkEvent))
		}
		answered.Store(true)
		_ = s.receive([]byte(`{"id":1,"result":{}}`))
	}()
	if s.Drain(patience); !answered.Load() {
		t.Error("it left while chunks were coming")
	}
	if unanswered, chunks := s.traffic(); unanswered != 0 || chunks != 60 {
		t.Errorf("%d commands are unanswered after %d chunks", unanswered, chunks)
	}

	s.Send("Runtime.evaluate", nil)
	s.Drain(time.Millisecond)
	if unanswered, _ := s.traffic(); unanswered != 1 {
		t.Errorf("%d commands are unanswered, want the one that it gave up on", unanswered)
	}
}
