package column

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
