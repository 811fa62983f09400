package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/internal/capture"
	"github.com/heapscope/heapscope/internal/testenv"
	"github.com/heapscope/heapscope/render"
	"github.com/heapscope/heapscope/snapshot/place"
)

const examplesFolder = "../../testdata/examples"

func reportOnEngine(t *testing.T, script string) *diff.Report {
	t.Helper()
	return record(t, func(opts capture.Options) capture.Target { return capture.Builtin(capture.Script{Path: script}, opts) })
}

func TestCorpusOnTheEngine(t *testing.T) {
	testenv.Packages(t, corpusFolder)
	var answers []answer
	readJSON(t, "truth.json", &answers)
	for _, a := range slices.DeleteFunc(answers, func(a answer) bool { return a.Needs != "language" }) {
		t.Run(a.Name, func(t *testing.T) {
			t.Parallel()
			findings := reportOnEngine(t, a.file()).Findings
			if missed := a.missedFigures(findings); len(missed) > 0 {
				t.Errorf("not %v; the holders to name are %v", missed, a.Holder)
				for _, f := range findings {
					t.Logf("%s: %s, %v of %s in %v bytes", f.Verdict, f.Holder.Name, f.Counts, f.Class, f.Bytes)
				}
			}
		})
	}
}

func TestExamples(t *testing.T) {
	for _, c := range []struct{ name, finding string }{
		{"cache", "leak collection pagesByQuery at cache.js:2, made at cache.js:12"},
		{"listener", "leak listener settings._events.theme at listener.js:4, made at listener.js:9"},
		{"map-keys", "leak collection startTimes at map-keys.js:2, made at map-keys.js:11"},
		{"shared-scope", "leak closure-scope dashboard → previous at shared-scope.js:8, made at shared-scope.js:10"},
		{"timer", "leak timer setInterval callback → Connection at timer.js:5, made at timer.js:5"},
		{"unused-table", "unused collection importedRows at unused-table.js:11, made at unused-table.js:9"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			script := filepath.Join(examplesFolder, c.name+".js")
			report := reportOnEngine(t, script)
			if got := describeFindings(report); got != c.finding {
				t.Errorf("got  %s\nwant %s", got, c.finding)
			}
			if first, second := asJSON(t, report), asJSON(t, reportOnEngine(t, script)); first != second {
				t.Errorf("two runs differ:\n%s\n%s", first, second)
			}
			if got := describeFindings(reportOnEngine(t, filepath.Join(examplesFolder, c.name+"-fixed.js"))); got != "" {
				t.Errorf("the fix is not quiet: %s", got)
			}
		})
	}
}

func describeFindings(r *diff.Report) string {
	line := func(at *place.Location) string {
		if at == nil {
			return "?"
		}
		return fmt.Sprintf("%s:%d", filepath.Base(at.File), at.Line)
	}
	var lines []string
	for _, f := range r.Findings {
		lines = append(lines, fmt.Sprintf("%s %s %s at %s, made at %s", f.Verdict, f.Cause, f.Holder.Name, line(f.Holder.Location), line(f.AllocatedAt)))
	}
	return strings.Join(lines, "\n")
}

// asJSON leaves out the paths of the snapshots, which are in a new folder each time.
func asJSON(t *testing.T, r *diff.Report) string {
	t.Helper()
	for i := range r.Snapshots {
		r.Snapshots[i].File = ""
	}
	var text strings.Builder
	if err := render.JSON(&text, r); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func findingsOf(t *testing.T, name, source string) string {
	t.Helper()
	script := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(script, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return describeFindings(reportOnEngine(t, script))
}

func TestWhatCountsAsUse(t *testing.T) {
	const (
		rows  = "Array.from({ length: 3000 }, (_, id) => ({ id, cells: new Array(20).fill(id) }))"
		text  = "new Array(1e3).join('x'.repeat(1e3))"
		bytes = "new Float64Array(1e5)"
	)
	for _, c := range []struct {
		data, step string
		unused     bool
	}{
		{rows, "data.length", true},
		{rows, "data.forEach((row) => { row.id = 1; })", true},
		{rows, "data.every((row) => row.cells[0] >= 0)", false},
		{"new Map(" + rows + ".entries())", "data.size", true},
		{bytes, "data === null", true},
		{bytes, "data[5]", false},
		{"new DataView(" + bytes + ".buffer)", "data.getInt8(0)", false},
		{"{ idle: { text: " + text + " }, busy: {} }", "data.busy", true},
		{"((text) => ({ idle: { text }, busy: { text } }))(" + text + ")", "data.busy.text.at(1)", false},
		{"((text) => ({ idle: () => text, busy: () => text.at(1) }))(" + text + ")", "data.busy()", false},
	} {
		got := findingsOf(t, "app.js", fmt.Sprintf("const data = %s;\nexports.step = () => %s;", c.data, c.step))
		if c.unused && !strings.HasPrefix(got, "unused ") || !c.unused && got != "" {
			t.Errorf("%s with %s: %q", c.data, c.step, got)
		}
	}
}

func TestLoadingNodesModulesIsNoLeak(t *testing.T) {
	const source = `const modules = ['os', 'path', 'url', 'events', 'assert', 'crypto'];
let steps = 0;
exports.step = () => { if (++steps % 25 === 0) require(modules.pop()); };`
	if got := findingsOf(t, "app.js", source); got != "" {
		t.Error(got)
	}
}

func TestEachQueryIsANewModule(t *testing.T) {
	got := findingsOf(t, "app.mjs", "let version = 0;\nexport const step = () => import(`./app.mjs?v=${version++}`);")
	if !strings.HasPrefix(got, "leak collection loadCache at app.mjs:") || strings.Contains(got, "\n") {
		t.Error(got)
	}
}

func TestTypeScriptKeepsItsNamesAndLines(t *testing.T) {
	const source = `interface Row {
  id: number;
}
const React = { createElement: (tag: string, props: unknown) => props };
const rows = 1;

export const step = ((): (() => void) => {
  const rows: unknown[] = []; // which esbuild calls rows2
  return () => {
    rows.push(<td id={new Array(100).fill(0)} />);
  };
})();
console.assert(rows);
`
	if got, want := findingsOf(t, "app.tsx", source), "leak collection step → rows at app.tsx:8, made at app.tsx:10"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
