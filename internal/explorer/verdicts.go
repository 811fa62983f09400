package explorer

import (
	"io"

	"github.com/heapscope/heapscope/render"
	"github.com/heapscope/heapscope/snapshot/inspect"
)

// findings shows what diff found. Its paths are those of the last snapshot.
func findings(r *request) (*page, error) {
	if r.series.report == nil {
		return nil, notFound("Finding growth takes at least two snapshots. Give heapscope serve several, or a folder.")
	}
	if r.heap != r.series.last {
		return nil, notFound("The findings are in the last snapshot.")
	}
	return &page{template: "findings page", title: "Findings", data: r.series.report}, nil
}

func findingsPicture(r *request) (*page, error) {
	if _, err := findings(r); err != nil {
		return nil, err
	}
	return picture(r, func(w io.Writer) error { return render.DiffDOT(w, r.series.report) })
}

// suspects shows where one snapshot's memory piles up.
func suspects(r *request) (*page, error) {
	return &page{template: "suspects", title: "Suspects", data: struct {
		*inspect.Summary
		Alone bool
	}{r.summary, r.series.report == nil}}, nil
}
