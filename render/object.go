package render

import (
	"fmt"
	"io"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/inspect"
	"github.com/heapscope/heapscope/snapshot/place"
)

func idText(id snapshot.ID) string { return fmt.Sprint("@", id) }

// ObjectText writes one object with its path, and some of the references from it and to it.
func ObjectText(w io.Writer, p *inspect.Portrait, properties, retainers []inspect.Reference, opts TextOptions) error {
	t := newTerminal(w, opts)
	t.line("%s %s retains %s, of which %s is its own", t.strong.Render(objectName(p.Object)), idText(p.ID), size(p.RetainedSize), size(p.ShallowSize))
	if p.Location != nil {
		t.field("Defined", t.position(p.Location))
	}
	if p.Text != "" {
		t.field("Text", clip(p.Text, 500))
	}
	if len(p.Path) > 0 {
		t.trace(&place.Trace{Root: p.Root, Path: p.Path}, 1)
	}
	t.references("Refers to", properties)
	t.references("Referred to by", retainers)
	return t.flush()
}

func (t *terminal) references(heading string, references []inspect.Reference) {
	if len(references) == 0 {
		return
	}
	rows := [][]string{{"Retained", "Id", "Through", heading}}
	for _, r := range references {
		edge := clip(r.Edge, 40)
		if r.Kind == inspect.WeakReference || r.Kind == inspect.InternalReference {
			edge += " (" + string(r.Kind) + ")"
		}
		rows = append(rows, []string{size(r.RetainedSize), idText(r.ID), edge, objectName(r.Object) + " " + clip(r.Preview, 60)})
	}
	t.line("")
	t.table(rows, 2)
}
