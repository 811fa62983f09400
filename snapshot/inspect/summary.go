// Package inspect answers questions about one heap snapshot.
package inspect

import (
	"sync"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/class"
	"github.com/heapscope/heapscope/snapshot/evidence"
	"github.com/heapscope/heapscope/snapshot/place"
	"github.com/heapscope/heapscope/snapshot/retain"
)

// Heap is a graph with the analyses that questions about it share. Each is made when it is first
// asked for, and any goroutine may ask.
type Heap struct {
	*snapshot.Graph
	Retention func() *retain.Sizes
	Distances func() []int32
	Classes   func() *class.Table
	Incoming  func() *retain.Incoming
	// RetainedSizes has Retention's by node, for a scan that needs millions of them.
	RetainedSizes func() *snapshot.Sizes
	// Code, if set, gives paths their declarations and original names. Only a Tracer may use it.
	Code *evidence.Code
	// LastQuestion, if set, lets Summarize give back memory that further questions would need.
	LastQuestion bool

	places  func() *place.Map
	tracing sync.Mutex // a Map is not safe for concurrent use
}

// NewHeap returns a Heap that has computed nothing yet.
func NewHeap(g *snapshot.Graph) *Heap {
	h := &Heap{
		Graph:     g,
		Retention: sync.OnceValue(func() *retain.Sizes { return retain.Measure(g) }),
		Distances: sync.OnceValue(func() []int32 { return retain.Distances(g) }),
		Classes:   sync.OnceValue(func() *class.Table { return class.Assign(g) }),
		Incoming:  sync.OnceValue(func() *retain.Incoming { return retain.Reverse(g) }),
		places:    sync.OnceValue(func() *place.Map { return place.NewMap(g, place.NewTable()) }),
	}
	h.RetainedSizes = sync.OnceValue(func() *snapshot.Sizes {
		sizes, tree := g.Sizes.Clone(), h.Retention()
		for rank, n := range tree.Nodes {
			sizes.Set(n, tree.RetainedAt(retain.Rank(rank)))
		}
		return &sizes
	})
	return h
}

// WithTracer calls use with the heap's paths, which it must not keep.
func (h *Heap) WithTracer(showStrings bool, use func(*place.Tracer)) {
	h.tracing.Lock()
	defer h.tracing.Unlock()
	use(&place.Tracer{Map: h.places(), ShowStrings: showStrings, Code: h.Code})
}

// SummaryVersion is the version of a Summary's JSON form.
const SummaryVersion = 1

// Summary is DevTools' Summary view of a heap, and the places where its memory piles up.
type Summary struct {
	Version   int         `json:"version"`
	TotalSize uint64      `json:"totalSize"`
	NodeCount int         `json:"nodeCount"`
	EdgeCount int         `json:"edgeCount"`
	Suspects  []Suspect   `json:"suspects"`
	Classes   []class.Row `json:"classes"`
	// Waste is for the caller to add, as finding it takes the sources and about as long again.
	Waste *WasteReport `json:"waste,omitempty"`
	Notes []string     `json:"notes"`
}

// Summarize computes the summary, on all cores. Unless showStrings is set, it tells the contents
// of no string.
func (h *Heap) Summarize(showStrings bool) *Summary {
	s := &Summary{Version: SummaryVersion, NodeCount: h.NodeCount(), EdgeCount: h.EdgeCount(), Notes: []string{}}
	if caveat := h.Caveat(); caveat != "" {
		s.Notes = append(s.Notes, caveat)
	}
	var work sync.WaitGroup
	// The dominators take about as long as all the rest, which goes in turn to keep the peak low.
	work.Go(func() {
		if s.Suspects = h.Suspects(showStrings); h.LastQuestion {
			h.places().Release()
		}
		h.Distances()
		h.Classes()
	})
	sizes := h.Retention()
	s.TotalSize = sizes.Retained(snapshot.Root) + h.ExtraNativeBytes
	s.Classes = class.Summarize(h.Classes(), sizes, h.Distances()) // which helps if the suspects take longer
	work.Wait()
	return s
}
