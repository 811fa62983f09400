package explorer

import (
	"io"

	"github.com/heapscope/heapscope/render"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/inspect"
)

// why shows every independent holder of an object.
func why(r *request) (*page, error) {
	n, err := r.node("id")
	if err != nil {
		return nil, err
	}
	data := struct {
		Subject subject
		*inspect.Explanation
	}{subjectOf(r, n), explain(r, n)}
	return &page{template: "why", title: "Why " + data.Subject.title() + " is alive", data: data}, nil
}

func whyPicture(r *request) (*page, error) {
	n, err := r.node("id")
	if err != nil {
		return nil, err
	}
	x := r.explained.Load()
	if x == nil || x.Example.Node != n {
		x = explain(r, n)
	}
	return picture(r, func(w io.Writer) error { return render.WhyDOT(w, x) })
}

// explain tells no strings, as people save the picture for a bug report.
func explain(r *request, n snapshot.Node) *inspect.Explanation {
	x := r.Why(inspect.Target{Nodes: []snapshot.Node{n}}, false)
	r.explained.Store(x)
	return x
}
