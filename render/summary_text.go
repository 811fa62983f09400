package render

import (
	"io"
	"strconv"

	"github.com/heapscope/heapscope/snapshot/inspect"
	"github.com/heapscope/heapscope/snapshot/retain"
)

// SummaryText writes one heap's totals, suspects and largest classes.
func SummaryText(w io.Writer, s *inspect.Summary, opts TextOptions) error {
	t := newTerminal(w, opts)
	t.line("%s in %s and %s", t.strong.Render(size(s.TotalSize)), counted(s.NodeCount, "node"), counted(s.EdgeCount, "edge"))
	t.suspects(s)
	t.waste(s.Waste)
	classes := s.Classes
	if t.Rows > 0 {
		classes = classes[:min(len(classes), t.Rows)]
	}
	rows := [][]string{{"Retained", "Shallow", "Count", "Distance", "Class"}}
	for _, c := range classes {
		rows = append(rows, []string{size(c.RetainedSize), size(c.ShallowSize), number(c.Count), distance(c.Distance), clip(c.Name, 56)})
	}
	t.line("")
	t.table(rows, 4)
	if more := len(s.Classes) - len(classes); more > 0 {
		t.line("%s", t.faint.Render("and "+number(more)+" more; --top 0 shows all"))
	}
	return t.flush()
}

// distance shows a dash, as DevTools does, for what only the runtime's own roots lead to.
func distance(d int32) string {
	if d < 0 || d >= retain.SystemDistance {
		return "-"
	}
	return strconv.Itoa(int(d))
}

// suspectAmount says how much a suspect has of a heap of that size.
func suspectAmount(suspect *inspect.Suspect, whole uint64) string {
	return pileOf(&suspect.Trace, suspect.Count) + ", " + size(suspect.RetainedSize) +
		" (" + strconv.FormatUint(100*suspect.RetainedSize/max(whole, 1), 10) + "% of the heap)"
}

func (t *terminal) suspects(s *inspect.Summary) {
	const mostInFull = 3
	for i := range s.Suspects {
		suspect := &s.Suspects[i]
		amount := suspectAmount(suspect, s.TotalSize)
		if i <= mostInFull {
			t.line("")
		}
		if i >= mostInFull {
			t.line("%s%s  %s", pad(t.doubt.Render("SUSPECT"), gutterWidth), t.strong.Render(Printable(suspect.Holder.Name)), amount)
			continue
		}
		t.line("%s%s", pad(t.doubt.Render("SUSPECT"), gutterWidth), t.holder(suspect.Holder))
		t.field("Holds", amount)
		t.trace(&suspect.Trace, suspect.Count)
		t.allocation(suspect.Allocation)
	}
}
