package render

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/heapscope/heapscope/snapshot/inspect"
	"github.com/heapscope/heapscope/snapshot/place"
)

// TextOptions adjust a report that people read.
type TextOptions struct {
	// Folder is the one that paths are shown relative to, if they are inside it.
	Folder string
	// Rows limits the rows of a table; 0 shows all.
	Rows int
	// Page, unless its Limit is 0, picks the findings or holders to show. They are then all shown in full.
	Page inspect.Page
}

func (o TextOptions) offPage(i int) bool {
	return o.Page.Limit > 0 && (i < o.Page.Offset || i >= o.Page.Offset+o.Page.Limit)
}

const (
	textWidth   = 100
	gutterWidth = 11 // of the labels on the left of a finding
)

// terminal collects a text report. Colours are used only if its destination is a terminal and
// NO_COLOR is not set, and never carry a meaning of their own.
type terminal struct {
	TextOptions
	strings.Builder
	out                         io.Writer
	strong, faint, alarm, doubt lipgloss.Style
}

func newTerminal(w io.Writer, opts TextOptions) *terminal {
	style := lipgloss.NewStyle()
	return &terminal{
		TextOptions: opts, out: w,
		strong: style.Bold(true), faint: style.Faint(true),
		alarm: style.Bold(true).Foreground(lipgloss.Red), doubt: style.Bold(true).Foreground(lipgloss.Yellow),
	}
}

func (t *terminal) flush() error {
	_, err := lipgloss.Fprint(t.out, t.String())
	return err
}

func (t *terminal) line(format string, args ...any) {
	t.WriteString(strings.TrimRight(fmt.Sprintf(format, args...), " ") + "\n")
}

// field writes lines with a label in the gutter of the first.
func (t *terminal) field(label string, lines ...string) {
	for _, line := range lines {
		t.line("  %s%s", pad(t.faint.Render(label), gutterWidth-2), line)
		label = ""
	}
}

// paragraph writes a field whose text is wrapped.
func (t *terminal) paragraph(label, text string) {
	t.field(label, strings.Split(ansi.Wordwrap(Printable(text), textWidth-gutterWidth, ""), "\n")...)
}

func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(width-lipgloss.Width(text), 0))
}

// table aligns rows. The columns before firstLeft are numbers, and are aligned on the right.
func table(rows [][]string, firstLeft int) []string {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if i < len(row)-1 || i < firstLeft {
				widths[i] = max(widths[i], lipgloss.Width(cell))
			}
		}
	}
	lines := make([]string, len(rows))
	for r, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cells[i] = pad(cell, widths[i]); i < firstLeft {
				cells[i] = pad("", widths[i]-lipgloss.Width(cell)) + cell
			}
		}
		lines[r] = strings.TrimRight(strings.Join(cells, "  "), " ")
	}
	return lines
}

// position gives a location in the form that terminals and editors open.
func (o TextOptions) position(at *place.Location) string {
	file := localPath(at.File)
	if relative, err := filepath.Rel(o.Folder, file); err == nil && filepath.IsAbs(file) && filepath.IsLocal(relative) {
		file = relative
	}
	return position(clip(file, 300), at)
}

// allocation shows the innermost frames of the stack at which objects were made, if that is known.
func (t *terminal) allocation(a place.Allocation) {
	const mostFrames = 4
	var rows [][]string
	for _, frame := range a.AllocationStack[:min(len(a.AllocationStack), mostFrames)] {
		row := []string{t.position(frame.Location)}
		if frame.Name != "" {
			row = append(row, t.faint.Render(Printable("in "+objectName(place.Object{Class: "Function", Detail: frame.Name}))))
		}
		rows = append(rows, row)
	}
	t.field("Made at", table(rows, 0)...)
}

// holder names a holder and says where it is.
func (t *terminal) holder(h place.Holder) string {
	if h.Location == nil {
		return t.strong.Render(Printable(h.Name))
	}
	return t.strong.Render(Printable(h.Name)) + "  " + t.position(h.Location)
}

// trace writes the path of a pile of count objects, and what each keeps.
func (t *terminal) trace(trace *place.Trace, count int64) {
	const mostKept = 5
	rows := [][]string{{rootName(trace.Root)}}
	for _, step := range condense(trace.Path, 9) {
		row := t.step(step)
		if step.Cut {
			if count > 1 {
				row[1] += " × " + number(count)
			}
			row[0], row[1] = t.alarm.Render(row[0]), t.alarm.Render(row[1])
			row[2] = strings.TrimSpace(t.alarm.Render("◀ cut here") + "  " + row[2])
		}
		rows = append(rows, row)
	}
	path := len(rows)
	for _, step := range condense(trace.Keeps, mostKept) {
		rows = append(rows, t.step(step))
	}
	lines := table(rows, 0)
	t.field("Path", lines[:path]...)
	t.field("Keeps", lines[path:]...)
}

func (t *terminal) step(step place.Step) []string {
	if step.Kind == omitted {
		return []string{"  " + t.faint.Render(step.Edge), "", ""}
	}
	row := []string{"└ " + edgeName(step), objectName(step.Object), ""}
	if step.Repeat > 1 {
		row[0] = "↻ " + edgeName(step)
		if !step.Cut {
			row[1] += " × " + number(step.Repeat)
		}
	}
	if inProgram(step.Location) {
		row[2] = t.faint.Render(shortPosition(step.Location))
	}
	return row
}

// omitted is the kind of a step that stands for several.
const omitted place.StepKind = "omitted"

// condense leaves out the middle of a path that has more than most steps. It keeps the reference
// to cut, the step before it, and whatever follows.
func condense(steps []place.Step, most int) []place.Step {
	const head = 1
	tail := len(steps) - (most - head - 1)
	if cut := slices.IndexFunc(steps, func(s place.Step) bool { return s.Cut }); cut >= 0 {
		tail = min(tail, cut-1)
	}
	if tail-head < 2 {
		return steps
	}
	gap := steps[tail-1]
	gap.Edge, gap.Kind, gap.Repeat = "… "+counted(tail-head, "step"), omitted, 1
	return slices.Concat(steps[:head], []place.Step{gap}, steps[tail:])
}
