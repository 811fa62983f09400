package explorer

import (
	"fmt"

	"github.com/heapscope/heapscope/snapshot/class"
	"github.com/heapscope/heapscope/snapshot/inspect"
)

type changeRow struct {
	class.Change
	URL string // of the instances that were added
}

// comparison is DevTools' Comparison view of this snapshot with an earlier one.
func comparison(r *request) (p *page, err error) {
	if r.index == 0 {
		return &page{template: "no comparison", title: "Comparison", data: len(r.series.sources)}, nil
	}
	since := r.index - 1
	if r.query.Has("since") {
		if since, err = r.earlier("since"); err != nil {
			return nil, err
		}
	}
	changes, err := r.series.changes(r.Context(), since, r.heap)
	if err != nil {
		return nil, err
	}
	data := struct {
		Number, Since int
		SameIDs       bool
		Bases         []option
		Headings      []heading
		Rows          []changeRow
		Pager         pager
		Filter, Sort  string
	}{Number: r.index + 1, Since: since + 1, SameIDs: r.series.report.SameIDs, Filter: r.query.Get("filter")}
	for i := range r.index {
		data.Bases = append(data.Bases, option{Label: fmt.Sprintf("Since #%d", i+1), URL: r.changed("since", i+1, "page", nil), Current: i == since})
	}

	data.Sort = choice(r, "sort", "net", "added", "removed", "addedSize", "removedSize")
	data.Headings = []heading{
		{Label: "Class", Text: true}, sortable(r, "Added", "added", data.Sort), sortable(r, "Removed", "removed", data.Sort),
		sortable(r, "Added size", "addedSize", data.Sort), sortable(r, "Removed size", "removedSize", data.Sort), sortable(r, "Net size", "net", data.Sort),
	}
	matches := matcher(data.Filter)
	var rows inspect.List[class.Change]
	rows, data.Pager = paged(r, "page", pageSize, func(page inspect.Page) inspect.List[class.Change] {
		return inspect.Select(changes, page, func(c *class.Change) (uint64, bool) { return changeScore(c, data.Sort), matches(c.Name) })
	})
	for _, c := range rows.Items {
		row := changeRow{c, link("instances", "class", c.Name)} // without ids, a change is of all classes with one name
		if r.series.madeAfter(since) != nil {
			row.URL = link("instances", "class", c.Key, "since", since+1)
		}
		data.Rows = append(data.Rows, row)
	}
	return &page{template: "comparison", title: "Comparison", data: data}, nil
}

func changeScore(c *class.Change, sort string) uint64 {
	switch sort {
	case "added":
		return uint64(c.AddedCount)
	case "removed":
		return uint64(c.RemovedCount)
	case "addedSize":
		return c.AddedSize
	case "removedSize":
		return c.RemovedSize
	}
	return uint64(c.SizeDelta()) + 1<<63 // losses come below zero
}
