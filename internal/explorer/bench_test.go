//go:build unix

package explorer

import (
	"flag"
	"net/http"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/class"
)

var benchmarked = flag.String("snapshot", "../../testdata/snapshots/3.heapsnapshot.gz", "the `file` that BenchmarkViews explores")

// BenchmarkViews asks over HTTP for each view of the nodes that are hardest for it. slowest-ms is
// the slowest request of a run, which is usually the first, and cpu-ms the most processor time.
func BenchmarkViews(b *testing.B) {
	s := serve(b, diff.File(*benchmarked))
	h := s.last
	h.Incoming() // these are made in the background, while the first page is read
	h.RetainedSizes()
	sizes := h.Retention()
	retainers, children := make([]int, h.NodeCount()), make([]int, h.NodeCount())
	for _, link := range h.Links {
		retainers[link.To()]++
	}
	for _, parent := range sizes.Parents {
		children[sizes.Nodes[parent]]++
	}
	most := func(measure func(snapshot.Node) int) snapshot.ID {
		best := snapshot.Root
		for n := range snapshot.Node(h.NodeCount()) {
			if measure(n) > measure(best) {
				best = n
			}
		}
		return h.IDs[best]
	}
	const last = 1 << 30
	commonest := slices.MaxFunc(h.summary.Classes, func(a, b class.Row) int { return a.Count - b.Count })
	requests := [][2]string{
		{"suspects", "suspects"}, {"classes", "classes"}, {"classes/filtered", "classes?filter=e&sort=count"},
		{"instances", link("instances", "class", commonest.Key)}, {"instances/last", link("instances", "class", commonest.Key, "page", commonest.Count/pageSize)},
		{"instances/middle", link("instances", "class", commonest.Key, "page", commonest.Count/pageSize/2)},
		{"dominators", "dominators"}, {"search/rare", "search?q=requestsInFlight"}, {"search/e", "search?q=e"}, {"search/1", "search?q=1"},
	}
	for _, node := range []struct {
		name string
		id   snapshot.ID
	}{
		{"typical", h.IDs[sizes.Nodes[len(sizes.Nodes)/2]]},
		{"most-edges", most(func(n snapshot.Node) int { return len(h.Out(n)) })},
		{"most-retainers", most(func(n snapshot.Node) int { return retainers[n] })},
		{"most-children", most(func(n snapshot.Node) int { return children[n] })},
		{"farthest", most(func(n snapshot.Node) int { return int(h.Distances()[n] % 100_000_000) })},
	} {
		for _, view := range []string{"object", "dominators", "why", "why.svg"} {
			requests = append(requests, [2]string{view + "/" + node.name, link(view, "id", node.id)})
		}
		requests = append(requests, [2]string{"object/" + node.name + "/last", link("object", "id", node.id, "sort", "retained", "page", last, "retainers", last)})
	}
	for _, request := range requests {
		b.Run(request[0], func(b *testing.B) {
			var slowest, costliest time.Duration
			for b.Loop() {
				start, used := time.Now(), processorTime(b)
				s.expect(request[1], http.StatusOK)
				slowest, costliest = max(slowest, time.Since(start)), max(costliest, processorTime(b)-used)
			}
			b.ReportMetric(float64(costliest.Milliseconds()), "cpu-ms")
			b.ReportMetric(float64(slowest.Milliseconds()), "slowest-ms")
		})
	}
}

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
