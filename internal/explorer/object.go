package explorer

import (
	"fmt"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/inspect"
)

// subject is the top of every page about one object.
type subject struct {
	inspect.Portrait
	Whole uint64 // the heap's size
	Age   string // when it was made, if the series tells
	Tabs  []option
}

func subjectOf(r *request, n snapshot.Node) subject {
	s := subject{Portrait: r.Examine(n), Whole: r.summary.TotalSize}
	if r.series.madeAfter(0) != nil {
		s.Age = "before snapshot 1"
		for i := 0; i < r.index && r.series.madeAfter(i)(s.ID); i++ {
			s.Age = fmt.Sprintf("between snapshots %d and %d", i+1, i+2)
		}
	}
	for _, tab := range [][2]string{{"References", "object"}, {"Why it is alive", "why"}, {"What it keeps", "dominators"}} {
		s.Tabs = append(s.Tabs, option{Label: tab[0], URL: link(tab[1], "id", s.ID), Current: tab[1] == r.view})
	}
	return s
}

func (s *subject) title() string { return fmt.Sprintf("%s @%d", s.Class, s.ID) }

// object shows a node's path, what refers to it and what it refers to.
func object(r *request) (*page, error) {
	const retainersShown = 10
	n, err := r.node("id")
	if err != nil {
		return nil, err
	}
	order := choice(r, "sort", inspect.AsStored, inspect.ByRetainedSize, inspect.ByShallowSize, inspect.ByDistance)
	data := struct {
		Subject               subject
		Retainers, Properties table
	}{
		subjectOf(r, n),
		newTable(r, retainerRows, "retainers", retainersShown, func(page inspect.Page) inspect.List[inspect.Reference] { return r.Retainers(n, page) }),
		newTable(r, propertyRows, "page", pageSize, func(page inspect.Page) inspect.List[inspect.Reference] { return r.Properties(n, order, page) }),
	}
	data.Properties.sortBy(r, order)
	data.Properties.Headings[0] = sortable(r, "Property", inspect.AsStored, order)
	data.Properties.Headings[0].Text, data.Retainers.Headings[0].Label = true, "Reference"
	return &page{template: "object page", title: data.Subject.title(), data: data}, nil
}

// dominators shows what a node, or the whole heap, keeps alive: as a treemap and as a tree.
func dominators(r *request) (*page, error) {
	const mostCrumbs, fineness, depth = 8, 120, 6
	n, err := r.node("id")
	if err != nil {
		return nil, err
	}
	data := struct {
		Subject *subject // nil for the root
		Chain   []inspect.Reference
		Omitted int
		Treemap treemap
		Table   table
	}{
		Treemap: layOut(r.Treemap(n, fineness, depth)),
		Table:   newTable(r, dominatedRows, "page", pageSize, func(page inspect.Page) inspect.List[inspect.Reference] { return r.Dominated(n, page) }),
	}
	title := "Dominators"
	if n != snapshot.Root {
		s := subjectOf(r, n)
		data.Subject, title = &s, "What "+s.title()+" keeps"
		data.Chain, data.Omitted = r.Dominators(n, mostCrumbs)
	}
	return &page{template: "dominators", title: title, data: data}, nil
}
