package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/snapshot/place"
)

// DiffMarkdown writes a report in GitHub's Markdown, short enough for a comment on a pull request.
func DiffMarkdown(w io.Writer, r *diff.Report, opts TextOptions) error {
	const mostInFull = 10
	m := &markdown{TextOptions: opts}
	m.block("## %s", prose(headline(r)))
	m.findingsTable(r.Findings)
	for i := range r.Findings[:min(len(r.Findings), mostInFull)] {
		if f := &r.Findings[i]; f.Verdict != diff.Bounded {
			m.finding(f)
		}
	}
	m.classChanges(r)
	for _, limit := range limitsOf(r) {
		m.block("> %s", prose(limit))
	}
	_, err := io.WriteString(w, strings.Join(m.blocks, "\n\n")+"\n")
	return err
}

type markdown struct {
	TextOptions
	blocks []string
}

func (m *markdown) block(format string, args ...any) {
	m.blocks = append(m.blocks, fmt.Sprintf(format, args...))
}

// table adds a table under its two heading lines.
func (m *markdown) table(heading string, rows [][]string) {
	for _, row := range rows {
		heading += "\n| " + strings.Join(row, " | ") + " |"
	}
	m.block("%s", heading)
}

// fenced adds lines that are shown as they are. None may start with three backticks.
func (m *markdown) fenced(lines string) { m.block("```text\n%s```", lines) }

func (m *markdown) where(at *place.Location) string {
	if at == nil {
		return ""
	}
	return code(m.position(at))
}

func (m *markdown) findingsTable(findings []diff.Finding) {
	const most = 30
	if len(findings) == 0 {
		return
	}
	var rows [][]string
	for i := range findings[:min(len(findings), most)] {
		f := &findings[i]
		rows = append(rows, []string{
			string(f.Verdict), code(f.Holder.Name), m.where(f.Holder.Location), code(objectName(f.Member())),
			progression(f.Counts, number), signedSize(f.Growth()), size(f.Size()), code(f.ID),
		})
	}
	m.table("| Verdict | Holder | Where | Holds | Count | Growth | Size | Id |\n|---|---|---|---|--:|--:|--:|---|", rows)
	if more := len(findings) - most; more > 0 {
		m.block("The JSON and HTML reports have %s more.", number(more))
	}
}

func (m *markdown) finding(f *diff.Finding) {
	m.block("### %s: %s", strings.ToUpper(string(f.Verdict[:1]))+string(f.Verdict[1:]), code(f.Holder.Name))
	if at := f.Holder.Location; at != nil && at.Source != "" {
		m.block("%s: %s", m.where(at), code(clip(at.Source, 200)))
	}
	m.block("**Fix.** %s", prose(f.Advice))
	if f.Doubt != "" {
		m.block("**Doubt.** %s", prose(f.Doubt))
	}
	t := newTerminal(io.Discard, m.TextOptions)
	t.trace(&f.Trace, f.Counts[len(f.Counts)-1])
	m.fenced(ansi.Strip(t.String())) // every line starts with a label or a wide gutter
	items := []string{"- Size: " + progression(f.Bytes, size)}
	for _, fact := range factsOf(f) {
		item := "- " + fact.Label + ":"
		for _, part := range []string{prose(fact.Text), code(fact.Name), m.where(fact.At)} {
			if part != "" {
				item += " " + part
			}
		}
		items = append(items, item)
	}
	m.block("%s", strings.Join(items, "\n"))
}

func (m *markdown) classChanges(r *diff.Report) {
	most := m.Rows
	if most == 0 {
		most = 10
	}
	var rows [][]string
	for _, c := range r.Classes[:min(len(r.Classes), most)] {
		if c.SizeDelta() > 0 {
			rows = append(rows, []string{code(clip(c.Name, 64)), number(c.AddedCount), number(c.RemovedCount), signedSize(c.SizeDelta())})
		}
	}
	if len(rows) > 0 {
		m.block("<details>\n<summary>Classes that grew most between the last two snapshots</summary>")
		m.table("| Class | Added | Removed | Net size |\n|---|--:|--:|--:|", rows)
		m.block("</details>")
	}
}

// code shows a name from the heap as code, where GitHub makes no link or mention of it. A code
// span has no escapes that every renderer agrees on, so a name that could end one is set in HTML.
func code(name string) string {
	switch name = Printable(name); {
	case strings.TrimSpace(name) == "":
		return ""
	case strings.ContainsAny(name, "`|<"):
		return "<code>" + prose(name) + "</code>"
	}
	return "`" + name + "`"
}

// prose escapes text for the middle of a line.
func prose(text string) string {
	var safe strings.Builder
	for _, r := range Printable(text) {
		if strings.ContainsRune("\\`*_[]<>&|~$", r) {
			fmt.Fprintf(&safe, "&#%d;", r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}
