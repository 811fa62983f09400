package explorer

import (
	"fmt"
	"math"
	"strings"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/class"
	"github.com/heapscope/heapscope/snapshot/inspect"
)

// pageSize is the number of rows of a list that has a page to itself.
const pageSize = 100

// classTable is a page of the Summary view.
type classTable struct {
	Headings []heading
	Rows     []class.Row
	Pager    pager
	Whole    uint64 // the heap's size
	Filter   string
	Sort     inspect.Order
}

func classes(r *request) (*page, error) {
	return &page{template: "classes", title: "Classes", data: classesNamed(r, r.query.Get("filter"), "page", pageSize)}, nil
}

// classesNamed lists the classes whose names contain filter, in any case.
func classesNamed(r *request, filter, parameter string, size int) classTable {
	const byCount inspect.Order = "count"
	order := choice(r, "sort", inspect.ByRetainedSize, inspect.ByShallowSize, inspect.ByDistance, byCount)
	matches := matcher(filter)
	rows, pager := paged(r, parameter, size, func(page inspect.Page) inspect.List[class.Row] {
		return inspect.Select(r.summary.Classes, page, func(c *class.Row) (uint64, bool) {
			score := c.RetainedSize
			switch order {
			case inspect.ByShallowSize:
				score = c.ShallowSize
			case inspect.ByDistance:
				score = uint64(math.MaxUint32 - uint32(c.Distance))
			case byCount:
				score = uint64(c.Count)
			}
			return score, matches(c.Name)
		})
	})
	return classTable{
		Headings: []heading{
			{Label: "Class", Text: true}, sortable(r, "Count", byCount, order), sortable(r, "Distance", inspect.ByDistance, order),
			sortable(r, "Shallow", inspect.ByShallowSize, order), sortable(r, "Retained", inspect.ByRetainedSize, order),
		},
		Rows: rows.Items, Pager: pager, Whole: r.summary.TotalSize, Filter: filter, Sort: order,
	}
}

func matcher(filter string) func(name string) bool {
	filter = strings.ToLower(strings.TrimSpace(filter))
	return func(name string) bool { return filter == "" || strings.Contains(strings.ToLower(name), filter) }
}

// instances lists a class's nodes: all, those made since a snapshot, or those under a dominator.
func instances(r *request) (*page, error) {
	var data struct {
		Name  string
		Ages  []option
		Under *inspect.Item
		All   string // the address of this list without Under
		Table table
	}
	under, err := r.node("under")
	if err != nil {
		return nil, err
	}
	q := inspect.InstanceQuery{
		Class: r.query.Get("class"), Dominator: under,
		Order: choice(r, "sort", inspect.ByRetainedSize, inspect.ByShallowSize, inspect.ByDistance),
	}
	since := -1
	if r.query.Has("since") {
		if since, err = r.earlier("since"); err != nil {
			return nil, err
		}
		if q.Keep = r.series.madeAfter(since); q.Keep == nil {
			return nil, notFound("These snapshots do not share object ids, so they cannot tell when an object was made.")
		}
	}
	data.Name, data.Ages = r.ClassName(q.Class), ages(r, since)
	if under != snapshot.Root {
		item := r.ItemOf(under)
		data.Under, data.All = &item, r.changed("under", nil, "page", nil)
	}
	data.Table = newTable(r, propertyRows, "page", pageSize, func(page inspect.Page) inspect.List[inspect.Reference] { return r.Instances(q, page) })
	data.Table.sortBy(r, q.Order)
	return &page{template: "instances", title: "Instances of " + data.Name, section: "classes", data: data}, nil
}

// ages offers to list only the objects that were made after an earlier snapshot.
func ages(r *request, since int) []option {
	if r.index == 0 || r.series.madeAfter(0) == nil {
		return nil
	}
	options := []option{{Label: "All", URL: r.changed("since", nil, "page", nil), Current: since < 0}}
	for i := range r.index {
		options = append(options, option{Label: fmt.Sprintf("Made after #%d", i+1), URL: r.changed("since", i+1, "page", nil), Current: i == since})
	}
	return options
}
