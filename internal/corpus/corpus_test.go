package corpus

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/internal/capture"
	"github.com/heapscope/heapscope/internal/testenv"
)

const (
	corpusFolder    = "../../testdata/leaks"
	knownMissesFile = "known-misses.txt"
)

func TestCorpus(t *testing.T) {
	if testing.Short() {
		t.Skip("captures over a hundred programs")
	}
	var answers []answer
	readJSON(t, "truth.json", &answers)
	known := readKnownMisses(t, answers)
	testenv.Node(t)
	testenv.Packages(t, corpusFolder)
	for _, a := range answers {
		t.Run(a.Name, func(t *testing.T) {
			t.Parallel()
			report := a.recordOnV8(t)
			for _, f := range report.Findings {
				t.Logf("%s: %s, %v of %s in %v bytes", f.Verdict, f.Holder.Name, f.Counts, f.Class, f.Bytes)
			}
			missed := a.missedFigures(report.Findings)
			for _, figure := range missed {
				if !slices.Contains(known[a.Name], figure) {
					t.Errorf("not %s; the holders to name are %v", figure, a.Holder)
				}
			}
			for _, figure := range known[a.Name] {
				if !slices.Contains(missed, figure) {
					t.Errorf("%q holds now: take it out of %s", figure, knownMissesFile)
				}
			}
		})
	}
}

// TestEveryCaseHasAnAnswer keeps a program from being added and never run.
func TestEveryCaseHasAnAnswer(t *testing.T) {
	var answers []answer
	readJSON(t, "truth.json", &answers)
	files, err := filepath.Glob(filepath.Join(corpusFolder, "cases", "*.*"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if !slices.ContainsFunc(answers, func(a answer) bool { return a.file() == file }) {
			t.Errorf("%s is not in truth.json", file)
		}
	}
	if len(files) != len(answers) {
		t.Errorf("%d programs have %d answers", len(files), len(answers))
	}
}

func (a answer) isPage() bool { return a.Needs == "browser" }

func (a answer) file() string {
	if a.isPage() {
		return filepath.Join(corpusFolder, "cases", a.Name+".html")
	}
	return filepath.Join(corpusFolder, "cases", a.Name+".js")
}

func (a answer) recordOnV8(t testing.TB) *diff.Report {
	t.Helper()
	return record(t, func(opts capture.Options) capture.Target {
		if a.isPage() {
			return capture.Page(a.file(), "", testenv.Chrome(t), opts)
		}
		return capture.NodeScript(a.file(), nil, opts)
	})
}

// record captures a program and reports on it, as the capture command does by default.
func record(t testing.TB, target func(capture.Options) capture.Target) *diff.Report {
	t.Helper()
	opts := capture.Options{
		Count: 3, Warmup: 50, Steps: 50, Every: 10 * time.Second, Coverage: true,
		Timeout: 2 * time.Minute, // other packages' tests share the machine
		Output:  os.Stderr, Note: func(text string) { t.Log(text) }, Progress: func(string) {},
	}
	folder, err := capture.NewFolder(t.TempDir(), "none")
	if err != nil {
		t.Fatal(err)
	}
	if err := capture.Run(t.Context(), target(opts), folder, opts); err != nil {
		t.Fatal(err)
	}
	var sources []diff.Source
	for _, path := range folder.Snapshots() {
		sources = append(sources, diff.File(path))
	}
	report, err := diff.Compare(t.Context(), sources, diff.Options{MinUnused: diff.DefaultMinUnused})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// readKnownMisses returns the figures that each case is known to miss.
func readKnownMisses(t *testing.T, answers []answer) map[string][]string {
	t.Helper()
	known := map[string][]string{}
	for line := range strings.Lines(string(readFile(t, knownMissesFile))) {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(line, "#") {
			continue
		}
		if !slices.ContainsFunc(answers, func(a answer) bool { return a.Name == fields[0] }) {
			t.Errorf("%s lists %s, which is no case", knownMissesFile, fields[0])
		}
		known[fields[0]] = fields[1:]
	}
	return known
}

func readJSON(t testing.TB, name string, into any) {
	t.Helper()
	if err := json.Unmarshal(readFile(t, name), into); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
}

func readFile(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(corpusFolder, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}
