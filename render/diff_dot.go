package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/snapshot/place"
)

// The steps of a finding that a picture has room for.
const (
	drawnSteps   = 7
	drawnKept    = 4
	drawnHolders = 3
)

// DiffDOT writes the retainer graph of a report's findings in the DOT language.
func DiffDOT(w io.Writer, r *diff.Report) error {
	p := newPicture()
	var captions []caption
	drawn, leaks := 0, r.Count(diff.Leak)
	for i := range r.Findings {
		f := &r.Findings[i]
		path, keeps := condense(f.Path, drawnSteps), condense(f.Keeps, drawnKept)
		if f.Verdict == diff.Bounded || f.Verdict == diff.Possible && leaks > 0 ||
			drawn > 0 && p.boxes+1+p.missing(slices.Concat(path, keeps)) > mostBoxes {
			continue
		}
		drawn++
		holders := p.drawFinding(f, path, keeps)
		captions = append(captions, findingCaptions(f, len(f.AlsoHeldBy)-holders)...)
	}
	notes := hiddenNotes(r.Hidden)
	if left := len(r.Findings) - drawn; left > 0 {
		notes = append(notes, "Not drawn: "+counted(left, "lesser finding")+", which the text report has.")
	}
	for _, unchecked := range r.NotChecked {
		notes = append(notes, "Not checked: "+unchecked+".")
	}
	if len(notes) > 0 {
		captions = slices.Concat(captions, []caption{{colour: grey}}, paragraph(strings.Join(notes, " "), grey))
	}
	return p.writeDOT(w, headline(r), captions)
}

func findingCaptions(f *diff.Finding, undrawnHolders int) []caption {
	heading := strings.ToUpper(string(f.Verdict)) + ":  " + f.Holder.Name
	if at := f.Holder.Location; at != nil {
		heading += "  in  " + shortPosition(at)
	}
	colour, text := amber, f.Advice
	if f.Verdict == diff.Leak {
		colour = red
	} else {
		text += " " + f.Doubt
	}
	if undrawnHolders > 0 {
		text += fmt.Sprintf(" (%s not drawn.)", counted(undrawnHolders, "further holder"))
	}
	captions := []caption{{colour: grey}, {heading, true, colour}}
	if at := f.Holder.Location; at != nil && at.Source != "" {
		captions = append(captions, caption{clip(at.Source, 90), false, grey})
	}
	return append(captions, paragraph(text, "black")...)
}

// drawFinding returns how many of the other holders it had room for.
func (p *picture) drawFinding(f *diff.Finding, path, keeps []place.Step) (holders int) {
	var group *box
	end := p.drawSteps(p.addRoot(f.Root), path, func(from, to *box, step place.Step) {
		group = to
		lines := []string{"CUT: " + clip(f.Holder.Name, 60)}
		if at := f.Holder.Location; at != nil {
			lines = append(lines, shortPosition(at))
		}
		if step.Repeat > 1 {
			lines = append(lines, edgeName(step)+" × "+number(step.Repeat))
		}
		p.join(from, to, cutArrow, lines...)
	})
	group.look, group.lines = groupBox, append(group.lines, groupLines(f)...)
	p.drawSteps(end, keeps, nil)

	for _, other := range f.AlsoHeldBy[:min(len(f.AlsoHeldBy), drawnHolders)] {
		cut := slices.IndexFunc(other.Path, func(s place.Step) bool { return s.Cut })
		steps := condense(other.Path[:cut+1], drawnSteps)
		if steps = steps[:len(steps)-1]; p.boxes+1+p.missing(steps) > mostBoxes {
			break
		}
		p.join(p.drawSteps(p.addRoot(other.Root), steps, nil), group, otherCutArrow, "also cut")
		holders++
	}
	return holders
}

func groupLines(f *diff.Finding) []string {
	lines := []string{"count  " + progression(f.Counts, number), "size  " + progression(f.Bytes, size)}
	if f.AllocatedAt != nil {
		lines = append(lines, "made at "+shortPosition(f.AllocatedAt))
	}
	if f.Callback != nil && f.Callback.Node != f.Member().Node && !slices.ContainsFunc(f.Keeps, func(s place.Step) bool { return s.Node == f.Callback.Node }) {
		lines = append(lines, "callback "+objectName(*f.Callback)+" at "+shortPosition(f.Callback.Location))
	}
	if f.Detached != nil {
		lines = append(lines, detachedText(f.Detached))
	}
	if f.Unused != nil {
		lines = append(lines, disuseText(f.Unused))
		if by := f.Unused.CapturedBy; by != nil {
			lines = append(lines, "captured by "+functionName(by)+" at "+shortPosition(by.Location))
		}
	}
	return lines
}
