package render

import (
	"io"
	"strings"

	"github.com/heapscope/heapscope/diff"
)

// DiffText writes a report for a terminal. It leads with the verdict.
func DiffText(w io.Writer, r *diff.Report, opts TextOptions) error {
	const mostInFull = 10
	t := newTerminal(w, opts)
	t.line("%s", t.strong.Render(headline(r)))
	leaks := r.Count(diff.Leak)
	wasBrief := false
	for i := range r.Findings {
		if t.offPage(i) {
			continue
		}
		f := &r.Findings[i]
		// Doubtful findings must not push a sure one off the screen.
		brief := f.Verdict == diff.Bounded || t.Page.Limit == 0 && (i >= mostInFull || f.Verdict == diff.Possible && leaks > 0)
		if !brief || !wasBrief {
			t.line("")
		}
		if wasBrief = brief; brief {
			t.briefFinding(f)
		} else {
			t.finding(f)
		}
	}
	t.classChanges(r)
	notes := hiddenNotes(r.Hidden)
	for _, unchecked := range r.NotChecked {
		notes = append(notes, "Not checked: "+unchecked+".")
	}
	if len(notes) > 0 {
		t.line("\n%s", strings.Join(mapped(notes, Printable), "\n"))
	}
	return t.flush()
}

func mapped[T any](values []T, show func(T) string) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = show(value)
	}
	return texts
}

func (t *terminal) verdict(v diff.Verdict) string {
	style := t.doubt
	switch v {
	case diff.Leak:
		style = t.alarm
	case diff.Bounded:
		style = t.faint
	}
	return pad(style.Render(strings.ToUpper(string(v))), gutterWidth)
}

func (t *terminal) finding(f *diff.Finding) {
	t.line("%s%s", t.verdict(f.Verdict), t.holder(f.Holder))
	if at := f.Holder.Location; at != nil && at.Source != "" {
		t.field("Source", clip(at.Source, textWidth-gutterWidth))
	}
	if f.Verdict == diff.Unused {
		t.field("Size", objectName(f.Member())+" × "+number(f.Counts[len(f.Counts)-1])+", "+size(f.Size()))
	} else {
		t.field("Grows", objectName(f.Member())+"  "+progression(f.Counts, number)+"  ("+progression(f.Bytes, size)+")")
	}
	t.trace(&f.Trace, f.Counts[len(f.Counts)-1])
	const mostHolders = 6
	others := mapped(f.AlsoHeldBy[:min(len(f.AlsoHeldBy), mostHolders)], func(h diff.OtherHolder) string { return t.holder(h.Holder) })
	if more := len(f.AlsoHeldBy) - mostHolders; more > 0 {
		others = append(others, "and "+number(more)+" more")
	}
	t.field("Also in", others...)
	if f.Callback != nil && f.Callback.Node != f.Member().Node {
		t.field("Callback", objectName(*f.Callback)+"  "+t.position(f.Callback.Location))
	}
	t.allocation(f.Allocation)
	if f.Detached != nil {
		t.field("Detached", detachedText(f.Detached))
	}
	if f.Unused != nil {
		t.disuse(f.Unused)
	}
	t.paragraph("Fix", f.Advice)
	if f.Doubt != "" {
		t.paragraph("Doubt", f.Doubt)
	}
	t.field("Id", f.ID+" ("+string(f.Cause)+")")
}

func (t *terminal) disuse(d *diff.Disuse) {
	var rows [][]string
	for _, role := range []struct {
		label    string
		function *diff.Declared
	}{{"captured by", d.CapturedBy}, {"scope kept by", d.KeptBy}} {
		if f := role.function; f != nil {
			rows = append(rows, []string{role.label, functionName(f), t.faint.Render(shortPosition(f.Location))})
		}
	}
	t.field("Unused", append([]string{disuseText(d)}, table(rows, 0)...)...)
}

func (t *terminal) briefFinding(f *diff.Finding) {
	t.line("%s%s  %s %s  (%s, id %s)", t.verdict(f.Verdict), t.strong.Render(Printable(f.Holder.Name)),
		objectName(f.Member()), progression(f.Counts, number), signedSize(f.Growth()), f.ID)
	if f.Verdict == diff.Bounded {
		t.field("", t.faint.Render(f.Advice))
	}
}

func signedSize(bytes int64) string {
	if bytes < 0 {
		return size(bytes)
	}
	return "+" + size(bytes)
}

// classChanges writes the top of the comparison of classes, if rows of it were asked for.
func (t *terminal) classChanges(r *diff.Report) {
	if t.Rows == 0 || len(r.Classes) == 0 {
		return
	}
	rows := [][]string{{"Net size", "Added", "Removed", "Class (last two snapshots)"}}
	for _, c := range r.Classes[:min(len(r.Classes), t.Rows)] {
		rows = append(rows, []string{signedSize(c.SizeDelta()), number(c.AddedCount), number(c.RemovedCount), clip(c.Name, 64)})
	}
	t.line("")
	t.table(rows, 3)
}

// table writes rows under their heading.
func (t *terminal) table(rows [][]string, numbers int) {
	lines := table(rows, numbers)
	lines[0] = t.faint.Render(lines[0])
	t.line("%s", strings.Join(lines, "\n"))
}
