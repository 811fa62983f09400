package evidence

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/heapscope/heapscope/engine"
	"github.com/heapscope/heapscope/snapshot"
)

func runOnEngine(t testing.TB, script string) *snapshot.Graph {
	t.Helper()
	e, err := engine.New(engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	if err := e.Load(t.Context(), script); err != nil {
		t.Fatal(err)
	}
	g, err := e.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestDeadVariablesOnTheEngine(t *testing.T) {
	c := Open(runOnEngine(t, "testdata/variables.js"), Options{})
	if got := deadNames(c); !slices.Equal(got, deadInVariables) {
		t.Errorf("dead = %q\nwant   %q\nnot checked: %q", got, deadInVariables, c.NotChecked())
	}
}

// FuzzForeignEvidence asks every question with an archive whose source, offsets and call counts
// do not belong to the heap.
func FuzzForeignEvidence(f *testing.F) {
	// Sources are matched by their start, so any text passes that follows this.
	start := "/*" + strings.Repeat("-", 5000) + "*/"
	source := string(readFile("testdata/variables.js"))
	script := filepath.Join(f.TempDir(), "variables.js")
	if err := os.WriteFile(script, []byte(start+source), 0o600); err != nil {
		f.Fatal(err)
	}
	g := runOnEngine(f, script)
	var own []snapshot.Node
	id, code := 0, Open(g, Options{})
	for _, l := range g.Locations {
		if site, _ := code.Origin(l.Node); id == 0 && filepath.Base(site.File) == "variables.js" || id == int(l.ScriptID) {
			id, own = int(l.ScriptID), append(own, l.Node)
		}
	}
	f.Add(source, 0, 0, []byte(`[{"start":5100,"end":5900,"count":1}]`))
	f.Add(source[:len(source)/2], -1, 7, []byte(`[{"start":-5,"end":99999999}]`))
	f.Add("class A { x = () => 1 }\n//# sourceMappingURL=data:,{}", 3, -9000, []byte(`[]`))
	f.Fuzz(func(t *testing.T, text string, line, column int, encodedCalls []byte) {
		var calls []Calls
		_ = json.Unmarshal(encodedCalls, &calls)
		c := Open(g, Options{})
		var saved SavedScript
		c.archive, saved.Source = archiveOf(t, start+text)
		saved.Line, saved.Column = line, column
		c.saved, c.intervals = map[int]SavedScript{id: saved}, []Interval{{id: calls}}
		for _, v := range c.UnusedVariables(everything()) {
			if len(v.Slots) == 0 || v.Declaration.Name == "" {
				t.Errorf("variable = %+v", v)
			}
			c.Variable(v.Heaviest)
		}
		for _, n := range own {
			c.NeverRan(n)
			site, _ := c.Origin(n)
			c.Property(site, "payload")
		}
		c.TopLevel("kept", func(string) bool { return true })
	})
}
