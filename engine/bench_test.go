package engine_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/heapscope/heapscope/engine"
	"github.com/heapscope/heapscope/snapshot"
)

// workloads each define add(i), which makes the record i or replaces it. A record takes
// about so many bytes on the built-in engine.
var workloads = []struct {
	name, source string
	bytes        int
}{
	{"array", `const all = []; const add = i => { all[i] = record(i) };`, 236},
	{"map", `const all = new Map(); const add = i => { all.set(i, record(i)) };`, 260},
	{"tree", `const all = []; const add = i => { (all[i >> 8] ??= [])[i & 255] = record(i) };`, 236},
	{"keys", `const all = {}, keys = []; let serial = 0;
		const add = i => { delete all[keys[i]]; all[keys[i] = 'key' + serial++] = record(i) };`, 400},
	{"weak", `const all = new WeakMap(), keys = []; const add = i => { all.set(keys[i] = {}, record(i)) };`, 405},
}

const recordSource = `
	const record = id => ({id, name: 'user' + id, tags: [id, 1], address: {zip: id, city: 'Oslo'}});
	function fill(n) { for (let i = 0; i < n; i++) add(i) }
	let seed = 1;
	function churn(n, count) { while (count--) add((seed = seed * 48271 % 2147483647) % n) }`

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// BenchmarkPauses makes 500 MB of records and replaces random ones through three cycles of
// marking. It compares the longest pause in all that time with that of a full collection.
func BenchmarkPauses(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) {
			var longest time.Duration
			var cycles, peak int
			e := newEngine(b, engine.Options{OnPause: func(p engine.Pause) {
				longest, peak = max(longest, p.Duration), max(peak, p.Before)
				if p.Kind == "mark-finish" {
					cycles++
				}
			}})
			defer e.Close()
			records := 500e6 / w.bytes
			must(b, e.Run(b.Context(), "records.js", w.source+recordSource, nil))
			must(b, e.Call(b.Context(), "fill", nil, records))
			for b.Loop() {
				for cycles = 0; cycles < 3; {
					must(b, e.Call(b.Context(), "churn", nil, records, 10_000))
				}
			}
			incremental := longest
			must(b, e.Collect())
			longest = 0
			must(b, e.Collect())
			b.ReportMetric(milliseconds(incremental), "longest-ms")
			b.ReportMetric(milliseconds(longest), "full-ms")
			b.ReportMetric(float64(incremental)/float64(longest), "longest/full")
			b.ReportMetric(float64(e.HeapSize())/1e6, "live-MB")
			b.ReportMetric(float64(peak)/1e6, "peak-MB")
		})
	}
}

// BenchmarkSnapshot takes a snapshot and writes it to a file. If Node is installed, it
// does the same for the same program.
func BenchmarkSnapshot(b *testing.B) {
	for _, records := range []int{10_000, 100_000, 1_000_000} {
		b.Run(strconv.Itoa(records), func(b *testing.B) {
			source := workloads[1].source + recordSource + fmt.Sprintf(";fill(%d);", records)
			path := filepath.Join(b.TempDir(), "1.heapsnapshot")
			e := newEngine(b, engine.Options{})
			defer e.Close()
			must(b, e.Run(b.Context(), "records.js", source, nil))
			for b.Loop() {
				g, err := e.Snapshot()
				must(b, err)
				file, err := os.Create(path)
				must(b, err)
				must(b, snapshot.Write(file, g))
				must(b, file.Close())
			}
			each := b.Elapsed() / time.Duration(b.N)
			b.ReportMetric(float64(each)/float64(records), "ns/record")
			if _, err := exec.LookPath("node"); err == nil {
				b.ReportMetric(milliseconds(each)/snapshotOnNode(b, source, path), "of-node")
			}
		})
	}
}

func snapshotOnNode(b *testing.B, source, path string) (milliseconds float64) {
	output, err := exec.Command("node", "-e", source+`
		const start = performance.now();
		require('v8').writeHeapSnapshot(process.argv[1]);
		process.stdout.write(String(performance.now() - start));`, path).Output()
	must(b, err)
	milliseconds, err = strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
	must(b, err)
	return milliseconds
}

func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		newEngine(b, engine.Options{}).Close()
	}
}
