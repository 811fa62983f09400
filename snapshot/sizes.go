package snapshot

import (
	"maps"
	"math"

	"github.com/heapscope/heapscope/internal/column"
)

// Sizes is a column of byte counts, indexed by Node. It spends 32 bits on each, and keeps the few
// that need more apart.
type Sizes struct {
	small []uint32
	large map[Node]uint64
}

const inLarge = math.MaxUint32

// Of returns n's size.
func (s *Sizes) Of(n Node) uint64 {
	if size := s.small[n]; size != inLarge {
		return uint64(size)
	}
	return s.large[n]
}

// Set changes n's size.
func (s *Sizes) Set(n Node, size uint64) {
	s.small[n] = uint32(min(size, inLarge))
	if size >= inLarge {
		if s.large == nil {
			s.large = map[Node]uint64{}
		}
		s.large[n] = size
	}
}

// Clone returns a copy that can be changed without changing s.
func (s *Sizes) Clone() Sizes {
	return Sizes{small: column.Resize(s.small, len(s.small)), large: maps.Clone(s.large)}
}
