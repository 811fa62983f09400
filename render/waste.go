package render

import "github.com/heapscope/heapscope/snapshot/inspect"

func wasteText(w *inspect.Waste) string {
	switch w.Kind {
	case inspect.DuplicateStrings:
		return counted(w.Count, "duplicate string")
	case inspect.PinnedString:
		return counted(w.Count, "large string") + " kept by slices"
	case inspect.DetachedDOM:
		return counted(w.Count, "detached DOM node")
	case inspect.DeadVariable:
		return counted(w.Count, "dead closure variable")
	}
	return counted(w.Count, "mostly empty "+objectName(w.Example))
}

// waste writes what could be saved, if that was looked for.
func (t *terminal) waste(r *inspect.WasteReport) {
	if r == nil {
		return
	}
	rows, unproven := [][]string{{"Wasted", "Example", "What", "Held by"}}, false
	for i := range r.Items {
		w := &r.Items[i]
		wasted := size(w.WastedSize)
		if !w.Proven {
			wasted, unproven = "≤ "+wasted, true
		}
		rows = append(rows, []string{wasted, idText(w.Example.ID), wasteText(w), t.holder(w.Holder)})
	}
	if t.line(""); len(r.Items) == 0 {
		t.line("No waste found.")
	} else {
		t.table(rows, 2)
	}
	if unproven {
		t.line("%s", t.faint.Render("≤ At most: a snapshot lacks the ends of long strings, the lengths of slices, and small integers."))
	}
	for _, unchecked := range r.NotChecked {
		t.line("Not checked: %s.", Printable(unchecked))
	}
}
