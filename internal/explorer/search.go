package explorer

import (
	"strings"

	"github.com/heapscope/heapscope/snapshot/inspect"
)

// search looks for text in names and strings. An @id leads straight to its object.
func search(r *request) (*page, error) {
	const shown = 10
	text := strings.TrimSpace(r.query.Get("q"))
	if id, ok := strings.CutPrefix(text, "@"); ok && id != "" && strings.Trim(id, "0123456789") == "" {
		return &page{redirect: link("object", "id", id)}, nil
	}
	type section struct {
		Title string
		Table table
	}
	data := struct {
		Text     string
		Classes  classTable
		Sections []section
	}{Text: text}
	if text != "" {
		data.Classes = classesNamed(r, text, "classes", shown)
		found := r.Find(text)
		add := func(title, parameter string, ask func(inspect.Page) inspect.List[inspect.Reference]) {
			if t := newTable(r, propertyRows, parameter, shown, ask); t.Pager.Total > 0 {
				data.Sections = append(data.Sections, section{title, t})
			}
		}
		add("Variables and properties", "names", found.Variables)
		add("Functions", "functions", found.Functions)
		add("Strings", "strings", found.Strings)
	}
	return &page{template: "search", title: strings.TrimSpace("Search " + text), data: data}, nil
}
