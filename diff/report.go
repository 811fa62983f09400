package diff

import (
	"cmp"
	"slices"

	"github.com/heapscope/heapscope/snapshot/class"
	"github.com/heapscope/heapscope/snapshot/place"
)

// ReportVersion is the version of a Report's JSON form.
const ReportVersion = 1

// Report is the result of Compare.
type Report struct {
	Version   int        `json:"version"`
	Snapshots []Snapshot `json:"snapshots"` // in the order in which they were taken
	// SameIDs says whether an object has one id throughout the series.
	SameIDs  bool      `json:"sameIds"`
	Findings []Finding `json:"findings"`
	// NotChecked lists what these snapshots cannot tell.
	NotChecked []string `json:"notChecked"`
	// Notes say what was odd about the input, and what was done about it.
	Notes  []string `json:"notes"`
	Hidden Hidden   `json:"hidden"`
	// Classes compares the last two snapshots.
	Classes []class.Change `json:"classes"`

	horizons []horizon // of each snapshot, if ids tell ages
}

// Snapshot describes one file of the series.
type Snapshot struct {
	File      string `json:"file"`
	TotalSize uint64 `json:"totalSize"`
	NodeCount int    `json:"nodeCount"`
}

// Hidden counts the findings that each option left out.
type Hidden struct {
	Ignored        int `json:"ignored"`
	BelowMinGrowth int `json:"belowMinGrowth"`
	BelowMinUnused int `json:"belowMinUnused"`
}

// Verdict says how sure a finding is.
type Verdict string

// The verdicts, most serious first.
const (
	Leak     Verdict = "leak"     // keeps growing
	Possible Verdict = "possible" // grew in a burst, or by less and less
	Bounded  Verdict = "bounded"  // a buffer of the runtime with a known cap
	Unused   Verdict = "unused"   // does not grow, but the program does not use it
)

// rank is lower for a more serious verdict, and highest for none.
func (v Verdict) rank() int {
	if v == "" {
		return 4
	}
	return slices.Index([]Verdict{Leak, Possible, Bounded, Unused}, v)
}

// Finding is one leak, or one pile of unused memory.
type Finding struct {
	// ID is the same for the same leak in another run.
	ID      string  `json:"id"`
	Verdict Verdict `json:"verdict"`
	place.Trace
	// AlsoHeldBy has the other holders of the same objects, which must be cut too.
	AlsoHeldBy []OtherHolder `json:"alsoHeldBy"`

	// One entry for each snapshot.
	Counts []int64 `json:"counts"`
	Bytes  []int64 `json:"bytes"`

	place.Allocation
	Unused   *Disuse        `json:"unused,omitempty"`
	Detached *DetachedNodes `json:"detached,omitempty"`
	Advice   string         `json:"advice"`
	// Doubt says why the verdict is not Leak, or what would make it surer.
	Doubt string `json:"doubt,omitempty"`
}

// Growth returns the bytes gained from the first snapshot to the last.
func (f *Finding) Growth() int64 { return f.Bytes[len(f.Bytes)-1] - f.Bytes[0] }

// Size returns the bytes in the last snapshot.
func (f *Finding) Size() int64 { return f.Bytes[len(f.Bytes)-1] }

// OtherHolder is a further holder of a finding's objects, with its own path.
type OtherHolder struct {
	place.Holder
	Root place.Root   `json:"root"`
	Path []place.Step `json:"path"`
}

// Evidence is a way of knowing that memory is not used.
type Evidence string

// The kinds of evidence.
const (
	LastUse      Evidence = "last-use"      // the built-in engine saw no use during the last interval
	DeadVariable Evidence = "dead-variable" // no function that is still alive can read the variable
	NeverRan     Evidence = "never-ran"     // the callback, or the variable's readers, did not run between the snapshots
)

// Disuse is the part of a finding that the program does not use.
type Disuse struct {
	Evidence Evidence `json:"evidence"`
	Count    int64    `json:"count"`
	Bytes    int64    `json:"bytes"`

	// Variable is the closure variable that holds it, if that is what the evidence is about.
	// CapturedBy is the function that put the variable in its scope's environment, and for a dead
	// variable KeptBy is the one that keeps that environment alive.
	Variable   *Declared `json:"variable,omitempty"`
	CapturedBy *Declared `json:"capturedBy,omitempty"`
	KeptBy     *Declared `json:"keptBy,omitempty"`
}

// Declared is a variable or a function in the source. An anonymous function has no name.
type Declared struct {
	Name     string          `json:"name"`
	Location *place.Location `json:"location"`
}

// DetachedNodes counts the DOM nodes outside any document that a finding keeps.
type DetachedNodes struct {
	Count   int    `json:"count"`
	Element string `json:"element"` // the nearest to the holder
}

// Count returns the number of findings with a verdict.
func (r *Report) Count(v Verdict) int {
	count := 0
	for i := range r.Findings {
		if r.Findings[i].Verdict == v {
			count++
		}
	}
	return count
}

func newReport(s *series) *Report {
	r := &Report{
		Version: ReportVersion, SameIDs: s.sameIDs, Findings: []Finding{}, Classes: []class.Change{},
		NotChecked: append([]string{}, s.notChecked...), Notes: append([]string{}, s.notes...),
	}
	for _, c := range s.censuses {
		r.Snapshots = append(r.Snapshots, c.Snapshot)
		if s.aged {
			r.horizons = append(r.horizons, c.horizon)
		}
	}
	return r
}

func (r *Report) files() []string {
	files := make([]string, len(r.Snapshots))
	for i, s := range r.Snapshots {
		files[i] = s.File
	}
	return files
}

// keep adds the findings that the options do not hide, most serious first.
func (r *Report) keep(findings []Finding, opts Options) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Verdict.rank(), b.Verdict.rank()), cmp.Compare(b.Size(), a.Size()))
	})
	for _, f := range findings {
		switch {
		case f.Verdict == Unused && uint64(f.Size()) < opts.MinUnused:
			r.Hidden.BelowMinUnused++
		case opts.Ignore.has(&f):
			r.Hidden.Ignored++
		case f.Verdict != Unused && uint64(max(f.Growth(), 0)) < opts.MinGrowth:
			r.Hidden.BelowMinGrowth++
		default:
			r.Findings = append(r.Findings, f)
		}
	}
}
