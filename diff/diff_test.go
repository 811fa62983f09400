package diff_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/heapscope/heapscope/diff"
	h "github.com/heapscope/heapscope/internal/heaptest"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/inspect"
)

func sources(graphs ...*snapshot.Graph) (series []diff.Source) {
	for i, g := range graphs {
		series = append(series, diff.Source{Name: fmt.Sprint(i + 1), Read: func(context.Context) (*snapshot.Graph, error) { return g, nil }})
	}
	return series
}

// A scenario sets a program up, and returns what it does in step n.
type scenario func(p *h.Program) (step func(n int))

// play takes a snapshot after every 40 steps.
func play(t *testing.T, s scenario, snapshots int, opts diff.Options, between func(*h.Program)) *diff.Report {
	t.Helper()
	p := h.NewProgram()
	for i := range 30 { // the runtime's own objects
		p.Global.Fields[fmt.Sprint("builtin", string(rune('A'+i)))] = h.New(string(rune('A'+i)) + "Builtin")
	}
	step := s(p)
	var graphs []*snapshot.Graph
	for n := range 40 * snapshots {
		if step(n); n%40 == 39 {
			graphs = append(graphs, p.Snapshot())
			between(p)
		}
	}
	report, err := diff.Compare(t.Context(), sources(graphs...), opts)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func variable(p *h.Program, name, class string, fields ...any) *h.Object {
	p.Script.Fields[name] = h.New(class, fields...)
	return p.Script.Fields[name]
}

func push(array *h.Object, items ...*h.Object) { array.Elements = append(array.Elements, items...) }

func registry(p *h.Program) func(int) {
	jobs := variable(p, "jobs", "Array")
	return func(int) { push(jobs, h.New("Job", "log", h.New("Log"))) }
}

func sessions(p *h.Program) func(int) {
	byToken := variable(p, "byToken", "Object")
	return func(n int) { byToken.Keys[fmt.Sprint("secret-", n)] = h.NewString(fmt.Sprint("password", n)) }
}

func TestVerdicts(t *testing.T) {
	for _, test := range []struct {
		name string
		play scenario
		want []string
	}{
		{"an array", registry, []string{"leak collection jobs Job [40 80 120]"}},
		{"an object as a map", sessions, []string{"leak collection byToken (string) [40 80 120]"}},
		{"an object with one key", func(p *h.Program) func(int) {
			jobs := h.New("Array")
			variable(p, "byOwner", "Object").Keys["secretOwner"] = jobs
			return func(int) { push(jobs, h.New("Job")) }
		}, []string{"leak collection byOwner[key] Job [40 80 120]"}},
		{"a global", func(p *h.Program) func(int) {
			p.Global.Fields["seen"] = h.New("Array")
			return func(int) { push(p.Global.Fields["seen"], h.New("Item")) }
		}, []string{"leak global seen Item [40 80 120]"}},
		{"two leaks", func(p *h.Program) func(int) {
			first, second := registry(p), sessions(p)
			return func(n int) { first(n); second(n) }
		}, []string{"leak collection jobs Job [40 80 120]", "leak collection byToken (string) [40 80 120]"}},
		{"two holders of one leak", func(p *h.Program) func(int) {
			all, byAge := variable(p, "all", "Array"), variable(p, "byAge", "Array")
			return func(int) { job := h.New("Job"); push(all, job); push(byAge, h.New("Entry", "job", job)) }
		}, []string{"leak collection all Job [40 80 120] byAge"}},
		{"a capped list is the shortest way", func(p *h.Program) func(int) {
			recent, done := variable(p, "recent", "Array"), h.New("Array")
			variable(p, "app", "App", "tracer", h.New("Tracer", "done", done))
			return func(int) {
				job := h.New("Job")
				push(done, job)
				push(recent, job)
				recent.Elements = recent.Elements[max(len(recent.Elements)-40, 0):]
			}
		}, []string{"leak collection app.tracer.done Job [40 80 120]"}},
		{"a shorter way to the holder appears", func(p *h.Program) func(int) {
			done := h.New("Array")
			variable(p, "app", "App", "tracer", h.New("Tracer", "done", done))
			return func(n int) {
				if push(done, h.New("Job")); n == 100 {
					p.Script.Fields["finished"] = done
				}
			}
		}, []string{"leak collection finished Job [40 80 120]"}},
		{"a list of plain objects", func(p *h.Program) func(int) {
			variable(p, "head", "Object")
			return func(int) { variable(p, "head", "Object", "before", p.Script.Fields["head"]) }
		}, []string{"leak chain head.before… Object [40 80 120]"}},
		{"a chain of closures", func(p *h.Program) func(int) {
			variable(p, "current", "Report")
			return func(int) {
				variable(p, "current", "Report", "title", p.NewClosure("title", h.NewScope("previous", p.Script.Fields["current"])))
			}
		}, []string{"leak closure-scope current → previous Report [40 80 120]"}},
		{"numbers", func(p *h.Program) func(int) {
			samples := variable(p, "samples", "Array")
			return func(int) { samples.Store += 800 }
		}, []string{"leak growing-value samples Array [1 1 1]"}},
		{"state that is copied", func(p *h.Program) func(int) {
			return func(n int) {
				notices := variable(p, "notices", "Array")
				for i := range n + 1 {
					push(notices, h.New("Notice", "text", h.NewString(fmt.Sprint("notice ", i))))
				}
			}
		}, []string{"leak collection notices Notice [40 80 120]"}},
		{"one burst", func(p *h.Program) func(int) {
			step := registry(p)
			return func(n int) {
				if n < 80 {
					step(n)
				}
			}
		}, []string{"possible collection jobs Job [40 80 80]"}},
		{"a cache that is filling", func(p *h.Program) func(int) {
			step := registry(p)
			return func(n int) {
				if n < 80 || n%8 == 0 {
					step(n)
				}
			}
		}, []string{"possible collection jobs Job [40 80 85]"}},
		{"a batch that is fuller each time", func(p *h.Program) func(int) {
			batch := variable(p, "batch", "Array")
			return func(n int) {
				batch.Elements = nil
				for i := range n {
					push(batch, h.New("Event", "id", h.NewString(fmt.Sprint(n, "-", i))))
				}
			}
		}, nil},
		{"work that moves to another list", func(p *h.Program) func(int) {
			waiting, done := variable(p, "waiting", "Array"), variable(p, "done", "Array")
			for range 200 {
				push(waiting, h.New("Task"))
			}
			return func(int) { push(done, waiting.Elements[0]); waiting.Elements = waiting.Elements[1:] }
		}, nil},
		{"a full cache", func(p *h.Program) func(int) {
			cache := variable(p, "cache", "Array")
			for range 500 {
				push(cache, h.New("Page"))
			}
			return func(n int) { cache.Elements[n] = h.New("Page") }
		}, nil},
	} {
		var got []string
		for _, f := range play(t, test.play, 3, diff.Options{}, func(*h.Program) {}).Findings {
			line := fmt.Sprint(f.Verdict, " ", f.Cause, " ", f.Holder.Name, " ", f.Class, " ", f.Counts)
			for _, other := range f.AlsoHeldBy {
				line += " " + other.Name
			}
			got = append(got, line)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s:\n got %q\nwant %q", test.name, got, test.want)
		}
	}
}

func TestAnyNumberOfSnapshotsWithOrWithoutIDs(t *testing.T) {
	id := ""
	for _, snapshots := range []int{2, 3, 4, 10} {
		for sameIDs, between := range map[bool]func(*h.Program){true: func(*h.Program) {}, false: (*h.Program).ResetIDs} {
			r := play(t, registry, snapshots, diff.Options{}, between)
			if r.SameIDs != sameIDs || len(r.Findings) != 1 || r.Findings[0].Verdict != diff.Leak || len(r.Findings[0].Bytes) != snapshots {
				t.Fatalf("%d snapshots, same ids %v: %+v", snapshots, sameIDs, r)
			}
			if f := r.Findings[0]; id != "" && f.ID != id || f.Growth() != int64(40*(snapshots-1)*(64+64+8)) {
				t.Errorf("%d snapshots: id %s after %s, growth %d", snapshots, f.ID, id, f.Growth())
			}
			id = r.Findings[0].ID
		}
	}
}

func TestContentsAreToldOnlyOnRequest(t *testing.T) {
	for _, show := range []bool{false, true} {
		text, _ := json.Marshal(play(t, sessions, 3, diff.Options{ShowStrings: show, Classes: true}, func(*h.Program) {}))
		if bytes.Contains(text, []byte("secret-")) != show || bytes.Contains(text, []byte("password")) != show {
			t.Errorf("ShowStrings is %v: %s", show, text)
		}
	}
}

func TestReadIgnored(t *testing.T) {
	got, err := diff.ReadIgnored(strings.NewReader("\ufeff# heapscope ignore format 1\r\n9f2c41d0 # known\r\n\r\n  cache.#entries\t\n#\ntimer →  x"))
	if err != nil || len(got) != 3 || !got["9f2c41d0"] || !got["cache.#entries"] || !got["timer → x"] {
		t.Errorf("got %v, %v", got, err)
	}
	for _, text := range []string{"# heapscope ignore format 2", "a\x00b\x00"} {
		if _, err := diff.ReadIgnored(strings.NewReader(text)); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func FuzzReadIgnored(f *testing.F) {
	f.Add("a # b\r\n\xff\xfec\x00")
	f.Fuzz(func(t *testing.T, text string) {
		ignored, _ := diff.ReadIgnored(strings.NewReader(text))
		for entry := range ignored {
			if entry == "" || entry != strings.TrimSpace(entry) || entry[0] == '#' {
				t.Errorf("entry %q", entry)
			}
		}
	})
}

func TestListFolder(t *testing.T) {
	for _, want := range [][]string{
		{"heap-2.heapsnapshot", "heap-9.HEAPSNAPSHOT", "heap-10.heapsnapshot.gz"},
		{"warm.heapsnapshot", "before.heapsnapshot", "after.heapsnapshot"},
	} {
		folder := t.TempDir()
		for i, name := range append(want, "report.svg", "._heap-1.heapsnapshot") {
			if strings.HasPrefix(name, "heap") {
				i = -i // copying has changed the times
			}
			path := filepath.Join(folder, name)
			if os.WriteFile(path, nil, 0o600) != nil || os.Chtimes(path, time.Time{}, time.Unix(1e9+int64(i), 0)) != nil {
				t.Fatal("cannot make", path)
			}
		}
		got, err := diff.ListFolder(folder)
		for i := range got {
			got[i] = filepath.Base(got[i])
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got %v (%v), want %v", got, err, want)
		}
	}
}

// analyse runs everything on graphs that no runtime would write, and checks what must always hold.
func analyse(t *testing.T, graphs ...*snapshot.Graph) {
	report, err := diff.Compare(t.Context(), sources(graphs...), diff.Options{Classes: true})
	if err != nil {
		t.Fatal(err)
	}
	last := graphs[len(graphs)-1]
	for _, f := range report.Findings {
		if f.Cut() < 0 || f.Holder.Name == "" && f.Class != "" && f.Root.Name != "" || uint64(f.Size()) > report.Snapshots[len(report.Snapshots)-1].TotalSize {
			t.Errorf("%+v", f)
		}
	}
	total := uint64(0)
	for _, suspect := range inspect.NewHeap(last).Summarize(true).Suspects {
		total += suspect.RetainedSize
	}
	if total > last.TotalSize() {
		t.Errorf("the suspects have %d of the heap's %d bytes", total, last.TotalSize())
	}
}

func TestRandomGraphs(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 3))
		analyse(t, h.Random(random, 20), h.Random(random, 200), h.Random(random, 400))
	}
}

// FuzzSnapshot checks that the reader never panics, and that nothing does on what it accepts.
func FuzzSnapshot(f *testing.F) {
	p := h.NewProgram()
	step := registry(p)
	first := p.Snapshot()
	for n := range 9 {
		step(n)
	}
	f.Add(h.Text(f, p.Snapshot()))
	f.Add(h.Text(f, h.Random(rand.New(rand.NewPCG(1, 4)), 12)))
	f.Fuzz(func(t *testing.T, text []byte) {
		if g, err := snapshot.Read(t.Context(), bytes.NewReader(text), "input", int64(len(text))); err == nil {
			analyse(t, first, g)
		}
	})
}

func ExampleCompare() {
	var series []diff.Source
	for _, name := range []string{"1", "2", "3"} {
		series = append(series, diff.File("../testdata/snapshots/"+name+".heapsnapshot.gz"))
	}
	report, err := diff.Compare(context.Background(), series, diff.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, f := range report.Findings {
		fmt.Println(f.Verdict, f.Holder.Name, f.Class, f.Counts)
	}
	// Output: leak requestsInFlight IncomingMessage [100 200 300]
}

func TestAddressesAsIDsAreNoSignOfStaying(t *testing.T) {
	const wrap = "Node / TCPSocketWrap"
	p := h.NewProgram()
	open := variable(p, "open", "Array")
	var graphs []*snapshot.Graph
	for round := range 3 {
		open.Elements = nil
		for range 20 * (round + 1) {
			push(open, h.New(wrap, "socket", h.New("TCP")))
		}
		g := p.Snapshot()
		for n := range snapshot.Node(g.NodeCount()) {
			if g.Name(n) == wrap {
				g.IDs[n] = snapshot.ID(1<<30 - 64*(int(n)+1000*round))
			}
		}
		graphs = append(graphs, g)
	}
	report, err := diff.Compare(t.Context(), sources(graphs...), diff.Options{})
	if err != nil || !report.SameIDs || len(report.Findings) > 0 {
		t.Errorf("%+v, %v", report, err)
	}
}
