package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/heapscope/heapscope/snapshot/inspect"
)

// StringsText writes the duplicated and the largest strings of a heap, with their contents.
func StringsText(w io.Writer, r *inspect.StringReport, opts TextOptions) error {
	t := newTerminal(w, opts)
	if r.Count == 0 {
		t.line("No string matches. V8 keeps only the first 1,024 characters of each.")
		return t.flush()
	}
	headline := fmt.Sprintf("%s in %s. Duplicates waste %s", size(r.Size), counted(r.Count, "string"), size(r.WastedSize))
	if r.UnprovenSize > 0 {
		headline += ", and perhaps " + size(r.UnprovenSize) + " more"
	}
	t.line("%s", t.strong.Render(headline))
	if len(r.Duplicates.Items) > 0 {
		rows, unproven := [][]string{{"Wasted", "Copies", "Duplicated text", "Mostly held by"}}, false
		for _, d := range r.Duplicates.Items {
			wasted := size(d.WastedSize)
			if !d.Proven {
				wasted, unproven = "? "+wasted, true
			}
			rows = append(rows, []string{wasted, number(d.Copies), quotedText(d.Text), t.holder(d.Holder)})
		}
		t.line("")
		t.table(rows, 2)
		t.more(r.Duplicates.Total - r.Duplicates.Offset - len(r.Duplicates.Items))
		if unproven {
			t.line("%s", t.faint.Render("? These have one size and start alike. The snapshot does not have the rest of them."))
		}
	}
	rows := [][]string{{"Size", "Id", "Largest strings", "Held by"}}
	for _, s := range r.Largest.Items {
		rows = append(rows, []string{size(s.Size), idText(s.ID), quotedText(s.Text), t.holder(s.Holder)})
	}
	t.line("")
	t.table(rows, 2)
	t.more(r.Largest.Total - r.Largest.Offset - len(r.Largest.Items))
	return t.flush()
}

func quotedText(text string) string {
	return `"` + clip(strings.ReplaceAll(text, `"`, `\"`), 40) + `"`
}

// more counts the rows that a table leaves out.
func (t *terminal) more(rows int) {
	if rows > 0 {
		t.line("%s", t.faint.Render("and "+number(rows)+" more"))
	}
}
