package diff

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
)

// series is what is kept of the snapshots: a census of each, and the last one whole.
type series struct {
	places   *place.Table
	censuses []*census
	last     *place.Map
	// beforeLast is kept only for the comparison of classes.
	beforeLast *snapshot.Graph

	sameIDs, lastTwoShareIDs bool
	// aged says that an id also tells in which interval its object was made.
	aged bool

	notes, notChecked []string
	seed              maphash.Seed
}

// readSeries counts the snapshots in the order given. If that turns out to be wrong, or to have a
// snapshot twice, it counts them again in the right one.
func readSeries(ctx context.Context, sources []Source, keepBeforeLast bool) (*series, error) {
	var notes []string
	for {
		s, identities, err := countInOrder(ctx, sources, keepBeforeLast)
		if err != nil {
			return nil, err
		}
		corrected, note := s.correct(sources, identities)
		if note != "" {
			notes = append(notes, note)
		}
		if corrected == nil {
			s.notes = append(notes, s.notes...)
			return s, nil
		}
		sources = corrected
	}
}

// countInOrder reads each snapshot while it counts the one before.
func countInOrder(ctx context.Context, sources []Source, keepBeforeLast bool) (*series, []identity, error) {
	s := &series{places: place.NewTable(), sameIDs: true, aged: true, seed: maphash.MakeSeed()}
	var identities []identity
	next := readAhead(ctx, sources[0])
	for i, source := range sources {
		g, err := next()
		if err != nil {
			return nil, nil, err
		}
		if i+1 < len(sources) {
			// No two graphs fit the same gaps, so those of a long series would add up.
			if i > 0 {
				debug.FreeOSMemory()
			}
			next = readAhead(ctx, sources[i+1])
		}
		identities = append(identities, identify(s.seed, g))
		if i > 0 {
			s.lastTwoShareIDs = identities[i-1].sharesIDs(s.seed, g)
			s.sameIDs = s.sameIDs && s.lastTwoShareIDs
		}
		s.aged = s.aged && s.sameIDs && !g.FromBun()
		if caveat := g.Caveat(); caveat != "" && !slices.Contains(s.notes, caveat) {
			s.notes = append(s.notes, caveat)
			s.notChecked = append(s.notChecked, "what Maps and Sets hold: Bun's snapshots leave it out")
		}
		m := place.NewMap(g, s.places)
		s.count(m, source.Name, &identities[i])
		switch {
		case i == len(sources)-1:
			s.last = m
		case i == len(sources)-2 && keepBeforeLast:
			s.beforeLast = g
		}
	}
	if !s.sameIDs {
		s.notes = append(s.notes, "The snapshots do not share object ids: they are from different processes, "+
			"or the ids were reset between them. They were compared by counts, in the order given.")
	}
	if !s.aged {
		s.notChecked = append(s.notChecked, "whether the objects that were added also stay: that takes ids that last")
	}
	return s, identities, nil
}

func readAhead(ctx context.Context, source Source) func() (*snapshot.Graph, error) {
	var g *snapshot.Graph
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		g, err = source.Read(ctx)
	}()
	return func() (*snapshot.Graph, error) {
		<-done
		return g, err
	}
}

// correct returns a better series than the one that was counted, or nil, and what to tell the user.
func (s *series) correct(sources []Source, identities []identity) ([]Source, string) {
	for i := range identities {
		first := slices.IndexFunc(identities, func(other identity) bool { return other.fingerprint == identities[i].fingerprint })
		if first == i {
			continue
		}
		note := fmt.Sprintf("%s and %s are the same snapshot", sources[first].Name, sources[i].Name)
		if len(sources) == 2 {
			s.notChecked = append(s.notChecked, "growth: that takes two different snapshots")
			return nil, note + ", so nothing can have grown."
		}
		return slices.Delete(slices.Clone(sources), i, i+1), note + ", which was counted once."
	}
	order := make([]int, len(sources))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(identities[a].moment(), identities[b].moment()) })
	if !s.aged || slices.IsSorted(order) {
		return nil, ""
	}
	sorted, names := make([]Source, len(order)), make([]string, len(order))
	for i, from := range order {
		sorted[i], names[i] = sources[from], sources[from].Name
	}
	return sorted, "The snapshots were not given in the order in which they were taken, and were read as: " + strings.Join(names, ", ") + "."
}
