package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const (
	red    = "#c62828"
	amber  = "#a15c00"
	grey   = "#5f6368"
	blue   = "#1a5fb4"
	indent = "  "
)

// caption is a line of the text above a picture.
type caption struct {
	text   string
	strong bool
	colour string
}

// paragraph wraps text into captions.
func paragraph(text, colour string) []caption {
	const width = 96
	var lines []caption
	for line := range strings.SplitSeq(ansi.Wordwrap(Printable(text), width, ""), "\n") {
		lines = append(lines, caption{text: line, colour: colour})
	}
	return lines
}

// dotText makes text literal in one of Graphviz's HTML-like labels. Graphviz also expands
// escapes such as \N there.
func dotText(text string) string {
	if text == "" {
		return " " // Graphviz refuses an empty element
	}
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", `\`, `\\`, "]", "&#93;").Replace(Printable(text))
}

func font(text, colour string, points int, strong bool) string {
	if text = dotText(text); strong {
		text = "<b>" + text + "</b>"
	}
	return fmt.Sprintf(`<font color="%s" point-size="%d">%s</font>`, colour, points, text)
}

// stack returns a label with one row for each cell.
func stack(align string, cells []string) string {
	var label strings.Builder
	label.WriteString(`<<table border="0" cellspacing="0" cellpadding="1">`)
	for _, cell := range cells {
		fmt.Fprintf(&label, `<tr><td align="%s">%s</td></tr>`, align, cell)
	}
	return label.String() + "</table>>"
}

// writeDOT writes the picture, flowing down from the roots, under its title and above its legend.
func (p *picture) writeDOT(w io.Writer, title string, captions []caption) error {
	boxes, arrows, err := p.contents()
	if err != nil {
		return err
	}
	var dot strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&dot, indent+format+"\n", args...) }
	dot.WriteString("digraph heapscope {\n")
	heading := []string{font(title, "black", 16, true)}
	for _, c := range slices.Concat(captions, legend(boxes, arrows)) {
		heading = append(heading, font(c.text, c.colour, 11, c.strong))
	}
	line(`graph [fontname="Helvetica", labelloc=t, labeljust=l, pad=0.25, nodesep=0.45, ranksep=0.3, label=%s]`, stack("left", heading))
	line(`node [fontname="Helvetica", shape=box, style="rounded,filled", fillcolor="#f6f7f8", color="%s", margin="0.14,0.04", height=0.3]`, grey)
	line(`edge [fontname="Helvetica", color="%s", arrowsize=0.8]`, grey)
	for _, b := range boxes {
		line("n%d [%s]", b.order, b.attributes())
	}
	for _, a := range arrows {
		line("n%d -> n%d [%s]", a.from.order, a.to.order, a.attributes())
	}
	_, err = io.WriteString(w, dot.String()+"}\n")
	return err
}

// legend explains the looks that the picture uses.
func legend(boxes []*box, arrows []*arrow) []caption {
	var keys []string
	for _, key := range []struct {
		look arrowLook
		text string
	}{
		{cutArrow, "thick red arrow: the reference to cut"},
		{otherCutArrow, "thick amber arrow: holds the same objects"},
		{weakArrow, "dashed arrow: from a WeakMap's key to its value"},
		{omittedArrow, "dotted arrow: steps left out"},
	} {
		if slices.ContainsFunc(arrows, func(a *arrow) bool { return a.look == key.look }) {
			keys = append(keys, key.text)
		}
	}
	for _, key := range []struct {
		look boxLook
		text string
	}{{rootBox, "solid box: a root"}, {groupBox, "stacked box: a group of objects"}, {scopeBox, "oval: variables that closures share"}} {
		if slices.ContainsFunc(boxes, func(b *box) bool { return b.look == key.look }) {
			keys = append(keys, key.text)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	return slices.Concat([]caption{{colour: grey}}, paragraph("Legend — "+strings.Join(keys, "; ")+".", grey), []caption{{colour: grey}})
}

func (b *box) attributes() string {
	look, title, detail := "", "black", grey
	switch b.look {
	case rootBox:
		look, title, detail = `, style=filled, fillcolor="#37474f", color="#37474f"`, "white", "#dde3e6"
	case scopeBox:
		look, title = `, shape=ellipse, style=filled, margin="0.05,0.02", fillcolor="#e8f0fe", color="`+blue+`"`, blue
	case groupBox:
		look, detail = `, shape=box3d, style=filled, margin="0.18,0.1", fillcolor="#fff4e0", color="black"`, "black"
	}
	cells := []string{font(b.title, title, 12, b.look == groupBox || b.look == rootBox)}
	for _, line := range b.lines {
		cells = append(cells, font(line, detail, 10, false))
	}
	return `tooltip=" ", label=` + stack("center", cells) + look
}

func (a *arrow) attributes() string {
	look, colour := "", "black"
	switch a.look {
	case omittedArrow:
		look, colour = ", style=dotted", grey
	case weakArrow:
		look = ", style=dashed"
	case otherCutArrow:
		look, colour = `, penwidth=2, color="`+amber+`"`, amber
	case cutArrow:
		look, colour = `, penwidth=3, color="`+red+`"`, red
	}
	cells := make([]string, len(a.lines))
	for i, line := range a.lines {
		cells[i] = font("\u00a0\u00a0"+line+"\u00a0", colour, 11, i == 0 && a.look >= otherCutArrow)
	}
	return "label=" + stack("left", cells) + look
}
