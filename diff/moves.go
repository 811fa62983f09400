package diff

import (
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
)

// followMoves lets objects take their history along when all of them turn up at a new place. That
// happens whenever the program makes a shorter way to their holder, and would otherwise hide its
// growth, or look like growth. m is the map of the latest census.
func (s *series) followMoves(m *place.Map) {
	earlier, now := s.censuses[:len(s.censuses)-1], s.censuses[len(s.censuses)-1]
	before := earlier[len(earlier)-1]
	left := map[snapshot.ID]place.ID{} // the emptied places, by their oldest object
	for p := place.Top + 1; int(p) < len(before.tallies); p++ {
		if before.at(p).objects.all > 0 && now.at(p).objects.all == 0 && !s.places.Internal(p) {
			left[before.at(p).oldest] = p
		}
	}
	if len(left) == 0 {
		return
	}
	to := make([]place.ID, len(before.tallies))
	for n, p := range withIDs(m.Graph(), left) {
		if !m.IsPart(n) {
			to[p] = m.At(n)
		}
	}
	isNew := func(p place.ID) bool {
		for _, c := range earlier {
			if c.at(p).objects.all > 0 {
				return false
			}
		}
		return p > place.Top && now.at(p).objects.all > 0 && !s.places.Internal(p)
	}
	for p := place.Top + 1; int(p) < len(to); p++ {
		// What a holder has goes with it, though the oldest of that may have died.
		if holder := to[s.places.Parent(p)]; holder != place.Nowhere && now.at(p).objects.all == 0 {
			if same := s.places.SameStep(p, holder); isNew(same) {
				to[p] = same
			}
		}
		if !isNew(to[p]) {
			to[p] = place.Nowhere
		}
	}
	for _, c := range earlier {
		c.move(to, len(now.tallies))
	}
}

// move adds what c counted at each place p to to[p], unless that is Nowhere.
func (c *census) move(to []place.ID, places int) {
	for from, p := range to[:min(len(to), len(c.tallies))] {
		if p == place.Nowhere {
			continue
		}
		c.tallies = append(c.tallies, make([]tally, places-len(c.tallies))...)
		c.tallies[p].absorb(&c.tallies[from])
		if sample, ok := c.texts[place.ID(from)]; ok {
			c.texts[p] = sample
			delete(c.texts, place.ID(from))
		}
	}
}

func (t *tally) absorb(other *tally) {
	t.objects.absorb(other.objects)
	t.entries.absorb(other.entries)
	t.bytes += other.bytes
	t.entriesInOld += other.entriesInOld
	t.bytesInOld += other.bytesInOld
	t.textsStay = t.textsStay || other.textsStay
	*other = tally{}
}

func (c *cohorts) absorb(other cohorts) {
	*c = cohorts{c.all + other.all, c.old + other.old, c.original + other.original}
}
