package evidence

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/heapscope/heapscope/snapshot"
)

// deadInVariables is the answer for testdata/variables.js.
var deadInVariables = []string{"deadAroundGenerator", "deadBesideClass", "deadInBlock", "deadInLoop", "deadIndirect", "deadShadowed", "deadShared", "namesake", "this"}

func TestDeadVariables(t *testing.T) {
	script, _ := filepath.Abs("testdata/variables.js")
	c := runOnNode(t, script).open("")
	if got := deadNames(c); !slices.Equal(got, deadInVariables) {
		t.Errorf("dead = %q\nwant   %q\nnot checked: %q", got, deadInVariables, c.NotChecked())
	}
	for _, v := range c.UnusedVariables(everything()) {
		switch v.Declaration.Name {
		case "namesake":
			checkSite(t, v.Declaration, "namesake variables.js:84:9 const namesake = value(); // dead")
		case "deadShared":
			checkSite(t, *v.Capturer, "measure variables.js:9:9 const measure = () => deadShared.payload.length;")
			keeper, _ := c.Origin(v.Keeper)
			checkSite(t, keeper, "reader variables.js:11:25 return function reader() { return liveShared; };")
			if v.Bytes < 800 || v.Bytes > 1000 {
				t.Errorf("an array of 100 holds %d bytes", v.Bytes)
			}
		}
	}
}

func TestModuleVariables(t *testing.T) {
	const module = `export const exported = [0];
		const dead = [1], live = [2];
		(() => [exported, dead])();
		globalThis.read = () => live;`
	var bundle strings.Builder
	for i := range 200 {
		fmt.Fprintf(&bundle, "const v%d = [3]; globalThis.f%[1]d = () => v%[1]d;", i)
	}
	for rest, want := range map[string][]string{
		"":              {"dead"},
		bundle.String(): {"dead"},
		"await new Promise(resolve => { globalThis.resume = resolve; globalThis.loaded(); }); dead;": nil,
	} {
		c := runOnNode(t, writeFile(t, filepath.Join(t.TempDir(), "module.mjs"), module+rest)).open("")
		if got := deadNames(c); !slices.Equal(got, want) || len(c.NotChecked()) > 0 {
			t.Errorf("with %q: dead = %q, not checked = %q", rest, got, c.NotChecked())
		}
	}
}

// programWriter writes nested scopes whose variables reuse a few names. Some of their closures
// are kept, and each can say which values it reaches.
type programWriter struct {
	*rand.Rand
	strings.Builder
}

func (w *programWriter) name() string { return string(rune('a' + w.IntN(4))) }

func (w *programWriter) printf(format string, args ...any) { fmt.Fprintf(w, format, args...) }

func (w *programWriter) scope(depth int) {
	for range 1 + w.IntN(3) {
		name := w.name()
		if depth > 0 && w.IntN(2) == 0 {
			value := []string{"tag()", "tag()", "tag()", "1"}[w.IntN(4)]
			form := [][2]string{
				{"{ let %s = %s;", "}"},
				{"{ const e = 1; let %s = %s, f = tag(); drop(() => [e, f]);", "}"},
				{"{ let e = tag(), f = 2, %s = %s; drop(() => f); keep(() => e);", "}"},
				{"(function (%s) {", "})(%s);"},
				{"((%s, unused = 0) => {", "})(%s);"},
				{"for (const %s of [%s]) {", "}"},
				{"try { throw %[2]s } catch (%[1]s) {", "}"},
				{"with ({}) { const %s = %s;", "}"},
				{"(function () { var %s = %s;", "})();"},
			}[w.IntN(9)]
			open, end, _ := strings.Cut(fmt.Sprintf(form[0]+"\x00"+form[1]+"\n", name, value), "\x00")
			w.WriteString(open)
			w.scope(depth - 1)
			w.WriteString(end)
			continue
		}
		reader := []string{
			"() => %s", "function () { return (() => %s)(); }", "(x = %s) => x", "function (a) { return %s; }",
			"(C => () => new C().x)(class { x = %s; })", "(o => () => o.x)({ get x() { return %s; } })",
			"(g => (g.next(), () => g.next().value))(function* () { yield; yield %s; }())",
		}[w.IntN(7)]
		if w.IntN(60) == 0 {
			reader = []string{"() => eval('%s')", "eval('() => %s')"}[w.IntN(2)]
		}
		w.printf([]string{"keep(", "drop("}[w.IntN(2)]+reader+");\n", name)
	}
}

// The engine is the judge: after the snapshot the kept closures run, and no value that one of them
// returns may have been in a dead variable.
func TestNeverCallsALiveVariableDead(t *testing.T) {
	w := &programWriter{Rand: rand.New(rand.NewPCG(1, 2))}
	dir := t.TempDir()
	w.printf(`let tags = 0;
		const kept = [], tag = () => ({ id: ['tag', ++tags].join('-') }), keep = f => kept.push(f), drop = () => {};
		process.on('exit', () => require('fs').writeFileSync(%q, ' ' + kept.map(f => f()?.id).join(' ') + ' '));`, filepath.Join(dir, "read"))
	for range 400 {
		w.WriteString("(function (a, b, c, d) {")
		w.scope(4)
		w.WriteString("})(tag(), tag(), tag(), tag());\n")
	}
	b := runOnNode(t, writeFile(t, filepath.Join(dir, "random.js"), w.String()))
	read := string(readFile(filepath.Join(dir, "read")))
	id := func(slot snapshot.Edge) string {
		if value, ok := b.g.Follow(b.g.Links[slot].To(), snapshot.PropertyEdge, "id"); ok {
			return " " + b.g.Name(value) + " "
		}
		return "no tag"
	}
	found, truly := 0, 0
	for _, v := range b.open("").UnusedVariables(everything()) {
		for _, slot := range v.Slots {
			if found++; strings.Contains(read, id(slot)) {
				t.Errorf("called dead, but read: %s", describe(v.Declaration))
			}
		}
	}
	for e := range b.g.Links {
		tag := id(snapshot.Edge(e))
		if strings.HasPrefix(tag, " tag-") && !strings.Contains(read, tag) && isEnvironment(b.g, b.g.From(snapshot.Edge(e))) {
			truly++
		}
	}
	t.Logf("found %d of %d slots that were never read", found, truly)
	// The rest are mostly in sight of a live eval, which could read them.
	if truly < 100 || found < truly/2 {
		t.Errorf("found only %d of %d slots that were never read", found, truly)
	}
}
