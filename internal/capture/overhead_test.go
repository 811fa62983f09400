//go:build linux

package capture

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/heapscope/heapscope/internal/testenv"
)

// rowsScript has that many rows, each of three nodes. Given a folder, it writes its own snapshots.
func rowsScript(rows int) string {
	return fmt.Sprintf(`exports.rows = Array.from({ length: %d }, (_, i) => ({ name: 'row' + i, tags: [i] }));
		exports.step = () => {};
		for (let n = 1; process.argv[2] && n <= 3; n++) require('v8').writeHeapSnapshot(process.argv[2] + '/' + n);`, rows)
}

// throughMessages has the inspector carry the snapshots, as it does after attaching.
type throughMessages struct{ *launchedNode }

func (m throughMessages) Snapshot(ctx context.Context, w io.Writer, last bool) error {
	m.pipes = false
	return m.launchedNode.Snapshot(ctx, w, last)
}

func routes(script string, opts Options) map[string]Target {
	return map[string]Target{
		"pipe":     NodeScript(script, nil, opts),
		"messages": throughMessages{NodeScript(script, nil, opts).(*launchedNode)},
	}
}

// Not parallel, as it counts the allocations of the whole test process.
func TestMemoryDoesNotGrowWithTheFile(t *testing.T) {
	testenv.Node(t)
	source := newTrial(t)
	script := source.write("large.js", "exports.rows = Array.from({ length: 50000 }, (_, i) => [i, 'x'.repeat(1000)].join()); exports.step = () => {};")
	for route, target := range routes(script, source.opts) {
		tr := newTrial(t)
		tr.opts.Count = 1
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := Run(tr.ctx, target, tr.folder, tr.opts)
		runtime.ReadMemStats(&after)
		if allocated, size := after.TotalAlloc-before.TotalAlloc, len(tr.snapshot(1)); err != nil || allocated > uint64(size/4) {
			t.Errorf("%s: allocated %d bytes in all for a file of %d: %v", route, allocated, size, err)
		}
	}
}

// BenchmarkOverhead divides a whole capture by a process that writes the same snapshots itself.
func BenchmarkOverhead(b *testing.B) {
	node := testenv.Node(b)
	for _, route := range []string{"pipe", "messages"} {
		b.Run(route, func(b *testing.B) {
			var own, captured cost
			for b.Loop() {
				tr := newTrial(b)
				tr.opts.Count = 3
				script := tr.write("rows.js", rowsScript(250_000))
				own.add(b, exec.Command(node, script, filepath.Dir(script)).Run)
				captured.add(b, func() error { return Run(tr.ctx, routes(script, tr.opts)[route], tr.folder, tr.opts) })
			}
			b.ReportMetric(float64(captured.wall)/float64(own.wall), "wall-ratio")
			b.ReportMetric(float64(captured.cpu)/float64(own.cpu), "cpu-ratio")
		})
	}
}

// cost is time, of this process and its children together.
type cost struct{ wall, cpu time.Duration }

func (c *cost) add(b *testing.B, run func() error) {
	start, cpu := time.Now(), cpuTime()
	if err := run(); err != nil {
		b.Fatal(err)
	}
	c.wall, c.cpu = c.wall+time.Since(start), c.cpu+cpuTime()-cpu
}

func cpuTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage)
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}
