package diff

import (
	"fmt"
	"slices"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/evidence"
	"github.com/heapscope/heapscope/snapshot/place"
)

// withEvidence adds what the program's source and call counts say: to the findings, why their
// objects are of no use, and beside them the closure variables that hold unused memory.
func (a *analysis) withEvidence(findings []Finding) []Finding {
	code := a.tracer.Code
	query := evidence.Query{MinBytes: min(a.opts.MinUnused, DefaultMinUnused), Weight: a.slotWeights()}
	for i := range findings {
		f := &findings[i]
		if cut := f.Path[f.Cut()]; cut.Kind == place.VariableStep {
			query.Slots = append(query.Slots, cut.Via)
		}
		if f.Unused == nil && f.Callback != nil && code.NeverRan(f.Callback.Node) {
			f.Unused = &Disuse{Evidence: NeverRan, Count: f.Counts[len(f.Counts)-1], Bytes: f.Size()}
		}
	}
	growing := len(findings)
	for _, v := range code.UnusedVariables(query) {
		isSlot := func(s place.Step) bool {
			_, found := slices.BinarySearch(v.Slots, s.Via)
			return found && s.Kind == place.VariableStep
		}
		// A leak through the variable is explained by it, and so is what lies idle in it.
		explained := slices.IndexFunc(findings[:growing], func(f Finding) bool {
			return isSlot(f.Path[f.Cut()]) || (f.Verdict == Unused || !v.Dead) && slices.ContainsFunc(slices.Concat(f.Path, f.Keeps), isSlot)
		})
		switch {
		case explained < 0 && len(findings) < growing+mostSites:
			findings = append(findings, a.variableFinding(v))
		case explained >= 0 && v.Dead && findings[explained].Verdict == Unused:
			findings[explained] = a.variableFinding(v)
		case explained >= 0 && v.Dead:
			a.blame(&findings[explained], v)
		}
	}
	return findings
}

// slotWeights estimates what a variable holds without dominators, which would double the time of
// a comparison: the average bytes at and below its value's place, if the value's path goes through it.
func (a *analysis) slotWeights() func(env, value snapshot.Node) uint64 {
	below := a.finalBytesBelow()
	for p := range below {
		below[p] /= max(int64(a.final(place.ID(p)).objects.all), 1)
	}
	return func(env, value snapshot.Node) uint64 {
		if a.last.From(value) != env {
			return 0
		}
		return uint64(below[a.last.At(value)])
	}
}

// variableFinding reports a variable that is not part of any leak.
func (a *analysis) variableFinding(v evidence.UnusedVariable) Finding {
	m, g := a.last, a.last.Graph()
	within := make([]bool, a.places.Len())
	for _, slot := range v.Slots {
		if value := g.Links[slot].To(); m.From(value) == g.From(slot) {
			within[m.At(value)] = true
		}
	}
	counts := make([]int64, len(a.censuses))
	for p := place.Top + 1; int(p) < len(within); p++ {
		if within[p] {
			for i, c := range a.objects(p) {
				counts[i] += int64(c.all)
			}
		}
		within[p] = within[p] || within[a.places.Parent(p)] && !a.places.Internal(p)
	}
	below := a.finalBytesBelow()
	pile := place.Pile{Member: a.valueOf(v.Heaviest), Weight: func(p place.ID) int64 { return below[p] * int64(one(within[p])) }}
	f := Finding{Verdict: Unused, Trace: a.tracer.Trace(pile), AlsoHeldBy: []OtherHolder{}, Counts: counts, Bytes: a.bytesAt(within)}
	// Places also count what is shared, and the instances that are in use. For the last snapshot
	// the exact figures are known, and the others keep their proportion to it.
	scale(f.Counts, int64(len(v.Slots)))
	scale(f.Bytes, int64(v.Bytes))
	f.Cause, f.Callback, f.Holder.Location = place.ClosureScope, nil, place.LocationAt(v.Declaration)
	f.ID, f.Allocation = findingID(&f.Trace), a.tracer.AllocationAt(m.At(pile.Member))
	a.blame(&f, v)
	return f
}

func scale(series []int64, last int64) {
	estimate := float64(max(series[len(series)-1], 1))
	for i, value := range series {
		series[i] = int64(float64(value) / estimate * float64(last))
	}
	series[len(series)-1] = last
}

// valueOf looks through the cell in which newer versions of V8 keep a variable that may change.
func (a *analysis) valueOf(slot snapshot.Edge) snapshot.Node {
	g := a.last.Graph()
	value := g.Links[slot].To()
	if g.Strings.Is(g.Names[value], "system / ContextCell") {
		for _, link := range g.Out(value) {
			if link.Type() == snapshot.HiddenEdge && a.last.From(link.To()) == value && !a.places.Internal(a.last.At(link.To())) {
				return link.To()
			}
		}
	}
	return value
}

// blame tells how an unused variable comes to keep a finding's objects.
func (a *analysis) blame(f *Finding, v evidence.UnusedVariable) {
	name := v.Declaration.Name
	f.Unused = &Disuse{Evidence: NeverRan, Count: int64(len(v.Slots)), Bytes: int64(v.Bytes), Variable: declared(v.Declaration)}
	if v.Capturer != nil {
		f.Unused.CapturedBy = declared(*v.Capturer)
	}
	if !v.Dead {
		f.Advice = fmt.Sprintf("If what %s holds is no longer needed, drop it; if it is needed rarely, make it on demand.", name)
		return
	}
	keeper := v.Keeper
	if cut := f.Cut(); cut >= 2 && f.Path[cut-1].Kind == place.ScopeStep && f.Path[cut-2].Class == "Function" {
		keeper = f.Path[cut-2].Node // the one that the path shows
	}
	if site, ok := a.tracer.Code.Origin(keeper); ok {
		f.Unused.KeptBy = declared(site)
	}
	f.Unused.Evidence, f.Cause = DeadVariable, place.ClosureScope
	remedy := fmt.Sprintf("Set %s to null after its last use (declare it with let), or pass it to %s as an argument.", name, f.Unused.CapturedBy.spoken())
	if name == "this" {
		remedy = fmt.Sprintf("Make %s outside this method.", f.Unused.KeptBy.spoken())
	}
	f.Advice = fmt.Sprintf("Closures made in one scope share all of its captured variables. %s is captured by %s, which is gone, "+
		"but %s keeps the scope alive. %s", name, f.Unused.CapturedBy.spoken(), f.Unused.KeptBy.spoken(), remedy)
}

func declared(site evidence.Site) *Declared { return &Declared{site.Name, place.LocationAt(site)} }

// spoken names a function in a sentence.
func (d *Declared) spoken() string {
	switch {
	case d == nil:
		return "another closure"
	case d.Name == "":
		return fmt.Sprintf("the function on line %d", d.Location.Line)
	}
	return d.Name + "()"
}
