package place

import (
	"iter"

	"github.com/heapscope/heapscope/snapshot"
)

// mostFrames bounds an allocation stack in a report.
const mostFrames = 10

// Allocation tells where objects were made. It is empty unless the snapshot has allocation stacks.
type Allocation struct {
	// AllocatedAt is the innermost frame outside the runtime that most of the objects have. V8 gives
	// the start of the function, and the built-in engine the expression.
	AllocatedAt *Location `json:"allocatedAt,omitempty"`
	// AllocationStack is the commonest stack that ends there, innermost first, less the runtime's frames.
	AllocationStack []Frame `json:"allocationStack,omitempty"`
}

// Frame is one function of an allocation stack.
type Frame struct {
	Name     string    `json:"name"`
	Location *Location `json:"location"`
}

// AllocationAt is Allocation for the objects at a place.
func (t *Tracer) AllocationAt(p ID) Allocation {
	return t.Allocation(func(yield func(snapshot.Node) bool) {
		for i, id := range t.g.TraceIDs {
			if n := snapshot.Node(i); id != 0 && t.At(n) == p && !t.IsPart(n) && !yield(n) {
				return
			}
		}
	})
}

// Allocation returns where most of some objects were made.
func (t *Tracer) Allocation(objects iter.Seq[snapshot.Node]) Allocation {
	g := t.g
	if g.TraceIDs == nil {
		return Allocation{}
	}
	byStack := map[uint32]int{}
	for n := range objects {
		byStack[g.TraceIDs[n]]++
	}
	delete(byStack, 0)
	type position struct {
		script       snapshot.Name
		line, column uint32
	}
	type tally struct{ objects, stack, inStack int }
	sites, best := map[position]tally{}, tally{}
	for i, stack := range g.TraceNodes {
		count := byStack[stack.ID]
		if count == 0 {
			continue
		}
		for frame := range t.programFrames(i) {
			at := position{frame.Script, frame.Line, frame.Column}
			site := sites[at]
			if site.objects += count; count > site.inStack {
				site.stack, site.inStack = i, count
			}
			if sites[at] = site; site.objects > best.objects {
				best = site
			}
			break
		}
	}
	if best.objects == 0 {
		return Allocation{}
	}
	var frames []Frame
	for frame := range t.programFrames(best.stack) {
		if frames = append(frames, t.describeFrame(frame)); len(frames) == mostFrames {
			break
		}
	}
	return Allocation{frames[0].Location, frames}
}

// programFrames yields those frames of a stack that have a file and are not the runtime's, innermost first.
func (t *Tracer) programFrames(stack int) iter.Seq[snapshot.TraceFunction] {
	return func(yield func(snapshot.TraceFunction) bool) {
		for ; stack >= 0; stack = t.g.TraceNodes[stack].Parent {
			frame := t.g.TraceFunctions[t.g.TraceNodes[stack].Function]
			if file := t.g.Strings.Text(frame.Script); file != "" && !IsRuntimeScript(file) && !yield(frame) {
				return
			}
		}
	}
}

func (t *Tracer) describeFrame(frame snapshot.TraceFunction) Frame {
	if t.Code != nil {
		if site, ok := t.Code.Frame(frame); ok {
			return Frame{site.Name, LocationAt(site)}
		}
	}
	text := t.g.Strings.Text
	return Frame{text(frame.Name), &Location{File: text(frame.Script), Line: int(frame.Line), Column: int(frame.Column)}}
}
