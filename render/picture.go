package render

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/dominikbraun/graph"

	"github.com/heapscope/heapscope/snapshot/place"
)

// mostBoxes keeps a picture readable at a glance.
const mostBoxes = 25

// picture is a condensed retainer graph. Paths that share an object share its box.
type picture struct {
	graph  graph.Graph[string, *box]
	boxes  int
	arrows int
}

// box is an object, a root, or a whole group of leaked objects.
type box struct {
	key   string
	order int
	look  boxLook
	title string
	lines []string
}

type boxLook uint8

const (
	objectBox boxLook = iota
	rootBox
	scopeBox
	groupBox
)

// arrow is a reference.
type arrow struct {
	from, to *box
	order    int
	look     arrowLook
	lines    []string
}

type arrowLook uint8

// An arrow that is drawn twice keeps the later of these looks.
const (
	plainArrow arrowLook = iota
	omittedArrow
	weakArrow
	loopArrow
	otherCutArrow
	cutArrow
)

func newPicture() *picture {
	return &picture{graph: graph.New(func(b *box) string { return b.key }, graph.Directed())}
}

// add returns the box with b's key, which is b if there was none.
func (p *picture) add(b *box) *box {
	b.order = p.boxes
	if err := p.graph.AddVertex(b); errors.Is(err, graph.ErrVertexAlreadyExists) {
		b, _ = p.graph.Vertex(b.key)
	} else {
		p.boxes++
	}
	return b
}

func (p *picture) addRoot(root place.Root) *box {
	b := &box{key: "root " + string(root.Kind) + root.Name, look: rootBox, title: rootName(root)}
	if root.Kind == place.ScriptRoot {
		b.lines = []string{"top-level variables"}
	}
	return p.add(b)
}

func objectKey(o place.Object) string { return fmt.Sprint("object ", o.Node) }

func (p *picture) addObject(o place.Object) *box {
	b := &box{key: objectKey(o), title: objectName(o)}
	if o.Class == "(scope)" {
		b.look = scopeBox
	}
	if inProgram(o.Location) {
		b.lines = []string{shortPosition(o.Location)}
	}
	return p.add(b)
}

// join draws an arrow, or merges it with the one that already joins the two boxes.
func (p *picture) join(from, to *box, look arrowLook, lines ...string) {
	a := &arrow{from, to, p.arrows, look, lines}
	if err := p.graph.AddEdge(from.key, to.key, graph.EdgeData(a)); err == nil {
		p.arrows++
	} else if edge, err := p.graph.Edge(from.key, to.key); err == nil {
		if drawn := edge.Properties.Data.(*arrow); look > drawn.look {
			drawn.look, drawn.lines = look, lines
		}
	}
}

// missing returns how many boxes drawing some steps would add.
func (p *picture) missing(steps []place.Step) int {
	count := 0
	for _, step := range steps {
		if _, err := p.graph.Vertex(objectKey(step.Object)); err != nil {
			count++
		}
	}
	return count
}

// drawSteps draws a path onward from a box. A loop's last step leads back to where the loop began.
// cut draws the reference to cut. drawSteps returns the box at which the path ends.
func (p *picture) drawSteps(at *box, steps []place.Step, cut func(from, to *box, step place.Step)) *box {
	var loopStart *box
	for i, step := range steps {
		look, lines := plainArrow, []string{edgeName(step)}
		switch step.Kind {
		case omitted:
			look = omittedArrow
		case place.WeakStep:
			look = weakArrow
		}
		if step.Repeat > 1 && loopStart == nil {
			loopStart = at
		}
		to := loopStart
		if closes := step.Repeat > 1 && (i+1 == len(steps) || steps[i+1].Repeat != step.Repeat); closes {
			look, lines, loopStart = loopArrow, append(lines, "× "+number(step.Repeat)), nil
		} else {
			to = p.addObject(step.Object)
		}
		if step.Cut {
			cut(at, to, step)
		} else {
			p.join(at, to, look, lines...)
		}
		at = to
	}
	return at
}

// contents returns the boxes and arrows in the order in which they were drawn.
func (p *picture) contents() (boxes []*box, arrows []*arrow, err error) {
	adjacent, err := p.graph.AdjacencyMap()
	for key, edges := range adjacent {
		b, _ := p.graph.Vertex(key)
		boxes = append(boxes, b)
		for _, edge := range edges {
			arrows = append(arrows, edge.Properties.Data.(*arrow))
		}
	}
	slices.SortFunc(boxes, func(a, b *box) int { return cmp.Compare(a.order, b.order) })
	slices.SortFunc(arrows, func(a, b *arrow) int { return cmp.Compare(a.order, b.order) })
	return boxes, arrows, err
}
