package inspect

import (
	"math/bits"
	"slices"

	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
	"github.com/heapscope/heapscope/snapshot/retain"
)

// flood takes out of a set what some nodes lead to within it, and visits each.
func flood(g *snapshot.Graph, set column.Bits, starts []snapshot.Node, visit func(snapshot.Node)) {
	var stack []snapshot.Node
	for _, start := range starts {
		if !set.Has(uint32(start)) {
			continue
		}
		set.Remove(uint32(start))
		for stack = append(stack, start); len(stack) > 0; {
			n := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			visit(n)
			for _, link := range g.Out(n) {
				if to := link.To(); set.Has(uint32(to)) && retain.Keeps(link) {
					set.Remove(uint32(to))
					stack = append(stack, to)
				}
			}
		}
	}
}

// eachIn visits the members of a set in order, from one word of it up to another.
func eachIn[T ~uint32](set column.Bits, from, to int, visit func(T)) {
	for i, word := range set[from:to] {
		for ; word != 0; word &= word - 1 {
			visit(T((from+i)*64 + bits.TrailingZeros64(word)))
		}
	}
}

func sizeOf(g *snapshot.Graph, set column.Bits) (bytes uint64) {
	eachIn(set, 0, len(set), func(n snapshot.Node) { bytes += g.Sizes.Of(n) })
	return bytes
}

// doomed returns what would be freed if nothing outside a set referred to its nodes, these included.
// Only a node whose own path leads through the set can be.
func doomed(m *place.Map, incoming *retain.Incoming, set column.Bits) column.Bits {
	g, below := m.Graph(), slices.Clone(set)
	var stack []snapshot.Node
	eachIn(set, 0, len(set), func(start snapshot.Node) {
		for stack = append(stack, start); len(stack) > 0; {
			n := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for _, link := range g.Out(n) {
				if to := link.To(); !below.Has(uint32(to)) && m.From(to) == n {
					below.Add(uint32(to))
					stack = append(stack, to)
				}
			}
		}
	})
	beyond := make(column.Bits, len(set))
	for i := range beyond {
		beyond[i] = below[i] &^ set[i]
	}
	var heldElsewhere []snapshot.Node
	eachIn(beyond, 0, len(beyond), func(n snapshot.Node) {
		for _, retainer := range incoming.Of(n) {
			if !below.Has(uint32(retainer)) && m.At(retainer) != place.Nowhere {
				heldElsewhere = append(heldElsewhere, n)
				return
			}
		}
	})
	flood(g, beyond, heldElsewhere, func(n snapshot.Node) { below.Remove(uint32(n)) })
	return below
}

// weigh returns the bytes that cutting all the grips would free, and sets those that each would alone.
func (c *cargo) weigh(grips []*grip, alone []uint64) (together uint64) {
	all := doomed(c.Map, c.incoming, c.inside)
	if together = sizeOf(c.g, all); len(grips) == 1 {
		alone[0] = together
		return together
	}
	// Each grip claims what no earlier one has. Where it meets a claim, all that follows is shared.
	unclaimed, earlier := slices.Clone(all), c.newSet()
	claims := make([][]snapshot.Node, len(grips))
	var met []snapshot.Node
	meet := func(n snapshot.Node) {
		if earlier.Has(uint32(n)) {
			earlier.Remove(uint32(n))
			met = append(met, n)
		}
	}
	for i, g := range grips {
		for _, n := range g.members {
			meet(n)
		}
		flood(c.g, unclaimed, g.members, func(n snapshot.Node) {
			if claims[i] = append(claims[i], n); i == 0 {
				return
			}
			for _, link := range c.g.Out(n) {
				if retain.Keeps(link) {
					meet(link.To())
				}
			}
		})
		for _, n := range claims[i] {
			earlier.Add(uint32(n))
		}
	}
	flood(c.g, all, met, func(snapshot.Node) {})
	for i, claimed := range claims {
		for _, n := range claimed {
			if all.Has(uint32(n)) {
				alone[i] += c.g.Sizes.Of(n)
			}
		}
	}
	return together
}
