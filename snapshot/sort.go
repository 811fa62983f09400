package snapshot

import "github.com/heapscope/heapscope/internal/column"

// ByID returns the nodes in the order of their ids, by a stable radix sort.
func (g *Graph) ByID() []Node {
	const bits, digits = 11, 3
	type pair struct {
		id   ID
		node Node
	}
	var starts [digits][1 << bits]int
	pairs, spare := column.Make[pair](g.NodeCount()), column.Make[pair](g.NodeCount())
	for n, id := range g.IDs {
		pairs[n] = pair{id, Node(n)}
		starts[0][id%(1<<bits)]++
		starts[1][id>>bits%(1<<bits)]++
		starts[2][id>>(2*bits)]++
	}
	for digit := range digits {
		start := &starts[digit]
		if start[0] == len(pairs) {
			continue
		}
		total := 0
		for value, count := range start {
			start[value], total = total, total+count
		}
		for _, p := range pairs {
			value := p.id >> (digit * bits) % (1 << bits)
			spare[start[value]] = p
			start[value]++
		}
		pairs, spare = spare, pairs
	}
	column.Release(spare)
	nodes := column.Make[Node](len(pairs))
	for i, p := range pairs {
		nodes[i] = p.node
	}
	column.Release(pairs)
	return nodes
}
