package corpus

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/internal/testenv"
)

// BenchmarkAgainstMemlab counts what heapscope and memlab get right on the same snapshots. memlab
// has no headline or verdict, so it has found a leak if the holder is anywhere in its first trace.
func BenchmarkAgainstMemlab(b *testing.B) {
	var answers []answer
	readJSON(b, "truth.json", &answers)
	testenv.Packages(b, corpusFolder)
	counts := map[string]float64{}
	count := func(figure string, holds bool) {
		if holds {
			counts[figure]++
		}
	}
	for _, a := range answers {
		report := a.recordOnV8(b)
		missed, traces := a.missedFigures(report.Findings), memlabTraces(b, report)
		if !a.Leaks {
			count("clean", true)
			count("quiet", len(missed) == 0)
			count("memlab-quiet", len(traces) == 0)
			continue
		}
		count("leaking", true)
		count("found", !slices.Contains(missed, "found"))
		count("once", !slices.Contains(missed, "once"))
		count("memlab-found", len(traces) > 0 && slices.ContainsFunc(words(traces[0]), a.isHolder))
		count("memlab-once", len(traces) == max(a.Expected, 1))
	}
	for figure, n := range counts {
		b.ReportMetric(n, figure)
	}
}

// memlabTraces returns the leaks that memlab reports in a report's three snapshots.
func memlabTraces(b *testing.B, report *diff.Report) []string {
	const peers = "../bench/peers"
	testenv.Packages(b, peers)
	printed, err := exec.CommandContext(b.Context(), testenv.Node(b), "--expose-gc", peers+"/node_modules/memlab/bin/memlab", "find-leaks",
		"--baseline", report.Snapshots[0].File, "--target", report.Snapshots[1].File, "--final", report.Snapshots[2].File,
		"--trace-all-objects", "--work-dir", b.TempDir()).CombinedOutput()
	if err != nil {
		b.Fatalf("memlab: %v\n%s", err, printed)
	}
	return strings.Split(string(printed), "--Similar leaks in this run")[1:]
}
