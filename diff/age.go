package diff

import "github.com/heapscope/heapscope/snapshot"

// MadeAfter returns a test of whether an object was made after Snapshots[i] was taken. It returns
// nil if the ids of this series do not tell.
func (r *Report) MadeAfter(i int) func(snapshot.ID) bool {
	if r.horizons == nil {
		return nil
	}
	return func(id snapshot.ID) bool { return !r.horizons[i].saw(id) }
}
