package redact_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/engine"
	"github.com/heapscope/heapscope/internal/capture"
	"github.com/heapscope/heapscope/internal/heaptest"
	"github.com/heapscope/heapscope/internal/testenv"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/inspect"
	"github.com/heapscope/heapscope/snapshot/redact"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// redacted returns the copies as a reader of their files would have them.
func redacted(t *testing.T, sources ...diff.Source) (copies []*snapshot.Graph) {
	t.Helper()
	check(t, redact.Series(t.Context(), sources, func(_ int, g *snapshot.Graph) error {
		g, err := snapshot.Read(t.Context(), strings.NewReader(string(heaptest.Text(t, g))), "the copy", -1)
		copies = append(copies, g)
		return err
	}))
	return copies
}

func inMemory(g *snapshot.Graph) diff.Source {
	return diff.Source{Read: func(context.Context) (*snapshot.Graph, error) { return g, nil }}
}

func stored(name string) diff.Source { return diff.File(heaptest.Path("testdata/" + name)) }

// checkSecrets expects a snapshot of testdata/secrets.js to have some secrets, and its copy none.
func checkSecrets(t *testing.T, source diff.Source, planted ...string) {
	t.Helper()
	g, err := source.Read(t.Context())
	check(t, err)
	before := string(heaptest.Text(t, g))
	for _, secret := range append(planted, "hushLiteral", "hushKey", "hushPattern", "hushSymbol", "hushWeakValue", "hushTag", "8675309") {
		if !strings.Contains(before, secret) {
			t.Errorf("%s is not in the snapshot, so the test proves nothing about it", secret)
		}
	}
	g = redacted(t, source)[0]
	for name := range snapshot.Name(g.Strings.Len()) {
		if text := g.Strings.Text(name); strings.Contains(strings.ToLower(text), "hush") || regexp.MustCompile(`\b8675309\b`).MatchString(text) {
			t.Errorf("the copy has %q", text)
		}
	}
	if slices.Contains(g.EdgeNames, 8675309) {
		t.Error("the copy has a secret index")
	}
	after := string(heaptest.Text(t, g))
	for _, name := range []string{`"Account"`, `"balance"`, `"kept"`, `/secrets.js`, `"defineProperty"`} {
		if !strings.Contains(after, name) {
			t.Errorf("%s comes from code, but the copy lacks it", name)
		}
	}
}

func TestNoSecretOfNodeSurvives(t *testing.T) {
	file := filepath.Join(t.TempDir(), "secrets.heapsnapshot")
	node := exec.CommandContext(t.Context(), testenv.Node(t), "testdata/secrets.js", file, "--hushArgument")
	node.Env = append(os.Environ(), "hushVariable=hushEnvironment")
	if out, err := node.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	checkSecrets(t, diff.File(file), "hushEnvironment", "hushVariable", "hushArgument", "hushInComment", "hushQuotedArrow", "hushVmFile")
}

func TestNoSecretOfChromeSurvives(t *testing.T) {
	chrome := testenv.Chrome(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/secrets.js" {
			http.ServeFile(w, r, "testdata/secrets.js")
		} else {
			fmt.Fprint(w, `<body><script src="secrets.js?hushToken"></script>`)
		}
	}))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "1.heapsnapshot")
	folder, err := capture.NewFolder(filepath.Dir(file), "none")
	check(t, err)
	opts := capture.Options{Count: 1, Timeout: time.Minute, Output: io.Discard, Note: func(string) {}, Progress: func(string) {}}
	check(t, capture.Run(t.Context(), capture.Page(server.URL+"/?hushPage", "", chrome, opts), folder, opts))
	checkSecrets(t, diff.File(file), "hushToken", "hushPage", "hushDetachedId", "hushInComment")
}

func TestNoSecretOfTheEngineSurvives(t *testing.T) {
	e, err := engine.New(engine.Options{})
	check(t, err)
	defer e.Close()
	source, err := os.ReadFile("testdata/secrets.js")
	check(t, err)
	language, _, _ := strings.Cut(string(source), "const section =")
	check(t, e.Run(t.Context(), "/hushFolder/secrets.js", language, nil))
	g, err := e.Snapshot()
	check(t, err)
	file := filepath.Join(t.TempDir(), "secrets.heapsnapshot")
	check(t, os.WriteFile(file, heaptest.Text(t, g), 0o600))
	checkSecrets(t, diff.File(file), "hushFolder")
}

func TestDevToolsHasTheSameTotals(t *testing.T) {
	type totals struct {
		TotalSize, NodeCount, EdgeCount uint64
		Classes                         []struct{ Count, ShallowSize uint64 }
	}
	for _, name := range []string{"samples/node18-2.heapsnapshot.gz", "samples/chromium-2.heapsnapshot.gz"} {
		var sums [2]string
		for i, g := range []*snapshot.Graph{heaptest.Open(t, name), redacted(t, stored(name))[0]} {
			var all totals
			check(t, json.Unmarshal(heaptest.DevTools(t, nil, g), &all))
			var count, size uint64
			for _, c := range all.Classes {
				count, size = count+c.Count, size+c.ShallowSize
			}
			if sums[i] = fmt.Sprint(all.TotalSize, all.NodeCount, all.EdgeCount, count, size); size == 0 {
				t.Fatalf("DevTools found nothing in %s", name)
			}
		}
		if sums[0] != sums[1] {
			t.Errorf("%s has the totals %s, and its copy %s", name, sums[0], sums[1])
		}
	}
}

func TestEveryObjectKeepsItsFigures(t *testing.T) {
	for _, name := range []string{"node18-2.heapsnapshot.gz", "node24.heaptimeline.gz", "chromium-2.heapsnapshot.gz", "bun-2.heapsnapshot.gz"} {
		a, b := inspect.NewHeap(heaptest.Open(t, "samples/"+name)), inspect.NewHeap(redacted(t, stored("samples/"+name))[0])
		if !slices.Equal(a.Links, b.Links) || !slices.Equal(a.IDs, b.IDs) || !slices.Equal(a.Distances(), b.Distances()) {
			t.Fatalf("the copy of %s has another structure", name)
		}
		for n := range snapshot.Node(a.NodeCount()) {
			if before, after := a.Retention().Retained(n), b.Retention().Retained(n); before != after {
				t.Fatalf("in %s @%d retains %d bytes, and in the copy %d", name, a.IDs[n], before, after)
			}
		}
	}
}

func TestDiffFindsTheSameLeaks(t *testing.T) {
	leaks := func(sources []diff.Source) (found []string) {
		report, err := diff.Compare(t.Context(), sources, diff.Options{})
		check(t, err)
		for _, f := range report.Findings {
			if f.Verdict != diff.Unused { // that takes the sources
				found = append(found, fmt.Sprint(f.Verdict, f.Member().ID, f.Counts))
			}
		}
		return found
	}
	for _, series := range [][]diff.Source{
		{stored("snapshots/1.heapsnapshot.gz"), stored("snapshots/2.heapsnapshot.gz"), stored("snapshots/3.heapsnapshot.gz")},
		{stored("samples/node18-1.heapsnapshot.gz"), stored("samples/node18-2.heapsnapshot.gz")},
		{stored("samples/chromium-1.heapsnapshot.gz"), stored("samples/chromium-2.heapsnapshot.gz")},
	} {
		var copies []diff.Source
		for _, g := range redacted(t, series...) {
			copies = append(copies, inMemory(g))
		}
		if want, got := leaks(series), leaks(copies); len(want) == 0 || !reflect.DeepEqual(want, got) {
			t.Errorf("%s has the findings\n%q\nand its copy\n%q", series[0].Name, want, got)
		}
	}
}

func TestStandInsAreAlikeWithinARunOnly(t *testing.T) {
	p := heaptest.NewProgram()
	p.Script.Fields["token"] = heaptest.NewString("a secret value")
	standIn := func(g *snapshot.Graph) string {
		e := slices.IndexFunc(g.EdgeNames, func(name snapshot.Name) bool { return g.Strings.Is(name, "token") })
		return g.Name(g.Links[e].To())
	}
	run, other := redacted(t, inMemory(p.Snapshot()), inMemory(p.Snapshot())), redacted(t, inMemory(p.Snapshot()))
	if a, b, c := standIn(run[0]), standIn(run[1]), standIn(other[0]); a != b || a == c || len(a) != len("a secret value") {
		t.Errorf("one run gave %q and %q, and another %q", a, b, c)
	}
}
