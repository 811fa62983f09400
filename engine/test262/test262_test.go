package test262

import (
	"errors"
	"flag"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"
)

const knownFailuresFile = "known-failures.txt"

var (
	only      = flag.String("only", "", "run the tests whose path matches this regular expression")
	onlyKnown = flag.Bool("known", false, "run the known failures, and show why they fail")
	update    = flag.Bool("update", false, "strike out the known failures that pass")
	every     = flag.Int("every", 100, "take one test in this many for the stress mode")
)

func knownFailures(t *testing.T) []string {
	text, err := os.ReadFile(knownFailuresFile)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(string(text))
}

// runAll returns the result of each test that is not left out.
func runAll(t *testing.T, root string, paths []string, stress bool) map[string]error {
	var group errgroup.Group
	var lock sync.Mutex
	results := map[string]error{}
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, path := range paths {
		group.Go(func() error {
			c, err := loadCase(root, path)
			if c != nil {
				result := c.run(root, stress)
				lock.Lock()
				defer lock.Unlock()
				results[path] = result
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	return results
}

func TestConformance(t *testing.T) {
	root, known := suiteRoot(t), knownFailures(t)
	paths := listCases(t, root)
	if *onlyKnown {
		paths = slices.DeleteFunc(paths, func(path string) bool { return !slices.Contains(known, path) })
	}
	results := runAll(t, root, paths, false)
	passed, total := map[string]int{}, map[string]int{}
	for _, path := range slices.Sorted(maps.Keys(results)) {
		part, _, _ := strings.Cut(path, "/")
		err, listed := results[path], slices.Index(known, path)
		if total[part]++; err == nil {
			passed[part]++
		}
		switch {
		case err != nil && listed < 0:
			t.Errorf("%s: %v", path, err)
		case err != nil && *onlyKnown:
			t.Logf("%s: %v", path, err)
		case err == nil && listed >= 0 && *update:
			known = slices.Delete(known, listed, listed+1)
		case err == nil && listed >= 0:
			t.Errorf("%s passes now: run with -update", path)
		}
	}
	for _, part := range slices.Sorted(maps.Keys(total)) {
		t.Logf("%s: %d of %d pass, %.2f%%", part, passed[part], total[part], 100*float64(passed[part])/float64(total[part]))
	}
	if *update {
		if err := os.WriteFile(knownFailuresFile, []byte(strings.Join(known, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// TestStress runs a sample while the collector moves every object at every chance, which exposes a Value that
// Go code keeps for too long.
func TestStress(t *testing.T) {
	root, known := suiteRoot(t), knownFailures(t)
	var sample []string
	for i, path := range listCases(t, root) {
		if i%*every == 0 && !slices.Contains(known, path) {
			sample = append(sample, path)
		}
	}
	results, slow := runAll(t, root, sample, true), 0
	for path, err := range results {
		if errors.Is(err, errTimeout) {
			slow++ // it allocates too much to be collected so often
		} else if err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	if t.Logf("%d tests ran, and %d of them out of time", len(results), slow); slow > len(results)/20 {
		t.Error("too many ran out of time")
	}
}
