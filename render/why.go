package render

import (
	"fmt"
	"io"
	"slices"

	"github.com/heapscope/heapscope/snapshot/inspect"
	"github.com/heapscope/heapscope/snapshot/place"
)

// subject names the objects of an explanation.
func subject(x *inspect.Explanation) string {
	if x.Count == 1 {
		return fmt.Sprintf("%s @%d", objectName(x.Example), x.Example.ID)
	}
	return clip(x.Target, 60) + " × " + number(x.Count)
}

func holderCount(x *inspect.Explanation) int {
	if x.Others != nil {
		return len(x.Holders) + x.Others.Holders
	}
	return len(x.Holders)
}

func whyHeadline(x *inspect.Explanation) string {
	switch holders := holderCount(x); holders {
	case 0:
		return subject(x) + " has no holder"
	case 1:
		return subject(x) + " has 1 holder. Cutting it frees " + size(x.FreedTogether)
	default:
		return subject(x) + " has " + counted(holders, "holder") + ". Cutting all of them frees " + size(x.FreedTogether)
	}
}

// whyRemarks says what a reader could miss in the figures.
func whyRemarks(x *inspect.Explanation) []string {
	var remarks []string
	best := uint64(0)
	for _, h := range x.Holders {
		best = max(best, h.FreedAlone)
	}
	if len(x.Holders) > 1 && x.Holders[0].Count+x.Holders[1].Count > x.Count && 2*best < x.FreedTogether {
		remarks = append(remarks, "They hold the same memory, so one cut is not enough: the best frees "+size(best)+".")
	}
	some := func(count int, one, many string) {
		if x.Count == 1 && count == 1 {
			remarks = append(remarks, "It is "+one+".")
		} else if count > 0 {
			remarks = append(remarks, number(count)+" of them: "+many+".")
		}
	}
	some(x.Unreachable, "garbage, or held only weakly", "garbage, or held only weakly")
	some(x.Roots, "a root: it lives as long as the program", "roots, which live as long as the program")
	return remarks
}

// share says how many of the objects a holder holds.
func share(x *inspect.Explanation, h *inspect.Holding) string {
	switch {
	case x.Count == 1:
		return counted(h.References, "reference")
	case h.Count == x.Count:
		return "all " + number(x.Count)
	}
	return number(h.Count) + " of " + number(x.Count)
}

// isMinor reports whether a holder has so few of the objects that it would only distract, as those
// of a class's prototype would.
func isMinor(x *inspect.Explanation, h *inspect.Holding) bool {
	const leastShare = 20
	return h.Count*leastShare < x.Holders[0].Count && h.FreedAlone*leastShare < x.FreedTogether
}

// WhyText writes an explanation for a terminal, with the paths of at most Rows holders.
func WhyText(w io.Writer, x *inspect.Explanation, opts TextOptions) error {
	t := newTerminal(w, opts)
	t.line("%s", t.strong.Render(whyHeadline(x)))
	for _, remark := range whyRemarks(x) {
		t.line("%s", remark)
	}
	t.allocation(x.Allocation)
	wasBrief := false
	for i := range x.Holders {
		if t.offPage(i) {
			continue
		}
		h := &x.Holders[i]
		label, brief := pad(t.doubt.Render("HOLDER"), gutterWidth), t.Rows > 0 && (i >= t.Rows || isMinor(x, h))
		if !brief || !wasBrief {
			t.line("")
		}
		wasBrief = brief
		frees := "cutting only this frees " + size(h.FreedAlone)
		if brief {
			t.line("%s%s  %s; %s", label, t.strong.Render(Printable(h.Holder.Name)), share(x, h), frees)
			continue
		}
		t.line("%s%s", label, t.holder(h.Holder))
		if at := h.Holder.Location; at != nil && at.Source != "" {
			t.field("Source", clip(at.Source, textWidth-gutterWidth))
		}
		if holderCount(x) == 1 {
			t.field("Holds", share(x, h))
		} else {
			t.field("Holds", share(x, h)+"; "+frees)
		}
		entries := 1 // the two ends of a list are not two of its members
		if h.Path[h.Cut()].Kind != place.PropertyStep || h.Cause != place.Timer {
			entries = min(h.References, h.Count)
		}
		t.trace(&h.Trace, int64(entries))
	}
	if o := x.Others; o != nil && !t.offPage(len(x.Holders)-1) {
		t.line("%s", t.faint.Render(fmt.Sprintf("and %s more, with %s; cutting only those frees %s",
			number(o.Holders), counted(o.References, "reference"), size(o.Freed))))
	}
	return t.flush()
}

// WhyDOT draws the paths from the roots to the objects of an explanation, in the DOT language.
func WhyDOT(w io.Writer, x *inspect.Explanation) error {
	const mostDrawn = 6
	p := newPicture()
	target := p.add(&box{key: "target", look: groupBox, title: subject(x)})
	if x.Count == 1 && inProgram(x.Example.Location) {
		target.lines = []string{shortPosition(x.Example.Location)}
	}
	if len(x.Holders) > 0 {
		target.lines = append(target.lines, size(x.FreedTogether)+" would be freed")
	}
	drawn := 0
	for i := range x.Holders {
		h := &x.Holders[i]
		steps := slices.Concat(condense(h.Path, drawnSteps), condense(h.Keeps, drawnKept))
		if drawn == mostDrawn || isMinor(x, h) || drawn > 0 && p.boxes+p.missing(steps) > mostBoxes {
			continue
		}
		drawn++
		p.drawHolding(x, h, steps, target)
	}
	var captions []caption
	for _, remark := range whyRemarks(x) {
		captions = append(captions, paragraph(remark, "black")...)
	}
	if left := holderCount(x) - drawn; left > 0 {
		captions = append(captions, paragraph("Not drawn: "+counted(left, "lesser holder")+", which the text report has.", grey)...)
	}
	return p.writeDOT(w, whyHeadline(x), captions)
}

// drawHolding draws steps whose last leads to the target's box.
func (p *picture) drawHolding(x *inspect.Explanation, h *inspect.Holding, steps []place.Step, target *box) {
	cut := func(from, to *box, step place.Step) {
		lines := []string{"CUT: " + clip(h.Holder.Name, 48)}
		if at := h.Holder.Location; at != nil {
			lines = append(lines, shortPosition(at))
		}
		if x.Count > 1 || h.References > 1 {
			lines = append(lines, "holds "+share(x, h))
		}
		if holderCount(x) > 1 {
			lines = append(lines, "alone frees "+size(h.FreedAlone))
		}
		if drawn, err := p.graph.Edge(from.key, to.key); err == nil { // two variables of one scope
			if a := drawn.Properties.Data.(*arrow); a.look == cutArrow {
				a.lines = append(a.lines, lines...)
			}
		}
		p.join(from, to, cutArrow, lines...)
	}
	last := steps[len(steps)-1]
	from := p.drawSteps(p.addRoot(h.Root), steps[:len(steps)-1], cut)
	switch {
	case last.Cut:
		cut(from, target, last)
	case last.Kind == place.WeakStep:
		p.join(from, target, weakArrow, edgeName(last))
	default:
		p.join(from, target, plainArrow, edgeName(last))
	}
}
