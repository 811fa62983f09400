package explorer

import (
	"strconv"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/inspect"
)

// relation is what opening a row shows.
type relation string

const (
	propertyRows  relation = "properties"
	retainerRows  relation = "retainers"
	dominatedRows relation = "dominated"
)

// rows is some nodes, each of which may open to show more.
type rows struct {
	Relation relation
	Rows     []row
	Whole    uint64 // the heap's size

	// In an opened row: the address of the next ones, and how many remain.
	More      string
	Remaining int
}

type row struct {
	inspect.Reference
	Opens string // the address of the rows inside; "" if there are none
}

// table is a page of rows at the top level.
type table struct {
	Headings []heading
	Body     rows
	Pager    pager
}

func newTable(r *request, opens relation, parameter string, size int, ask func(inspect.Page) inspect.List[inspect.Reference]) table {
	list, pager := paged(r, parameter, size, ask)
	headings := []heading{{Label: "Object", Text: true}, {Label: "Distance"}, {Label: "Shallow"}, {Label: "Retained"}}
	return table{headings, newRows(r, opens, list.Items), pager}
}

// sortBy makes the columns of numbers sortable.
func (t *table) sortBy(r *request, current inspect.Order) {
	for i, order := range []inspect.Order{inspect.ByDistance, inspect.ByShallowSize, inspect.ByRetainedSize} {
		t.Headings[i+1] = sortable(r, t.Headings[i+1].Label, order, current)
	}
}

func newRows(r *request, opens relation, references []inspect.Reference) rows {
	made := rows{Relation: opens, Whole: r.summary.TotalSize}
	for _, reference := range references {
		next, n := row{Reference: reference}, reference.Node
		if opens == propertyRows && len(r.Out(n)) > 0 && r.Types[n] != snapshot.String ||
			opens == retainerRows && n != snapshot.Root || opens == dominatedRows && r.Dominates(n) {
			next.Opens = link("rows", "of", opens, "id", reference.ID)
		}
		made.Rows = append(made.Rows, next)
	}
	return made
}

// moreRows answers the script that opens a row.
func moreRows(r *request) (*page, error) {
	n, err := r.node("id")
	if err != nil {
		return nil, err
	}
	const atFirst = 20
	offset, _ := strconv.Atoi(r.query.Get("offset")) // none is 0
	wanted := inspect.Page{Offset: offset, Limit: pageSize}
	if offset == 0 {
		wanted.Limit = atFirst
	}
	var list inspect.List[inspect.Reference]
	of := choice(r, "of", propertyRows, retainerRows, dominatedRows)
	switch of {
	case propertyRows:
		list = r.Properties(n, inspect.AsStored, wanted)
	case retainerRows:
		list = r.Retainers(n, wanted)
	case dominatedRows:
		list = r.Dominated(n, wanted)
	}
	more, shown := newRows(r, of, list.Items), list.Offset+len(list.Items)
	if shown < list.Total {
		more.More, more.Remaining = r.changed("offset", shown), list.Total-shown
	}
	return &page{template: "rows", data: more}, nil
}
