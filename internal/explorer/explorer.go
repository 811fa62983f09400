// Package explorer serves a series of heap snapshots to a browser.
//
// The heap stays in Go. Every view is a page of HTML with an address of its own, so links, the
// back button and reloading need no code, and the wording is that of package render. The scripts in
// static only add what a page cannot do by itself: opening rows in place, keys, and the theme.
// The answers come from packages inspect and diff.
//
// An address is /TOKEN/N/VIEW?…, where N counts snapshots from 1. All views are at one depth, so
// links between them are relative and keep the token and the snapshot.
package explorer

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/class"
	"github.com/heapscope/heapscope/snapshot/evidence"
	"github.com/heapscope/heapscope/snapshot/inspect"
)

// Series is the snapshots that are explored. It keeps the last one in memory, and at most one other.
type Series struct {
	sources    []diff.Source // in the order in which they were taken
	report     *diff.Report  // nil for a single snapshot
	last       *heap
	sourceMaps string

	reading     sync.Mutex // one snapshot at a time; it guards what follows
	other       *heap
	comparisons map[[2]int][]class.Change
}

// heap is a snapshot with all that the views need already computed.
type heap struct {
	*inspect.Heap
	summary *inspect.Summary
	index   int // in the series
	// explained is the latest answer of the view "why", whose page asks for its picture next.
	explained atomic.Pointer[inspect.Explanation]
}

// Open finds the leaks in a series, if it has several snapshots, and prepares the last for questions.
func Open(ctx context.Context, sources []diff.Source, opts diff.Options) (*Series, error) {
	s := &Series{sources: sources, sourceMaps: opts.SourceMaps, comparisons: map[[2]int][]class.Change{}}
	var g *snapshot.Graph
	var err error
	if len(sources) == 1 {
		g, err = sources[0].Read(ctx)
	} else {
		g, err = s.compare(ctx, opts)
	}
	if err != nil {
		return nil, err
	}
	s.last = s.prepare(g, len(s.sources)-1)
	return s, nil
}

// compare fills in the report, puts the sources in its order, and returns the last graph.
func (s *Series) compare(ctx context.Context, opts diff.Options) (last *snapshot.Graph, err error) {
	watched := slices.Clone(s.sources)
	for i, source := range s.sources {
		watched[i].Read = func(ctx context.Context) (g *snapshot.Graph, err error) {
			last, err = source.Read(ctx) // Compare reads one at a time, and the last one last
			return last, err
		}
	}
	opts.Classes = true
	if s.report, err = diff.Compare(ctx, watched, opts); err != nil {
		return nil, err
	}
	given := s.sources
	s.sources = nil
	for _, taken := range s.report.Snapshots {
		s.sources = append(s.sources, given[slices.IndexFunc(given, func(source diff.Source) bool { return source.Name == taken.File })])
	}
	s.comparisons[[2]int{len(s.sources) - 2, len(s.sources) - 1}] = s.report.Classes
	return last, nil
}

func (s *Series) prepare(g *snapshot.Graph, index int) *heap {
	h := inspect.NewHeap(g)
	// A request may still use a heap that was replaced, so its evidence is left to the collector to close.
	h.Code = evidence.Open(g, evidence.Options{Series: []string{s.sources[index].Name}, SourceMaps: s.sourceMaps})
	summary := h.Summarize(false)
	// Only the views why and search need these, and they are some clicks away.
	go h.Incoming()
	go h.RetainedSizes()
	return &heap{Heap: h, summary: summary, index: index}
}

// Notes say what was odd about the snapshots.
func (s *Series) Notes() []string {
	if s.report != nil {
		return s.report.Notes
	}
	return s.last.summary.Notes
}

// heapAt returns a snapshot, which it reads again if it is not in memory.
func (s *Series) heapAt(ctx context.Context, index int) (*heap, error) {
	if index == s.last.index {
		return s.last, nil
	}
	s.reading.Lock()
	defer s.reading.Unlock()
	if s.other == nil || s.other.index != index {
		s.other = nil // its memory serves the next
		g, err := s.sources[index].Read(ctx)
		if err != nil {
			return nil, err
		}
		s.other = s.prepare(g, index)
	}
	return s.other, nil
}

// changes compares the classes of an earlier snapshot with those of h.
func (s *Series) changes(ctx context.Context, earlier int, h *heap) ([]class.Change, error) {
	s.reading.Lock()
	defer s.reading.Unlock()
	pair := [2]int{earlier, h.index}
	if _, known := s.comparisons[pair]; !known {
		before, err := s.sources[earlier].Read(ctx)
		if err != nil {
			return nil, err
		}
		s.comparisons[pair] = class.Compare(before, h.Graph, s.report.SameIDs)
	}
	return s.comparisons[pair], nil
}

// madeAfter returns the test for objects that a snapshot did not yet have, or nil if ids cannot tell.
func (s *Series) madeAfter(index int) func(snapshot.ID) bool {
	if s.report == nil {
		return nil
	}
	return s.report.MadeAfter(index)
}
