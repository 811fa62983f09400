package explorer

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/inspect"
)

// request is a question about one snapshot of the series.
type request struct {
	*http.Request
	*heap
	series *Series
	view   string
	query  url.Values
}

// problem is a mistake in an address, in words for the person who opened it.
type problem struct {
	status  int
	message string
}

func (p *problem) Error() string { return p.message }

func notFound(format string, args ...any) error {
	return &problem{http.StatusNotFound, fmt.Sprintf(format, args...)}
}

func badAddress(format string, args ...any) error {
	return &problem{http.StatusBadRequest, fmt.Sprintf(format, args...)}
}

// node returns the node whose id a parameter has, or the root if there is no such parameter.
func (r *request) node(parameter string) (snapshot.Node, error) {
	if !r.query.Has(parameter) {
		return snapshot.Root, nil
	}
	text := r.query.Get(parameter)
	id, err := strconv.ParseUint(strings.TrimPrefix(text, "@"), 10, 32)
	if err != nil {
		return 0, badAddress("%q is not an object's id. An id is a number, such as @4711.", text)
	}
	n, ok := r.NodeOf(snapshot.ID(id))
	if !ok {
		return 0, notFound("This snapshot has no object @%d. It may have been made later, or collected before.", id)
	}
	return n, nil
}

// earlier returns the index of the earlier snapshot whose number a parameter has.
func (r *request) earlier(parameter string) (int, error) {
	number, err := strconv.Atoi(r.query.Get(parameter))
	if err != nil || number < 1 || number > r.index {
		return 0, notFound("There is no snapshot %q before this one.", r.query.Get(parameter))
	}
	return number - 1, nil
}

// choice returns a parameter's value if it is one of the choices, and otherwise the first of them.
func choice[T ~string](r *request, parameter string, choices ...T) T {
	return choices[max(slices.Index(choices, T(r.query.Get(parameter))), 0)]
}

// link returns a relative address. Its parameters are pairs of a name and a value.
func link(view string, parameters ...any) string {
	return withParameters(view, url.Values{}, parameters)
}

// changed returns this page's address with some parameters set, or removed where the value is nil.
func (r *request) changed(parameters ...any) string {
	return withParameters(r.view, r.URL.Query(), parameters)
}

func withParameters(view string, query url.Values, parameters []any) string {
	for pair := range slices.Chunk(parameters, 2) {
		if name := fmt.Sprint(pair[0]); pair[1] == nil {
			query.Del(name)
		} else {
			query.Set(name, fmt.Sprint(pair[1]))
		}
	}
	return (&url.URL{Path: view, RawQuery: query.Encode()}).String()
}

// pager leads to the other pages of a list. An address is "" where there is no such page.
type pager struct {
	From, To, Total             int // From and To count from 1
	Number, Pages               int
	First, Previous, Next, Last string
	Parameter                   string     // that has the page's number
	Others                      url.Values // the parameters that a jump to a page keeps
}

// paged asks for the page whose number a parameter has. A number past the end gives the last page.
func paged[T any](r *request, parameter string, size int, ask func(inspect.Page) inspect.List[T]) (inspect.List[T], pager) {
	asked, _ := strconv.ParseInt(r.query.Get(parameter), 10, 32) // anything else is the first page
	number := max(int(asked), 1)
	list := ask(inspect.Page{Offset: (number - 1) * size, Limit: size})
	pages := max((list.Total+size-1)/size, 1)
	if number > pages {
		number = pages
		list = ask(inspect.Page{Offset: (number - 1) * size, Limit: size})
	}
	p := pager{
		From: list.Offset + 1, To: list.Offset + len(list.Items), Total: list.Total,
		Number: number, Pages: pages, Parameter: parameter, Others: r.URL.Query(),
	}
	p.Others.Del(parameter)
	if number > 1 {
		p.First, p.Previous = r.changed(parameter, nil), r.changed(parameter, number-1)
	}
	if number < pages {
		p.Next, p.Last = r.changed(parameter, number+1), r.changed(parameter, pages)
	}
	return list, p
}

// heading is the top of a column. It has an address if the list can be sorted by it.
type heading struct {
	Label, URL string
	Sorted     string // the value of aria-sort
	Text       bool   // not numbers
}

// sortable returns the heading of the column that has a sort key. current is the key in use.
func sortable[T ~string](r *request, label string, key, current T) heading {
	h := heading{Label: label, URL: r.changed("sort", key, "page", nil)}
	if key == current {
		h.Sorted = "descending"
		if order := inspect.Order(key); order == inspect.ByDistance || order == inspect.AsStored {
			h.Sorted = "ascending"
		}
	}
	return h
}
