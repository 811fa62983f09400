package column

import "math/bits"

// Bits is a set of small numbers.
type Bits []uint64

// NewBits returns an empty set with room for the numbers below n.
func NewBits(n int) Bits { return Make[uint64](n/64 + 1) }

// Has reports whether i is in the set.
func (b Bits) Has(i uint32) bool { return b[i/64]&(1<<(i%64)) != 0 }

// Add puts i in the set.
func (b Bits) Add(i uint32) { b[i/64] |= 1 << (i % 64) }

// Remove takes i out of the set.
func (b Bits) Remove(i uint32) { b[i/64] &^= 1 << (i % 64) }

// Ranks numbers the members of a set, which must not change meanwhile.
type Ranks struct {
	set    Bits
	before []uint32 // the number of members in the words before each
}

// Ranks returns the ranks of b's members, and how many there are.
func (b Bits) Ranks() (Ranks, int) {
	before, count := Make[uint32](len(b)), 0
	for i, word := range b {
		before[i] = uint32(count)
		count += bits.OnesCount64(word)
	}
	return Ranks{b, before}, count
}

// Of returns the number of members below i.
func (r Ranks) Of(i uint32) int {
	return int(r.before[i/64]) + bits.OnesCount64(r.set[i/64]&(1<<(i%64)-1))
}
