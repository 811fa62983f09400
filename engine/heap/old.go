package heap

const (
	blockShift = 15
	blockSize  = 1 << blockShift
	blockWords = blockSize / WordSize
	// Larger cells get whole blocks to themselves.
	maxSmallWords = blockWords / 2
	maxClasses    = 64
)

// A block is unused, holds cells of one size class, or is part of a large cell.
type block struct {
	used  bool
	class uint8  // 0 for a large cell
	run   uint32 // on a large cell's first block, how many it has
	live  uint32 // cells marked in the latest cycle
}

type sizeClass struct {
	free    Value // a list through word 1
	words   int
	unswept []uint32 // blocks
}

// oldSpace allocates from size classes and sweeps their blocks on demand.
type oldSpace struct {
	region     *Region
	log        *Region
	base, span Value
	blocks     []block
	firstFree  int // no block before it is unused
	classes    [maxClasses]sizeClass
	classOf    [maxSmallWords + 1]uint8
	bytes      int
	// The unused blocks in this range are still to be returned to the system.
	discardFrom, discardTo int
	// black is the colour of marked and new cells. It flips as marking starts,
	// so that nothing has to clear marks.
	black Flags
}

func (s *oldSpace) init(log *Region) {
	s.log = log
	s.base, s.span = Value(s.region.Start), Value(s.region.End-s.region.Start)
	class := 0
	for words := HeaderWords; words <= maxSmallWords; words++ {
		if words > s.classes[class].words {
			class++
			// Exact up to 16 words, then an eighth apart, and as large as fits as often.
			size := min(words+(words-1)/16*2, maxSmallWords)
			if words > 16 {
				size = blockWords / (blockWords / size)
			}
			s.classes[class].words = size
		}
		s.classOf[words] = uint8(class)
	}
}

func (s *oldSpace) contains(v Value) bool  { return v-s.base < s.span }
func (s *oldSpace) blockOf(v Value) *block { return &s.blocks[(v-s.base)>>blockShift] }
func (s *oldSpace) address(b int) Value    { return s.base + Value(b)<<blockShift }
func (s *oldSpace) isBlack(v Value) bool   { return v.Header().Flags&flagColour == s.black }

func (s *oldSpace) allocate(words int) Value {
	s.bytes += words * WordSize
	if words > maxSmallWords {
		n := (words + blockWords - 1) / blockWords
		b := s.takeBlocks(n)
		s.blocks[b].run = uint32(n)
		return s.address(b)
	}
	c := &s.classes[s.classOf[words]]
	if c.free == 0 {
		s.refill(s.classOf[words])
	}
	v := c.free
	c.free = *word(uintptr(v) + 8)
	return v
}

func (s *oldSpace) refill(class uint8) {
	c := &s.classes[class]
	for c.free == 0 && len(c.unswept) > 0 {
		s.sweepBlock(c)
	}
	if c.free != 0 {
		return
	}
	b := s.takeBlocks(1)
	s.blocks[b].class = class
	size := uintptr(c.words * WordSize)
	first := uintptr(s.address(b))
	last := first + (blockSize/size-1)*size
	for p := first; p < last; p += size {
		*word(p), *word(p + 8) = 0, Value(p+size)
	}
	*word(last), *word(last + 8) = 0, 0
	c.free = Value(first)
}

// takeBlocks finds the first n unused blocks in a row.
func (s *oldSpace) takeBlocks(n int) int {
	for s.firstFree < len(s.blocks) && s.blocks[s.firstFree].used {
		s.firstFree++
	}
	start := s.firstFree
	for b := start; b < len(s.blocks) && b < start+n; b++ {
		if s.blocks[b].used {
			start = b + 1
		}
	}
	if end := start + n; end > len(s.blocks) {
		s.region.Commit(uintptr(s.address(end)))
		// The remembered set has room for every cell, so logging needs no check.
		s.log.Commit(s.log.Start + uintptr(end*blockSize/HeaderWords))
		s.blocks = append(s.blocks, make([]block, end-len(s.blocks))...)
	}
	for b := start; b < start+n; b++ {
		s.blocks[b] = block{used: true}
	}
	return start
}

func (s *oldSpace) freeBlocks(start, n int) {
	clear(s.blocks[start : start+n])
	s.firstFree = min(s.firstFree, start)
}

// startSweep frees the blocks in which nothing was marked and queues those
// that are partly dead. It returns the bytes of the small blocks that remain
// and of their dead cells.
func (s *oldSpace) startSweep() (held, wasted int) {
	for i := range s.classes {
		s.classes[i].free, s.classes[i].unswept = 0, s.classes[i].unswept[:0]
	}
	// Backwards, so that the lowest blocks are swept and filled first.
	for i := len(s.blocks) - 1; i >= 0; i-- {
		b := s.blocks[i]
		switch {
		case b.live == 0 && b.run > 0:
			s.freeBlocks(i, int(b.run))
		case b.class == 0:
		case b.live == 0:
			s.freeBlocks(i, 1)
		default:
			c := &s.classes[b.class]
			held += blockSize
			if dead := blockWords/c.words - int(b.live); dead > 0 {
				wasted += dead * c.words * WordSize
				c.unswept = append(c.unswept, uint32(i))
			}
		}
	}
	return held, wasted
}

// sweep sweeps up to n blocks and reports whether none is left.
func (s *oldSpace) sweep(n int) bool {
	for i := range s.classes {
		for c := &s.classes[i]; len(c.unswept) > 0; n-- {
			if n == 0 {
				return false
			}
			s.sweepBlock(c)
		}
	}
	return true
}

func (s *oldSpace) sweepBlock(c *sizeClass) {
	first := s.address(int(c.unswept[len(c.unswept)-1]))
	c.unswept = c.unswept[:len(c.unswept)-1]
	size, free := Value(c.words*WordSize), c.free
	for v := first + (blockSize/size-1)*size; v >= first; v -= size {
		if v.Kind() == kindFree || !s.isBlack(v) {
			*word(uintptr(v)), *word(uintptr(v) + 8) = 0, free
			free = v
		}
	}
	c.free = free
}

// eachIn visits the cells of a block that are in use, dead ones too until it is swept.
func (s *oldSpace) eachIn(i int, visit func(Value)) {
	b, first := s.blocks[i], s.address(i)
	if b.run > 0 {
		visit(first)
	}
	if b.class == 0 {
		return
	}
	size := Value(s.classes[b.class].words * WordSize)
	for v := first; v+size <= first+blockSize; v += size {
		if v.Kind() > kindForwarded {
			visit(v)
		}
	}
}

// startDiscarding plans to return the memory of unused blocks to the system,
// except for the first keep bytes, which would soon be faulted in again.
func (s *oldSpace) startDiscarding(keep int) {
	for s.discardFrom = s.firstFree; s.discardFrom < len(s.blocks) && keep > 0; s.discardFrom++ {
		if !s.blocks[s.discardFrom].used {
			keep -= blockSize
		}
	}
	s.discardTo = len(s.blocks)
}

// discard returns up to n of those blocks, and reports whether none is left.
func (s *oldSpace) discard(n int) bool {
	const shortestRun = 16
	for ; s.discardFrom < s.discardTo && n > 0; s.discardFrom++ {
		start := s.discardFrom
		for s.discardFrom < s.discardTo && !s.blocks[s.discardFrom].used && s.discardFrom-start < n {
			s.discardFrom++
		}
		if run := s.discardFrom - start; run >= shortestRun {
			s.region.Discard(uintptr(s.address(start)), uintptr(s.address(s.discardFrom)))
			n -= run
		}
	}
	return s.discardFrom >= s.discardTo
}
