package snapshot

import (
	"bytes"
	"fmt"

	"github.com/heapscope/heapscope/internal/column"
)

// A WeakMap entry is two internal edges to the value, one from the key and one from the table.
// Both are named
//
//	N / part of key (K @id) -> value (V @id) pair in WeakMap (table @id)
//
// and only N differs.
const (
	pairKey   = " / part of key ("
	pairValue = ") -> value ("
	pairTable = ") pair in WeakMap (table @"
)

// PairName returns the name of an edge of a WeakMap entry. index is the edge's place among its
// node's edges, from 1; key and value are node names.
func PairName(index int, key string, keyID ID, value string, valueID, tableID ID) string {
	return fmt.Sprintf("%d%s%s @%d%s%s @%d%s%d)", index, pairKey, key, keyID, pairValue, value, valueID, pairTable, tableID)
}

// Pair returns what the names of the two edges of a WeakMap entry have in common, and the id of
// the table. e's type must be WeakKeyEdge or WeakTableEdge.
func (g *Graph) Pair(e Edge) (common []byte, table ID) {
	common, table, _ = parsePair(g.Strings.Raw(g.EdgeNames[e]))
	return common, table
}

func parsePair(name []byte) (common []byte, table ID, ok bool) {
	start := 0
	for start < len(name) && isDigit(name[start]) {
		start++
	}
	common = name[start:]
	if start == 0 || !bytes.HasPrefix(common, []byte(pairKey)) || name[len(name)-1] != ')' {
		return nil, 0, false
	}
	end, scale := len(name)-1, ID(1)
	for ; isDigit(name[end-1]); end-- {
		table += scale * ID(name[end-1]-'0')
		scale *= 10
	}
	return common, table, bytes.HasSuffix(name[:end], []byte(pairTable))
}

func isDigit(c byte) bool { return c-'0' < 10 }

// markPairs gives the edges of WeakMap entries their own types, so that no traversal reads names.
func (g *Graph) markPairs() {
	const shortest = uint32(len(pairKey + pairValue + pairTable))
	long := column.NewBits(g.Strings.Len())
	for name, at := range g.Strings.spans {
		if at.to-at.from > shortest {
			long.Add(uint32(name))
		}
	}
	column.Split(g.EdgeCount(), func(from, to int) {
		names := g.EdgeNames[from:to]
		owner := g.From(Edge(from))
		for i, link := range g.Links[from:to] {
			// The name is tested first: it nearly always fails, which the processor can predict.
			name := uint32(names[i])
			if int(name/64) >= len(long) || !long.Has(name) || link.Type() != InternalEdge {
				continue
			}
			_, table, ok := parsePair(g.Strings.Raw(Name(name)))
			if !ok {
				continue
			}
			e := Edge(from + i)
			for g.FirstEdge[owner+1] <= e {
				owner++
			}
			if g.IDs[owner] == table {
				g.Links[e] = NewLink(WeakTableEdge, link.To())
			} else {
				g.Links[e] = NewLink(WeakKeyEdge, link.To())
			}
		}
	})
}
