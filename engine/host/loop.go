package host

import (
	"errors"
	"fmt"
	"math"
	"time"

	js "github.com/heapscope/heapscope/engine/vm"
)

const (
	// startOfTime is 2026-01-01T00:00:00Z in milliseconds. Every run starts then.
	startOfTime = 1767225600000

	// Looking at the clock and turning the loop each take a moment. Otherwise a script that polls for a
	// deadline, in a loop or with setImmediate, would never reach it.
	clockReadTime = 2 * time.Microsecond
	turnTime      = 20 * time.Microsecond

	// Waiting gives up after so many jumps of the clock with nothing ahead but intervals, or so many in all.
	maxIntervalJumps = 10_000
	maxJumps         = 5_000_000
)

// ErrNeverSettles ends a script that waits for a promise which nothing is left to settle.
var ErrNeverSettles = errors.New("the script waits for a promise that never settles")

// loop is the state of the event loop. The timers themselves are in js/timers.js.
type loop struct {
	clock      time.Duration // since the start
	ticks      []js.Root     // the callbacks of process.nextTick
	rejections []js.Root     // promises that had no handler when they were rejected
}

// Now returns the virtual time, in milliseconds since 1970, for Date.
func (h *Host) Now() float64 { return startOfTime + math.Floor(h.readClock()) }

// readClock returns the milliseconds since the start.
func (h *Host) readClock() float64 {
	h.clock += clockReadTime
	return float64(h.clock) / float64(time.Millisecond)
}

// Turn runs the event loop once: jobs, the timers that are due, and the immediates. The clock does not jump.
func (h *Host) Turn() {
	h.runJobs()
	h.clock += turnTime
	if !h.loaded("internal/timers") {
		return
	}
	h.runEach("runTimer", js.Int(int(h.clock.Milliseconds())))
	h.runEach("runImmediate", h.askTimers("lastImmediate"))
}

// runEach calls a function of the timers, each call of which runs one callback, until it has none left.
func (h *Host) runEach(name string, bound js.Value) {
	for more := true; more; h.runJobs() {
		h.guard(func() { more = h.vm.Callback(h.export("internal/timers", name), js.Undefined, bound) == js.True })
	}
}

// askTimers returns a number that the timers keep. It is 0 if there never were any.
func (h *Host) askTimers(name string) js.Value {
	if !h.loaded("internal/timers") {
		return js.Int(0)
	}
	return h.vm.Get(h.export("internal/timers", "state"), h.vm.Key(name))
}

func (h *Host) count(name string) int { return h.vm.ToInt(h.askTimers(name)) }

// Alive reports whether Node would keep running: whether a timer or an immediate that is not unref'd waits.
func (h *Host) Alive() bool {
	return h.count("timeouts")+h.count("intervals")+h.count("referencedImmediates") > 0 || h.hasJobs()
}

func (h *Host) hasJobs() bool { return len(h.ticks) > 0 || h.vm.HasJobs() }

// nextWork returns when the loop next has something to do, if ever.
func (h *Host) nextWork() (time.Duration, bool) {
	if h.hasJobs() || h.count("immediates") > 0 {
		return h.clock, true
	}
	expiry := h.count("nextExpiry")
	return max(h.clock, time.Duration(expiry)*time.Millisecond), expiry > 0
}

// sleepUntil jumps ahead, and gives the collector the time that Node would have spent asleep.
func (h *Host) sleepUntil(then time.Duration) {
	for spare := (then - h.clock).Milliseconds(); spare > 0 && h.vm.Idle(); spare-- {
		h.vm.CheckInterrupt()
	}
	h.clock = max(h.clock, then)
}

// Advance lets the script run for a span of virtual time.
func (h *Host) Advance(span time.Duration) {
	end := h.clock + min(span, math.MaxInt64/2-h.clock)
	for h.Turn(); h.clock < end; h.Turn() {
		if next, ok := h.nextWork(); ok {
			h.sleepUntil(min(next, end))
		} else {
			h.sleepUntil(end)
		}
	}
}

// waitFor turns the loop until done holds. It reports false if nothing more will happen, or if timers
// go on without end.
func (h *Host) waitFor(done func() bool) bool {
	h.runJobs()
	for jumps, intervalJumps := 0, 0; !done(); h.Turn() {
		next, ok := h.nextWork()
		if !ok || jumps == maxJumps || intervalJumps == maxIntervalJumps {
			return false
		}
		if next > h.clock {
			if jumps++; h.count("timeouts") == 0 {
				intervalJumps++
			}
			h.sleepUntil(next)
		}
	}
	return true
}

// Await is await: it runs the loop until v has settled, and returns its value or throws its reason.
func (h *Host) Await(v js.Value) js.Value {
	vm := h.vm
	promise := vm.Hold(vm.PromiseResolve(vm.Intrinsic(js.PromiseConstructor), v))
	h.markHandled(promise.Get())
	if !h.waitFor(func() bool { state, _ := js.PromiseResult(promise.Get()); return state != js.Pending }) {
		panic(js.Abort{Err: ErrNeverSettles})
	}
	state, result := js.PromiseResult(promise.Get())
	promise.Set(js.Undefined)
	if state == js.Rejected {
		panic(vm.Throw(result))
	}
	return result
}

func (h *Host) markHandled(promise js.Value) {
	h.vm.Then(promise, js.Undefined, js.Undefined, js.Capability{})
}

// Drain runs the script to its end, as Node would, and then its exit listeners. Timers that go on for ever
// are given up with a note.
func (h *Host) Drain() {
	for again := true; again; again = h.Alive() {
		if !h.waitFor(func() bool { return !h.Alive() }) {
			h.write(h.options.Stderr, fmt.Sprintf("heapscope: stopped after %v of virtual time, as the script's timers never end.\n",
				h.clock.Round(time.Second)))
			break
		}
		h.guard(func() { h.tellProcess("beforeExit") })
	}
	h.tellProcess("finish")
}

// tellProcess calls a function of js/internal/lifecycle.js, and reports whether a listener took the event.
// A script that never looked at process has no listeners.
func (h *Host) tellProcess(name string, args ...js.Value) bool {
	return h.loaded("process") && h.vm.Callback(h.export("internal/lifecycle", name), js.Undefined, args...) == js.True
}

// guard runs a callback of the loop. What it throws goes to the uncaughtException listeners, or ends the script.
func (h *Host) guard(f func()) {
	if exception, threw := h.vm.Try(f); threw {
		h.uncaught(exception, "uncaughtException")
	}
}

func (h *Host) uncaught(exception js.Value, origin string) {
	held := h.vm.NewRoot(libraryRoots, exception)
	defer held.Release()
	report := h.vm.Uncaught(exception)
	if !h.tellProcess("uncaught", exception, h.vm.String(origin)) {
		report.Value = held.Get()
		panic(js.Abort{Err: report})
	}
}

// runJobs empties the queues of process.nextTick and of promises, then reports the rejections that nothing handled.
func (h *Host) runJobs() {
	for h.hasJobs() || len(h.rejections) > 0 {
		for len(h.ticks) > 0 {
			h.guard(func() { h.vm.Callback(shift(&h.ticks), js.Undefined) })
		}
		h.guard(h.vm.RunJobs)
		for !h.hasJobs() && len(h.rejections) > 0 {
			h.guard(h.reportRejection)
		}
	}
	// Even with no jobs, this ends the hold on the targets of WeakRefs.
	h.vm.RunJobs()
}

func shift(queue *[]js.Root) js.Value {
	first := (*queue)[0]
	defer first.Release()
	*queue = (*queue)[1:]
	return first.Get()
}

func (h *Host) noteRejection(vm *js.VM, promise js.Value, handled bool) {
	// Most rejections get their handler at once. Letting go of those keeps a long run of jobs in steady memory.
	if last := len(h.rejections) - 1; handled && last >= 0 && h.rejections[last].Get() == promise {
		h.rejections[last].Release()
		h.rejections = h.rejections[:last]
	} else if !handled {
		h.rejections = append(h.rejections, vm.NewRoot("Micro tasks", promise))
	}
}

func (h *Host) reportRejection() {
	promise := shift(&h.rejections)
	if js.PromiseIsHandled(promise) {
		return
	}
	_, reason := js.PromiseResult(promise)
	held := h.vm.Hold(reason)
	if !h.tellProcess("unhandled", reason, promise) {
		h.uncaught(held.Get(), "unhandledRejection")
	}
}
