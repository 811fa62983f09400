// Package diff finds leaks in a series of heap snapshots.
//
// A leak is net growth, at one place in the program, of objects that stay. Compare counts the
// objects, bytes and references at every place (see package place) in each snapshot, and keeps
// only those counts. It then picks the places that keep growing, merges those that are one leak,
// and explains each from the last snapshot. It knows nothing of output; see package render.
package diff

import (
	"context"
	"errors"
	"sync"

	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/class"
	"github.com/heapscope/heapscope/snapshot/evidence"
	"github.com/heapscope/heapscope/snapshot/place"
)

// Source is one snapshot of a series.
type Source struct {
	// Name is its path, if it is a file. Evidence is looked for beside it.
	Name string
	// Read may be called again, if the series turns out to be in the wrong order.
	Read func(context.Context) (*snapshot.Graph, error)
}

// File returns the Source that reads a file.
func File(path string) Source {
	return Source{path, func(ctx context.Context) (*snapshot.Graph, error) { return snapshot.ReadFile(ctx, path, nil) }}
}

// DefaultMinUnused is the size from which unused memory is worth a finding.
const DefaultMinUnused = 512 << 10

// Options adjust Compare. The zero value hides nothing.
type Options struct {
	Ignore      Ignored
	MinGrowth   uint64 // hides findings that grew by fewer bytes
	MinUnused   uint64 // hides findings of unused memory that are smaller
	ShowStrings bool   // lets findings tell the contents of strings and keys
	SourceMaps  string // a folder to search for source maps
	Classes     bool   // fills Report.Classes, which takes about as long as finding leaks
}

// Compare reads the snapshots in the order in which they were taken, and reports what grows.
func Compare(ctx context.Context, sources []Source, opts Options) (*Report, error) {
	if len(sources) < 2 {
		return nil, errors.New("finding growth takes at least two snapshots")
	}
	s, err := readSeries(ctx, sources, opts.Classes)
	if err != nil {
		return nil, err
	}
	report := newReport(s)
	var comparison sync.WaitGroup
	if before := s.beforeLast; opts.Classes {
		comparison.Go(func() { report.Classes = class.Compare(before, s.last.Graph(), s.lastTwoShareIDs) })
	}
	code := evidence.Open(s.last.Graph(), evidence.Options{Series: report.files(), SourceMaps: opts.SourceMaps})
	defer code.Close()
	a := &analysis{series: s, tracer: &place.Tracer{Map: s.last, ShowStrings: opts.ShowStrings, Code: code}, opts: opts}
	findings := a.growthFindings()
	findings = a.withEvidence(append(findings, a.unusedFindings()...))
	report.NotChecked = append(report.NotChecked, code.NotChecked()...)
	comparison.Wait()
	report.keep(findings, opts)
	return report, nil
}

// analysis is the state of the search for findings, once the whole series has been counted.
type analysis struct {
	*series
	tracer *place.Tracer // of the last snapshot
	opts   Options

	// Indexed by place.ID.
	gains  []int64 // bytes that the place, and those below it, have gained
	siteOf []*site // the site whose bytes these are, or nil

	nodesAt    map[place.ID][]snapshot.Node // in the last snapshot, for the places of sites
	partsInUse column.Bits                  // see isIdle
}

func (a *analysis) growthFindings() []Finding {
	a.gains = a.sumBelow(a.gainAt)
	sites := a.findSites()
	a.pickMembers(sites)
	var findings []Finding
	for _, group := range a.merge(sites) {
		findings = append(findings, a.explain(group))
	}
	return findings
}
