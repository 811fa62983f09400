package snapshot

import "github.com/heapscope/heapscope/internal/column"

// ByID returns the nodes in the order of their ids.
func (g *Graph) ByID() []Node {
	pairs := column.Make[uint64](g.NodeCount())
	for n, id := range g.IDs {
		pairs[n] = uint64(id)<<32 | uint64(n)
	}
	nodes := column.Make[Node](len(pairs))
	for i, pair := range sortedBy(pairs, func(pair uint64) uint32 { return uint32(pair >> 32) }) {
		nodes[i] = Node(pair)
	}
	return nodes
}

// sortedBy is a stable radix sort. It uses items as scratch space.
func sortedBy[T any](items []T, key func(T) uint32) []T {
	const bits, digits = 11, 3
	var starts [digits][1 << bits]int
	for _, item := range items {
		k := key(item)
		starts[0][k%(1<<bits)]++
		starts[1][k>>bits%(1<<bits)]++
		starts[2][k>>(2*bits)]++
	}
	spare := column.Make[T](len(items))
	for digit := range digits {
		start := &starts[digit]
		if start[0] == len(items) {
			continue
		}
		total := 0
		for value, count := range start {
			start[value], total = total, total+count
		}
		for _, item := range items {
			value := key(item) >> (digit * bits) % (1 << bits)
			spare[start[value]] = item
			start[value]++
		}
		items, spare = spare, items
	}
	return items
}
