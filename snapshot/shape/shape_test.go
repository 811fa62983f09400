package shape

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/heapscope/heapscope/internal/enginetest"
	"github.com/heapscope/heapscope/internal/heaptest"
	"github.com/heapscope/heapscope/internal/testenv"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/evidence"
)

const shop = "testdata/shop.js"

func onEngine(t *testing.T) *snapshot.Graph { return enginetest.Snapshots(t, shop, "")[0] }

func onNode(t *testing.T) *snapshot.Graph {
	file := filepath.Join(t.TempDir(), "shop.heapsnapshot")
	const program = `require("./` + shop + `"); require("v8").writeHeapSnapshot(process.argv[1])`
	if out, err := exec.Command(testenv.Node(t), "-e", program, file).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	g, err := snapshot.ReadFile(t.Context(), file, nil)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func report(t *testing.T, g *snapshot.Graph, opts Options) *Report {
	t.Helper()
	r, err := Survey(g, evidence.Open(g, evidence.Options{}), opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *Report) class(t *testing.T, name string) Class {
	t.Helper()
	i := slices.IndexFunc(r.Classes, func(c Class) bool { return c.Name == name })
	if i < 0 {
		t.Fatalf("no class %s", name)
	}
	return r.Classes[i]
}

func TestClasses(t *testing.T) {
	for producer, take := range map[string]func(*testing.T) *snapshot.Graph{"engine": onEngine, "node": onNode} {
		t.Run(producer, func(t *testing.T) {
			g := take(t)
			r := report(t, g, Options{})
			for name, want := range map[string]string{
				"A":             "0 slow; [x]",
				"B":             "0 slow; [x]; [x] storage",
				"{x}":           "0 slow; [x]",
				"Order":         "0 slow; [id total coupon note]; [id total note coupon] order; [id total] properties",
				"{east, north}": "0 slow; [east north]; [north east] order; [east north label] properties",
				"Session":       "50 slow; [token user expires]",
				"{gate, seat}":  "40 slow",
				"Model":         "0 slow; [name]" + strings.Repeat("; [name] prototype", 4),
			} {
				c := r.class(t, name)
				got := fmt.Sprint(c.DictionaryMode, " slow")
				for _, v := range c.Variants {
					got += strings.TrimRight(fmt.Sprintf("; %v %s", v.Properties, v.Differs), " ")
				}
				if got != want || c.Shapes != len(c.Variants) || (c.ShapesSize > 0) != (c.Shapes > 0) || (c.DictionarySize > 0) != (c.DictionaryMode > 0) {
					t.Errorf("%s has %s, with %+v\nwant %s", name, got, c.Totals, want)
				}
			}
			a, b, literal := r.class(t, "A").Variants[0].ID, r.class(t, "B").Variants[0].ID, r.class(t, "{x}").Variants[0].ID
			if a == b || a == literal || b == literal {
				t.Errorf("new A, new B and {x} have the hidden classes %d, %d and %d", a, b, literal)
			}

			order := r.class(t, "Order")
			tree := ""
			for _, step := range order.Transitions {
				tree += fmt.Sprint(step.From == order.Transitions[0].ID, step.Adds, step.Instances, "; ")
			}
			if want := "false [id total] 100; true [coupon note] 600; true [note coupon] 300; "; tree != want || order.Location.Line != 4 {
				t.Errorf("Order at %v has the tree %s", order.Location, tree)
			}

			for _, show := range []bool{false, true} {
				text, _ := json.Marshal(report(t, g, Options{ShowStrings: show, Class: PlainName}))
				if strings.Contains(string(text), "@example.com") != show {
					t.Errorf("ShowStrings is %v: %s", show, text)
				}
			}
		})
	}
}

func TestSitesAndAttributes(t *testing.T) {
	r := report(t, onEngine(t), Options{})
	var got []string
	for _, s := range r.Sites {
		if s.Location.Line >= 37 && s.Location.Line <= 41 {
			got = append(got, fmt.Sprint(s.Location.Line, " ", s.Kind, " ", s.Property, " ", s.State, " ", s.Shapes))
		}
	}
	want := []string{"39 load x megamorphic 5", "41 call f megamorphic 2", "38 load x polymorphic 4", "40 store x polymorphic 2", "37 load x monomorphic 1"}
	if !slices.Equal(got, want) || r.Sites[0].Location.Line != 39 || r.Sites[0].Misses < 400 {
		t.Errorf("got %q, first %+v\nwant %q", got, r.Sites[0], want)
	}
	properties := r.class(t, "Config").Properties
	for _, want := range []Property{{Name: "port", Kind: "data", Enumerable: true}, {Name: "url", Kind: "accessor", Configurable: true}} {
		if !slices.Contains(properties, want) {
			t.Errorf("%+v is not in %+v", want, properties)
		}
	}
}

// Chromium writes how many keys each hidden class has, which Node leaves us to work out.
func TestKeyCountsAgreeWithChromium(t *testing.T) {
	g := heaptest.Open(t, "samples/chromium-2.heapsnapshot.gz")
	f, checked := newForest(g), 0
	for n := range snapshot.Node(g.NodeCount()) {
		if count, ok := f.follow(n, "number_of_own_descriptors"); ok {
			value, _ := f.follow(count, "value")
			if checked++; g.Name(value) != strconv.Itoa(f.hidden(n).count) {
				t.Errorf("@%d has %s keys, not %d", g.IDs[n], g.Name(value), f.hidden(n).count)
			}
		}
	}
	if checked < 500 {
		t.Errorf("only %d hidden classes", checked)
	}
}

// Edges that lead anywhere make rings of back pointers, and descriptor arrays that are none.
func TestDamagedGraphsAddUp(t *testing.T) {
	g := heaptest.Open(t, "samples/node18-1.heapsnapshot.gz")
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		for e, link := range g.Links {
			if other := g.Links[random.IntN(len(g.Links))].To(); random.IntN(4) == 0 && g.Types[other] == g.Types[link.To()] {
				g.Links[e] = snapshot.NewLink(link.Type(), other)
			}
		}
		r := report(t, g, Options{})
		instances, slow := 0, 0
		for _, c := range r.Classes {
			instances, slow = instances+c.Instances, slow+c.DictionaryMode
		}
		if instances != r.Instances || slow != r.DictionaryMode {
			t.Errorf("the classes have %d and %d objects, and the heap %+v", instances, slow, r.Totals)
		}
	}
}

func TestBunHasNone(t *testing.T) {
	if _, err := Survey(heaptest.Open(t, "samples/bun-1.heapsnapshot.gz"), nil, Options{}); !errors.Is(err, ErrNoHiddenClasses) {
		t.Errorf("got %v", err)
	}
}
