package capture

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"
)

const (
	// snapshotCost is the memory that V8 needs for each object while it takes a snapshot,
	// outside its heap, measured on Node 18 to 26.
	snapshotCost = 550
	// objectSize is the average in a heap of small objects. Other heaps cost less.
	objectSize = 40
)

// memory is what the guard knows of a program.
type memory struct {
	// SmallObjects are the heap's bytes, less the spaces that hold few objects for their size.
	SmallObjects float64
	// Available is what the program can still allocate, or 0 if that is unknown.
	Available float64
}

func (m memory) cost() uint64 { return uint64(m.SmallObjects / objectSize * snapshotCost) }

// nodeMemory asks Node itself, which knows its container's limit and may be on another
// machine. Outside Linux, free memory leaves out caches that would be given up.
const nodeMemory = `(() => {
	const os = require('os'), resident = process.memoryUsage.rss();
	const limit = Math.min(os.totalmem(), process.constrainedMemory?.() || Infinity);
	return {
		smallObjects: require('v8').getHeapSpaceStatistics()
			.filter(space => !/large_object|code/.test(space.space_name))
			.reduce((sum, space) => sum + space.space_used_size, 0),
		available: Math.max(1, Math.min(limit - resident, process.platform === 'linux' ? os.freemem() : Infinity)),
	};
})()`

// checkMemory refuses a snapshot that would probably get the program killed.
func (r *remote) checkMemory(ctx context.Context) error {
	if r.opts.Force {
		return nil
	}
	var m memory
	err := r.request(ctx, "reporting its memory", func(ctx context.Context) error {
		if r.isNode {
			return r.heap.Evaluate(ctx, nodeMemory, &m)
		}
		var usage struct{ UsedSize, EmbedderHeapUsedSize float64 }
		err := r.heap.Call(ctx, "Runtime.getHeapUsage", nil, &usage)
		m = memory{usage.UsedSize + usage.EmbedderHeapUsedSize, float64(availableMemory())}
		return err
	})
	if err != nil {
		return err
	}
	// The allocator keeps the memory of earlier snapshots, and the next one reuses it.
	if room := uint64(m.Available) + r.paid; m.Available > 0 && m.cost() > room {
		return fmt.Errorf("refused, because it would probably exhaust the memory of %s: "+
			"about %s objects need %s, and %s is available. "+
			"Give it more memory, capture it earlier, or take the risk with --force",
			r.name, humanize.Comma(int64(m.SmallObjects/objectSize)), humanize.IBytes(m.cost()), humanize.IBytes(room))
	}
	r.paid = max(r.paid, m.cost())
	return nil
}
