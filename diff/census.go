package diff

import (
	"hash/maphash"
	"slices"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
)

// census is the count of one snapshot.
type census struct {
	Snapshot
	horizon horizon
	tallies []tally // indexed by place.ID, for the places known by then

	// texts samples the strings of each place. It is dropped once the next census has used it.
	texts map[place.ID][]uint64
}

// tally counts what is at one place. An object is old if the snapshot before saw it, and original
// if the first one did.
type tally struct {
	objects cohorts
	entries cohorts // what the objects hold as collections, wherever that has its own place
	bytes   int64
	oldest  snapshot.ID // of the objects

	// The shares of the old objects, which show growth within collections that stay.
	entriesInOld int32
	bytesInOld   int64

	// textsStay says that the strings of the snapshot before are still there, perhaps as copies.
	textsStay bool
}

type cohorts struct{ all, old, original int32 }

// add counts an object without a branch, as old and new ones come in no order.
func (c *cohorts) add(id snapshot.ID, previous, first *horizon) {
	c.all++
	c.old += one(previous.saw(id))
	c.original += one(first.saw(id))
}

func one(b bool) int32 {
	if b {
		return 1
	}
	return 0
}

func (c *census) at(p place.ID) *tally {
	if int(p) < len(c.tallies) {
		return &c.tallies[p]
	}
	return &tally{}
}

// count adds the census of the next snapshot to the series.
func (s *series) count(m *place.Map, file string, i *identity) {
	c := &census{Snapshot: Snapshot{file, i.size, i.nodes}, horizon: i.horizon, tallies: make([]tally, s.places.Len())}
	before := c // in the first snapshot everything is old and original
	if len(s.censuses) > 0 {
		before = s.censuses[len(s.censuses)-1]
	}
	s.censuses = append(s.censuses, c)
	g, previous, first := m.Graph(), &before.horizon, &s.censuses[0].horizon
	for i, nodeType := range g.Types {
		n := snapshot.Node(i)
		t, size, owner := &c.tallies[m.At(n)], int64(g.Sizes.Of(n)), n
		if m.IsPart(n) && !nodeType.IsString() {
			owner = m.From(n)
		}
		old := one(previous.saw(g.IDs[owner]))
		t.bytes += size
		t.bytesInOld += size * int64(old)
		if m.IsPart(n) {
			continue
		}
		if t.objects.all == 0 || g.IDs[n] < t.oldest {
			t.oldest = g.IDs[n]
		}
		t.objects.add(g.IDs[n], previous, first)
		if nodeType == snapshot.Object || nodeType == snapshot.Closure {
			for entry := range m.Entries(n) {
				t.entries.add(g.IDs[entry], previous, first)
				t.entriesInOld += old
			}
		}
	}
	if before != c && s.lastTwoShareIDs {
		s.followMoves(m)
	}
	s.compareTexts(m, before, c)
}

// compareTexts finds the places whose strings were replaced by equal ones. State that is copied on
// every change has no object that survives, but its text does.
func (s *series) compareTexts(m *place.Map, before, c *census) {
	const sampled, longest = 16, 256
	g := m.Graph()
	hash := func(n snapshot.Node) uint64 {
		text := g.Strings.Raw(g.Names[n])
		return maphash.Bytes(s.seed, text[:min(len(text), longest)])
	}
	missing := make([][]uint64, len(c.tallies))
	for p, sample := range before.texts {
		if now, then := c.at(p), before.at(p); now.bytes > then.bytes && now.objects.old < then.objects.all/2+1 {
			missing[p] = slices.Clone(sample)
		}
	}
	taken := make([]uint8, len(c.tallies))
	texts := map[place.ID][]uint64{}
	for i, nodeType := range g.Types {
		if nodeType != snapshot.String {
			continue
		}
		n := snapshot.Node(i)
		if m.IsPart(n) && len(g.Strings.Raw(g.Names[n])) < longest {
			continue // a piece of a template is in every string that was made from it
		}
		p := m.At(n)
		if len(missing[p]) > 0 {
			text := hash(n)
			missing[p] = slices.DeleteFunc(missing[p], func(h uint64) bool { return h == text })
		}
		if taken[p] < sampled && s.places.Strings(p) {
			taken[p]++
			texts[p] = append(texts[p], hash(n))
		}
	}
	for p, sample := range before.texts {
		// A few words that recur, such as the names of methods, are no sign of survival.
		distinct := len(slices.Compact(slices.Sorted(slices.Values(sample))))
		c.tallies[p].textsStay = missing[p] != nil && len(missing[p]) <= len(sample)/4 && distinct > len(sample)*3/4
	}
	before.texts, c.texts = nil, texts
}
