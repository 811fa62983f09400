package capture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"github.com/heapscope/heapscope/internal/inspector"
	"github.com/heapscope/heapscope/snapshot/evidence"
)

// blockedAfter is how long an event loop may stand still before a snapshot stops
// waiting for it.
const blockedAfter = 2 * time.Second

// remote is what all targets behind an inspector share. Each of them embeds it, and adds
// a way to get the connection and to leave.
//
// One connection serves the whole series, because V8 renumbers its objects whenever a
// client disconnects.
type remote struct {
	opts Options
	// name is the program in messages, such as "process 4711".
	name string
	// launched is the program's own process, if heapscope started it directly.
	launched *process
	// pipes is set if the program may write its snapshots to a pipe.
	pipes bool

	// main runs the steps. heap is the thread whose snapshots are taken: main, or a worker.
	main, heap *inspector.Session
	isNode     bool
	pageURL    string
	// subject is a JavaScript expression for the object that may have step().
	subject string

	farewell  atomic.Pointer[string] // why the connection closed, if the program said
	paid      uint64                 // the largest cost of a snapshot so far
	counting  bool
	intervals []evidence.Interval
	wasBusy   bool
}

// connect opens the connection and finds out what is behind it.
func (r *remote) connect(ctx context.Context, url string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, r.opts.Timeout, errTimeout)
	defer cancel()
	session, err := inspector.Dial(ctx, url)
	if err != nil {
		return err
	}
	r.main, r.heap = session, session
	// Node does not exit while a client is connected, so leave as soon as it wants to.
	r.leaveOn("NodeRuntime.waitingForDisconnect", "exited")
	r.leaveOn("Inspector.targetCrashed", "crashed. It may have run out of memory")
	session.Send("NodeRuntime.notifyWhenWaitingForDisconnect", inspector.Params{"enabled": true})
	session.Send("Inspector.enable", nil)
	// A program under --inspect-brk or --inspect-wait has not started yet.
	session.Send("Runtime.runIfWaitingForDebugger", nil)
	var kind struct {
		IsNode  bool
		PageURL string
	}
	err = session.Evaluate(ctx, `({
		isNode: typeof process === 'object' && !!process.versions?.node && typeof Deno === 'undefined',
		pageURL: typeof document === 'object' ? document.URL : '',
	})`, &kind)
	r.isNode, r.pageURL = kind.IsNode, kind.PageURL
	return r.explain("a first request", err)
}

func (r *remote) leaveOn(event, farewell string) {
	inspector.On(r.main, event, func(struct{}) {
		r.farewell.Store(&farewell)
		go func() {
			r.main.Drain(100 * time.Millisecond)
			r.main.Close()
		}()
	})
}

// prepare picks the thread and starts what is to be recorded.
func (r *remote) prepare(ctx context.Context) error {
	if r.opts.Worker != "" {
		if err := r.chooseWorker(ctx); err != nil {
			return err
		}
	}
	if r.opts.Allocations {
		return r.request(ctx, "starting to track allocations", r.trackAllocations)
	}
	return nil
}

func (r *remote) chooseWorker(ctx context.Context) error {
	follow := r.main.PageWorkers
	if r.isNode {
		follow = r.main.NodeWorkers
	}
	var workers *inspector.Workers
	err := r.request(ctx, "listing the workers", func(ctx context.Context) (err error) {
		workers, err = follow(ctx)
		return err
	})
	if err != nil {
		return err
	}
	var names []string
	r.opts.Progress("waiting for the worker")
	found, err := poll(ctx, r.opts.Timeout, func() (bool, error) {
		names = nil
		for _, worker := range workers.Running() {
			name := strings.TrimSpace(worker.Title + " " + worker.URL)
			if strings.Contains(name, r.opts.Worker) {
				r.heap = worker.Session
				return true, nil
			}
			names = append(names, name)
		}
		return false, r.Wait(ctx, 0)
	})
	if err == nil && !found {
		return fmt.Errorf("no worker of %s matches --worker %q. %s", r.name, r.opts.Worker, describeChoices(names))
	}
	return err
}

func describeChoices(names []string) string {
	if len(names) == 0 {
		return "There are none"
	}
	return "There are:\n  " + strings.Join(names, "\n  ")
}

func (r *remote) trackAllocations(ctx context.Context) error {
	if r.isNode {
		// V8 loses the stack of an object that it moves after a snapshot has seen it.
		if err := r.heap.Evaluate(ctx, `require('v8').setFlagsFromString('--no-compact')`, nil); err != nil {
			return err
		}
	}
	return r.heap.Call(ctx, "HeapProfiler.startTrackingHeapObjects", inspector.Params{"trackAllocations": true}, nil)
}

// request runs something that the program should finish within the timeout.
func (r *remote) request(ctx context.Context, what string, run func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, r.opts.Timeout, errTimeout)
	defer cancel()
	return r.explain(what, run(ctx))
}

// explain turns the failure of a request into what happened to the program.
func (r *remote) explain(what string, err error) error {
	var thrown *inspector.Exception
	var refusal *inspector.Refusal
	switch {
	case errors.Is(err, inspector.ErrClosed):
		return r.lost()
	case errors.Is(err, errTimeout):
		return timedOut(r.name, what, r.opts.Timeout)
	case errors.Is(err, inspector.ErrNeverSettles):
		return fmt.Errorf("%s will never finish %s: %w", r.name, what, err)
	case errors.As(err, &refusal) && (strings.Contains(refusal.Message, "navigated") || strings.Contains(refusal.Message, "context was destroyed")):
		return fmt.Errorf("%s navigated away during %s. A page starts with a new heap when it loads, "+
			"so a leak can be found only within one load", r.name, what)
	case errors.As(err, &thrown):
		return fmt.Errorf("%s threw in %s: %w", r.name, what, err)
	}
	return err
}

// lost says why the connection has closed.
func (r *remote) lost() error {
	if r.heap != r.main && !closesWithin(r.main.Done(), 100*time.Millisecond) {
		return fmt.Errorf("the worker of %s has ended", r.name)
	}
	if r.launched != nil && closesWithin(r.launched.exited, gracePeriod) {
		return r.endedEarly(r.launched)
	}
	if farewell := r.farewell.Load(); farewell != nil {
		return fmt.Errorf("%s %s", r.name, *farewell)
	}
	return fmt.Errorf("%s closed the connection: it crashed or was killed. It may have run out of memory", r.name)
}

// endedEarly describes a launched process that has exited.
func (r *remote) endedEarly(p *process) error {
	closesWithin(p.drained, 100*time.Millisecond) // Its last words come before ours.
	hint := ""
	if p.succeeded() {
		hint = ". " + mustKeepRunning
	} else if !p.cmd.ProcessState.Exited() {
		hint = ". It may have run out of memory"
	}
	return fmt.Errorf("%s %s%s", r.name, p.ending(), hint)
}

func (r *remote) Wait(ctx context.Context, d time.Duration) error {
	select {
	case <-r.heap.Done():
		return r.lost()
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}

func (r *remote) Snapshot(ctx context.Context, w io.Writer, last bool) error {
	if err := r.checkMemory(ctx); err != nil {
		return err
	}
	method, err := r.snapshotMethod(ctx)
	if err != nil {
		return err
	}
	if err := r.request(ctx, "reporting its calls", r.stopCounting); err != nil {
		return err
	}
	// While an inspector is open, the console keeps what was logged. That is our doing.
	r.heap.Send("Runtime.discardConsoleEntries", nil)
	built := func() {
		if r.opts.Coverage && !last {
			r.startCounting()
		}
	}
	if r.pipes && method == inspector.BetweenTasks {
		if err := r.snapshotThroughPipe(ctx, w, built); !errors.Is(err, errNoPipe) {
			return r.explain("the snapshot", err)
		}
		r.pipes = false
	}
	err = r.heap.Snapshot(ctx, method, w, built)
	if err == nil && method == inspector.AtOnce && r.opts.Allocations && !last {
		err = r.trackAllocations(ctx)
	}
	return r.explain("the snapshot", err)
}

// snapshotMethod prefers a snapshot between two tasks, if the event loop is turning.
func (r *remote) snapshotMethod(ctx context.Context) (inspector.SnapshotMethod, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, blockedAfter, errTimeout)
	defer cancel()
	err := r.heap.Await(ctx, r.afterTurn(""), nil)
	if !errors.Is(err, errTimeout) {
		return inspector.BetweenTasks, r.explain("a turn of its event loop", err)
	}
	if !r.wasBusy {
		r.wasBusy = true
		r.opts.Note(fmt.Sprintf("the event loop of %s has not turned for %v: it may be in a busy loop. "+
			"Taking the snapshot in the middle of the running code.", r.name, blockedAfter))
	}
	return inspector.AtOnce, nil
}

// disconnect undoes what V8 does not undo by itself when a client leaves, and then runs the
// given code. A program that is still building a snapshot does not answer in time, but runs
// it afterwards.
func (r *remote) disconnect(code string) {
	if r.main == nil {
		return
	}
	defer r.hangUp()
	if r.opts.Allocations {
		r.heap.Send("HeapProfiler.disable", nil) // or it would go on sending events
	}
	if r.opts.Allocations && r.isNode {
		code = `require('v8').setFlagsFromString('--compact');` + code
	}
	if code != "" {
		ctx, cancel := context.WithTimeout(context.Background(), gracePeriod)
		defer cancel()
		_ = r.main.Evaluate(ctx, code, nil) // Closing the inspector leaves no way to answer.
	}
}

// hangUp closes the connection once the program has nothing more to write to it.
func (r *remote) hangUp() {
	r.opts.Progress("waiting for the program to finish what it was asked")
	r.main.Drain(gracePeriod)
	if r.heap != r.main && r.isNode {
		r.main.Send("NodeWorker.disable", nil)
		r.main.Drain(gracePeriod)
	}
	r.main.Close()
}
