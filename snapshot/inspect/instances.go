package inspect

import (
	"strings"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/class"
)

// InstanceQuery picks some of the nodes that the Summary counts.
type InstanceQuery struct {
	// Class is the key of a class, or the name of one or several.
	Class string
	// Dominator, unless it is the root, keeps only the nodes that it dominates.
	Dominator snapshot.Node
	// Keep, if set, keeps only the nodes with certain ids. It is called from several goroutines.
	Keep  func(snapshot.ID) bool
	Order Order
}

// Instances returns the nodes of a class, each with the name that it goes by.
func (h *Heap) Instances(q InstanceQuery, page Page) List[Reference] {
	classes, sizes, score := h.Classes(), h.Retention(), h.scorer(q.Order)
	wanted := make([]bool, len(classes.Classes))
	for i, c := range classes.Classes {
		wanted[i] = isCalled(c, q.Class)
	}
	return h.held(rank(h.NodeCount(), page, func(r *ranking, from, to int) {
		for i, index := range classes.Of[from:to] {
			n := snapshot.Node(from + i)
			if wanted[index] && sizes.Shallow(n) > 0 && (q.Keep == nil || q.Keep(h.IDs[n])) &&
				(q.Dominator == snapshot.Root || sizes.Dominates(q.Dominator, n)) {
				r.add(score(n), uint32(n))
			}
		}
	}))
}

func isCalled(c class.Class, keyOrName string) bool {
	return strings.HasSuffix(keyOrName, c.Name) && (c.Name == keyOrName || c.Key() == keyOrName) // a key ends with the name
}

// ClassName returns the name of the class that has a key. Any other text is returned as it is.
func (h *Heap) ClassName(key string) string {
	for _, c := range h.Classes().Classes {
		if isCalled(c, key) {
			return c.Name
		}
	}
	return key
}
