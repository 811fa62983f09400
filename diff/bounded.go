package diff

import (
	"fmt"
	"slices"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
)

// buffer is a collection of the runtime that grows at first and then stops, so a short capture
// mistakes it for a leak. Being inside the runtime is no excuse in itself: others have no cap.
type buffer struct {
	what  string
	edge  string // on the path; or
	class string // of the members, if only the runtime holds them
	limit int64
}

func boundedBuffers() []buffer {
	return []buffer{
		// Node: kMaxResourceTimingBufferSize in lib/internal/perf/observe.js.
		{what: "Node's buffer of resource timings", edge: "resourceTimingBuffer", limit: 250},
		// undici compacts a client's queue when its running index passes 256.
		{what: "the queue of a fetch client", edge: "<symbol queue>", limit: 257},
		// Node: the FreeList in lib/_http_common.js grows with the number of connections at once.
		{what: "Node's pool of HTTP parsers", class: "HTTPParser", limit: 1000},
		// Node: the defaults of an Agent's maxFreeSockets and maxCachedSessions.
		{what: "an HTTP agent's pool of idle sockets", edge: "freeSockets", limit: 256},
		{what: "an HTTPS agent's cache of sessions", edge: "_sessionCache", limit: 100},
		// Browsers: maxBufferSize in the W3C's Timing Entry Names Registry.
		{what: "the browser's buffer of resource timings", class: "PerformanceResourceTiming", limit: 250},
		{what: "the browser's buffer of event timings", class: "PerformanceEventTiming", limit: 150},
		{what: "the browser's buffer of layout shifts", class: "LayoutShift", limit: 150},
		{what: "the browser's buffer of largest paints", class: "LargestContentfulPaint", limit: 150},
		{what: "the browser's buffer of long tasks", class: "PerformanceLongTaskTiming", limit: 200},
		{what: "the browser's buffer of long frames", class: "PerformanceLongAnimationFrameTiming", limit: 200},
		// V8: maxConsoleMessageCount in src/inspector/v8-console-message.cc.
		{what: "the inspector's list of console messages", edge: place.ConsoleEdge, limit: 1000},
	}
}

func (b buffer) advice() string {
	return fmt.Sprintf("This is %s, which stops growing at %d entries. There is nothing to fix.", b.what, b.limit)
}

func (a *analysis) boundedBuffer(f *Finding, s *site) (buffer, bool) {
	isProgram := func(step place.Step) bool { return step.Kind == place.VariableStep }
	inRuntime := f.Holder.Foreignness() >= 2 || !slices.ContainsFunc(f.Path, isProgram) || f.Path[f.Cut()].Kind == place.InternalStep
	holders := int64(1)
	if s.pile.Collection != snapshot.Root {
		holders = int64(a.final(s.holder).objects.all)
	}
	for _, b := range boundedBuffers() {
		onPath := slices.ContainsFunc(f.Path[max(f.Cut()-2, 0):], func(step place.Step) bool { return step.Edge == b.edge })
		if (onPath || inRuntime && f.Class == b.class) && f.Counts[len(f.Counts)-1] <= b.limit*holders {
			return b, true
		}
	}
	return buffer{}, false
}
