package evidence

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/heapscope/heapscope/internal/testenv"
	"github.com/heapscope/heapscope/snapshot"
)

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// bare is a snapshot that Node wrote by itself, after it ran a script.
type bare struct {
	g    *snapshot.Graph
	path string
}

func runOnNode(t *testing.T, script string) bare {
	t.Helper()
	path := filepath.Join(t.TempDir(), "1.heapsnapshot")
	driver := `globalThis.loaded = () => setTimeout(() => require('v8').writeHeapSnapshot(process.argv[2]));
		import(require('url').pathToFileURL(process.argv[1])).then(loaded)`
	if output, err := exec.Command(testenv.Node(t), "-e", driver, script, path).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	g, err := snapshot.ReadFile(t.Context(), path, nil)
	if err != nil {
		t.Fatal(err)
	}
	return bare{g, path}
}

func (b bare) open(sourceMaps string) *Code {
	return Open(b.g, Options{Series: []string{b.path}, SourceMaps: sourceMaps})
}

func (b bare) find(t *testing.T, kind snapshot.NodeType, name string) snapshot.Node {
	t.Helper()
	for _, l := range b.g.Locations {
		if b.g.Types[l.Node] == kind && b.g.Name(l.Node) == name {
			return l.Node
		}
	}
	t.Fatalf("no node is named %s", name)
	return 0
}

func everything() Query {
	return Query{MinBytes: 1, Weight: func(_, _ snapshot.Node) uint64 { return 1 }}
}

func deadNames(c *Code) []string {
	var names []string
	for _, v := range c.UnusedVariables(everything()) {
		names = append(names, v.Declaration.Name)
	}
	slices.Sort(names)
	return names
}

func describe(s Site) string {
	return fmt.Sprintf("%s %s:%d:%d %s", s.Name, filepath.Base(s.File), s.Line, s.Column, s.Quote)
}

func checkSite(t *testing.T, got Site, want string) {
	t.Helper()
	if describe(got) != want {
		t.Errorf("site = %s\n want  %s", describe(got), want)
	}
}

func TestSourceOnDisk(t *testing.T) {
	source := "\ufeff" + strings.Repeat("// long enough for V8 to cut it off: é😀\r\n", 40) +
		"function make(dead, live) { (() => dead)(); return () => live; }\r\nglobalThis.kept = make([1], [2]);\r\n"
	script := writeFile(t, filepath.Join(t.TempDir(), "odd name é.js"), source)
	b := runOnNode(t, script)
	if got := deadNames(b.open("")); !slices.Equal(got, []string{"dead"}) {
		t.Errorf("dead = %q", got)
	}

	before, after := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	for name, edit := range map[string]struct {
		text     string
		modified time.Time
	}{
		"newer":   {strings.Replace(source, "=> live", "=> dead", 1), after},
		"longer":  {source + strings.Repeat(" ", 20), before},
		"shifted": {strings.Replace(source, "return () => live; }", "return  () => live;}", 1), before},
		"another": {strings.Replace(source, "long", "LONG", 1), before},
	} {
		writeFile(t, script, edit.text)
		if err := os.Chtimes(script, edit.modified, edit.modified); err != nil {
			t.Fatal(err)
		}
		c := b.open("")
		if got := deadNames(c); got != nil || !slices.Equal(c.NotChecked(), []string{"closure variables: no source for odd name é.js"}) {
			t.Errorf("%s: dead = %q, not checked = %q", name, got, c.NotChecked())
		}
	}
}

func TestSourceOfMegabytesOnDisk(t *testing.T) {
	for _, filler := range []string{"ascii", "é→"} {
		source := "function make(dead, live) { (() => dead)(); return () => live; }\nglobalThis.kept = make([1], [2]); // " +
			strings.Repeat(filler, 1<<20)
		b := runOnNode(t, writeFile(t, filepath.Join(t.TempDir(), "bundle.js"), source))
		if got := deadNames(b.open("")); !slices.Equal(got, []string{"dead"}) {
			t.Errorf("%s: dead = %q", filler, got)
		}
	}
}

func TestDeclarations(t *testing.T) {
	b := runOnNode(t, writeFile(t, filepath.Join(t.TempDir(), "store.mjs"), `export const other = { rows: [] };
class Store {
  rows = [];
  constructor() { this.index = new Map(); } // not index: here
}
const   store = new Store();
globalThis.read = function readStore() { return store; };`))
	c := b.open("")
	env, _ := b.g.Follow(b.find(t, snapshot.Closure, "readStore"), snapshot.InternalEdge, "context")
	for e := range b.g.Edges(env) {
		if b.g.EdgeName(e) == "store" {
			site, _ := c.Variable(e)
			checkSite(t, site, "store store.mjs:6:9 const store = new Store();")
		}
	}
	class, _ := c.Origin(b.find(t, snapshot.Object, "Store"))
	site, _ := c.Property(class, "rows")
	checkSite(t, site, "rows store.mjs:3:3 rows = [];")
	site, _ = c.Property(class, "index")
	checkSite(t, site, "index store.mjs:4:24 constructor() { this.index = new Map(); } // not index: here")
}

func TestSourceMaps(t *testing.T) {
	const typescript = `interface Row { id: number }
class Receipt { constructor(public rows: Row[]) {} }
function issue(allRows: Row[], receipt: Receipt) {
  const countRows = () => allRows.length;
  (globalThis as any).counted = [countRows(), countRows()];
  return function printReceipt() { return [receipt, printReceipt]; };
}
(globalThis as any).kept = [issue, Receipt, issue([{ id: 1 }], new Receipt([]))];`
	for name, kind := range map[string]api.SourceMap{"inline": api.SourceMapInline, "beside": api.SourceMapLinked, "elsewhere": api.SourceMapExternal} {
		t.Run(name, func(t *testing.T) {
			dir, maps := t.TempDir(), ""
			bundle := filepath.Join(dir, "dist", "bundle.js")
			built := api.Build(api.BuildOptions{
				EntryPoints: []string{writeFile(t, filepath.Join(dir, "src", "till.ts"), typescript)},
				Outfile:     bundle, Bundle: true, Write: true, Sourcemap: kind,
				MinifyIdentifiers: true, MinifyWhitespace: true, MinifySyntax: true,
			})
			if len(built.Errors) > 0 {
				t.Fatal(built.Errors)
			}
			if name == "elsewhere" {
				maps = t.TempDir()
				sourceMap, _ := os.ReadFile(bundle + ".map")
				writeFile(t, filepath.Join(maps, "release", "bundle.js.map"), string(sourceMap))
				os.Remove(bundle + ".map")
			}
			b := runOnNode(t, bundle)
			c := b.open(maps)
			dead := c.UnusedVariables(everything())
			if len(dead) != 1 {
				t.Fatalf("dead = %+v, not checked = %q", dead, c.NotChecked())
			}
			checkSite(t, dead[0].Declaration, "allRows till.ts:3:16 function issue(allRows: Row[], receipt: Receipt) {")
			checkSite(t, *dead[0].Capturer, "countRows till.ts:4:9 const countRows = () => allRows.length;")
			keeper, _ := c.Origin(dead[0].Keeper)
			checkSite(t, keeper, "printReceipt till.ts:6:19 return function printReceipt() { return [receipt, printReceipt]; };")
			for _, link := range b.g.Out(b.g.From(dead[0].Heaviest)) {
				if _, ok := b.g.Follow(link.To(), snapshot.PropertyEdge, "rows"); ok {
					site, _ := c.Origin(link.To())
					checkSite(t, site, "Receipt till.ts:2:7 class Receipt { constructor(public rows: Row[]) {} }")
					return
				}
			}
			t.Error("the receipt is not in the heap")
		})
	}
}

func FuzzSourceMap(f *testing.F) {
	f.Add([]byte(`{"version":3,"sources":["a.ts"],"sourcesContent":["let a"],"names":["a"],"mappings":"AAAAA,IAAI"}`), 0, 4)
	f.Add([]byte(`{"version":3,"sources":[],"mappings":"ACAA"}`), 0, 0)
	f.Add([]byte(`{"version":3,"sections":[{}]}`), 0, 0)
	f.Fuzz(func(t *testing.T, encoded []byte, line, column int) {
		if consumer, err := parseSourceMap(encoded); err == nil {
			m := sourceMap{consumer: consumer, originals: map[string]*text{}}
			if site, ok := m.original(line, column); ok && (site.Line < 1 || site.Column < 1) {
				t.Errorf("site = %+v", site)
			}
		}
	})
}
