// Command bench times heapscope and the other analyzers side by side, and prints the table of
// docs/benchmarks.md. Run it from the repository's root, after npm ci in internal/bench/peers.
//
// With the argument "engines" it times the built-in engine against the other engines written in Go,
// after npm ci in testdata/packages.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	peersFolder = "internal/bench/peers"
	usualShapes = "service,strings,chain,weak"
)

// analyzer has a tool's commands, in which A and B stand for the earlier and the later snapshot.
type analyzer struct {
	name     string
	commands map[string][]string // by job
}

func analyzers(heapscope, rust, work string) []analyzer {
	inPeers := func(name string) string { return filepath.Join(peersFolder, name) }
	memlab := []string{"node", "--expose-gc", "--max-old-space-size=12000", inPeers("node_modules/memlab/bin/memlab")}
	rustTool := strings.Fields(rust)
	return []analyzer{
		{"heapscope", map[string][]string{
			"summary": {heapscope, "summary", "B"}, "diff": {heapscope, "diff", "A", "B"},
			"diff as JSON": {heapscope, "diff", "A", "B", "--format", "json"},
		}},
		{"rust", map[string][]string{
			"summary": slices.Concat(rustTool, []string{"summary", "B"}), "diff": slices.Concat(rustTool, []string{"diff", "B", "A"}),
			"diff as JSON": slices.Concat(rustTool, []string{"diff", "B", "A"}),
		}},
		{"devtools", map[string][]string{
			"summary": {"node", inPeers("devtools-oracle.mjs"), "B"}, "diff": {"node", inPeers("devtools-oracle.mjs"), "A", "B"},
		}},
		{"memlab", map[string][]string{
			"summary": slices.Concat(memlab, []string{"analyze", "object-size", "--snapshot", "B", "--work-dir", work}),
			"diff":    slices.Concat(memlab, []string{"class-diff", "--baseline", "A", "--target", "B"}),
		}},
		{"vscode", map[string][]string{"summary": {"node", inPeers("vscode-summary.js"), "B"}}},
	}
}

func main() {
	log.SetFlags(0)
	if len(os.Args) > 1 && os.Args[1] == "engines" {
		compareEngines(os.Args[2:])
		return
	}
	data := flag.String("data", filepath.Join(os.TempDir(), "heapscope-bench"), "`folder` in which snapshots are made and kept")
	shapes := flag.String("shapes", usualShapes, "shapes of generate.js, or of unusual.js: map,names,dict,classes,tree,compiler")
	megabytes := flag.String("size", "100", "megabytes of the last snapshot")
	var m method
	flag.IntVar(&m.runs, "runs", 5, "timed runs of each command, of which the median counts")
	flag.DurationVar(&m.limit, "limit", time.Minute, "time after which a command is given up")
	flag.DurationVar(&m.idle, "idle", 0, "pause between a command's warm-up and its timed run")
	peers := flag.String("peers", "rust,devtools,memlab,vscode", "analyzers to compare with; ratios are to the first")
	rust := flag.String("rust", filepath.Join(peersFolder, "node_modules/@heap-snapshot/linux-x64/heap-snapshot"), "`command` that starts the Rust analyzer")
	flag.Parse()

	heapscope := filepath.Join(*data, "heapscope")
	prepare("go", "build", "-o", heapscope, "./cmd/heapscope")
	chosen := slices.DeleteFunc(analyzers(heapscope, *rust, filepath.Join(*data, "work")), func(a analyzer) bool {
		return !slices.Contains(strings.Split("heapscope,"+*peers, ","), a.name)
	})
	t := newTable(chosen)
	for _, job := range []string{"summary", "diff", "diff as JSON"} {
		for shape := range strings.SplitSeq(*shapes, ",") {
			folder := filepath.Join(*data, shape+"-"+*megabytes)
			files := map[string]string{"A": filepath.Join(folder, "2.heapsnapshot"), "B": filepath.Join(folder, "3.heapsnapshot")}
			if _, err := os.Stat(files["B"]); err != nil {
				generator := "unusual.js"
				if slices.Contains(strings.Split(usualShapes, ","), shape) {
					generator = "generate.js"
				}
				prepare("node", filepath.Join(peersFolder, generator), shape, *megabytes, folder)
			}
			t.add(job, shape, m.race(chosen, job, files))
		}
		t.mean(job)
	}
}

func prepare(name string, args ...string) {
	if out, err := exec.Command(name, args...).CombinedOutput(); err != nil {
		log.Fatalf("%s %s: %v\n%s", name, strings.Join(args, " "), err, out)
	}
}

// result is one analyzer's time and peak memory, or why it has none.
type result struct {
	time    time.Duration
	memory  int64
	failure string
}

// method is how commands are timed.
type method struct {
	runs        int
	limit, idle time.Duration
}

// race runs the analyzers in turns, so that all meet the same machine, and returns each one's median.
func (m method) race(chosen []analyzer, job string, files map[string]string) []result {
	all := make([][]result, len(chosen))
	for run := range m.runs {
		for i, a := range chosen {
			// Against a run of many seconds, noise does not matter.
			if run == 0 || all[i][0].failure == "" && (i < 2 || all[i][0].time < 2*time.Second) {
				all[i] = append(all[i], m.warmAndMeasure(a.commands[job], files))
			}
		}
	}
	medians := make([]result, len(chosen))
	for i, results := range all {
		slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.time, b.time) })
		medians[i] = results[len(results)/2]
	}
	return medians
}

// warmAndMeasure runs a command twice and keeps the second time. That of the first depends on what
// ran before it: whether the files are still cached, and whether a virtual machine still has its
// free memory or has given it back to the host.
func (m method) warmAndMeasure(command []string, files map[string]string) result {
	if warmUp := measure(command, files, m.limit); warmUp.failure != "" {
		return warmUp
	}
	time.Sleep(m.idle)
	return measure(command, files, m.limit)
}

func measure(command []string, files map[string]string, limit time.Duration) result {
	if command == nil {
		return result{failure: "–"}
	}
	args := make([]string, len(command))
	for i, arg := range command {
		args[i] = cmp.Or(files[arg], arg)
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	start := time.Now()
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return result{failure: fmt.Sprint("over ", limit)}
	case err != nil:
		log.Printf("%s: %v", strings.Join(args, " "), err)
		return result{failure: "failed"}
	}
	return result{time: time.Since(start), memory: peakMemory(cmd.ProcessState)}
}
