package inspect_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/heapscope/heapscope/internal/enginetest"
	"github.com/heapscope/heapscope/internal/heaptest"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/class"
	"github.com/heapscope/heapscope/snapshot/inspect"
)

// figures is all that DevTools tells of a graph, and of its change from an earlier one, as text.
type figures struct{ nodes, summary, comparison string }

func canonical[Row any](totals string, rows []Row) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		text, _ := json.Marshal(row)
		lines[i] = string(text)
	}
	slices.Sort(lines)
	return totals + "\n" + strings.Join(lines, "\n")
}

func summaryText(s *inspect.Summary) string {
	return canonical(fmt.Sprint(s.TotalSize, s.NodeCount, s.EdgeCount), s.Classes)
}

// comparisonText goes by keys, which have the names in them. DevTools names a class of plain
// objects that only the earlier snapshot has by that snapshot's rules, whatever its key says.
func comparisonText(changes []class.Change) string {
	for i := range changes {
		if strings.Contains(changes[i].Key, ",{") {
			changes[i].Name = ""
		}
	}
	return canonical("", changes)
}

func ownFigures(before, g *snapshot.Graph) figures {
	h := inspect.NewHeap(g)
	sizes, distances := h.Retention(), h.Distances()
	var nodes strings.Builder
	for n := range snapshot.Node(g.NodeCount()) {
		fmt.Fprintf(&nodes, "%d\t%d\t%d\t%d\t%d\n", g.IDs[n], sizes.Shallow(n), sizes.Retained(n), distances[n], g.IDs[sizes.Dominator(n)])
	}
	return figures{nodes.String(), summaryText(h.Summarize(false)), comparisonText(class.Compare(before, g, true))}
}

func devToolsFigures(t *testing.T, before, g *snapshot.Graph) figures {
	var summary inspect.Summary
	var comparison struct{ Classes []class.Change }
	if err := json.Unmarshal(heaptest.DevTools(t, nil, g), &summary); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(heaptest.DevTools(t, nil, before, g), &comparison); err != nil {
		t.Fatal(err)
	}
	return figures{string(heaptest.DevTools(t, []string{"--nodes"}, g)), summaryText(&summary), comparisonText(comparison.Classes)}
}

func TestRandomGraphsAgreeWithDevTools(t *testing.T) {
	for seed := range uint64(*randomGraphs) {
		random := rand.New(rand.NewPCG(seed, 2))
		before, g := heaptest.Random(random, 1500), heaptest.Random(random, 2000)
		agreeWithDevTools(t, fmt.Sprint("seed ", seed), before, g)
	}
}

func TestTheEngineAgreesWithDevTools(t *testing.T) {
	script := heaptest.Path("testdata/samples/sample.js")
	graphs := enginetest.Snapshots(t, script, "sampleApp.round()", "sampleApp.round(); sampleApp.patterns = [/a/, new RegExp()]")
	agreeWithDevTools(t, script, graphs[0], graphs[1])
}

func agreeWithDevTools(t *testing.T, name string, before, g *snapshot.Graph) {
	t.Helper()
	got, want := ownFigures(before, g), devToolsFigures(t, before, g)
	for _, pair := range [][2]string{{got.nodes, want.nodes}, {got.summary, want.summary}, {got.comparison, want.comparison}} {
		gotLines, wantLines := strings.Split(pair[0]+"\nend", "\n"), strings.Split(pair[1]+"\nend", "\n")
		for i := range min(len(gotLines), len(wantLines)) {
			if gotLines[i] != wantLines[i] {
				t.Errorf("%s:\n got %s\nwant %s", name, gotLines[i], wantLines[i])
				break
			}
		}
	}
}

var (
	randomGraphs = flag.Int("graphs", 4, "how many random graphs to compare with DevTools")
	askDevTools  = flag.Bool("update", false, "ask DevTools again for the digests in testdata/devtools.txt")
)

// TestSamplesAgreeWithDevTools needs no Node: it has digests of DevTools' answers.
func TestSamplesAgreeWithDevTools(t *testing.T) {
	const file = "testdata/devtools.txt"
	var digests bytes.Buffer
	for _, series := range []string{"samples/chromium-", "samples/node18-", "samples/bun-", "snapshots/"} {
		before, g := heaptest.Open(t, series+"1.heapsnapshot.gz"), heaptest.Open(t, series+"2.heapsnapshot.gz")
		f := ownFigures(before, g)
		if *askDevTools {
			f = devToolsFigures(t, before, g)
		}
		fmt.Fprintf(&digests, "%s2 nodes %.8x summary %.8x comparison %.8x\n", series,
			sha256.Sum256([]byte(f.nodes)), sha256.Sum256([]byte(f.summary)), sha256.Sum256([]byte(f.comparison)))
	}
	if *askDevTools {
		if err := os.WriteFile(file, digests.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(file); err != nil || !bytes.Equal(digests.Bytes(), want) {
		t.Errorf("got\n%s\nwant\n%s%v", &digests, want, err)
	}
}
