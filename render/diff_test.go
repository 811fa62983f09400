package render_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/render"
	"github.com/heapscope/heapscope/render/svg"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
)

// reportOn returns a report with a leak for each name, at the end of a path of so many steps.
func reportOn(steps int, names ...string) *diff.Report {
	r := &diff.Report{Snapshots: make([]diff.Snapshot, 2)}
	for i, name := range names {
		at := &place.Location{File: name, Line: 3}
		f := diff.Finding{Verdict: diff.Leak, Counts: []int64{1, 2}, Bytes: []int64{10, 20}, Advice: "Clear " + name}
		f.Holder, f.Root = place.Holder{Name: name, Location: at}, place.Root{Kind: place.GlobalRoot, Name: "window"}
		for s := range steps {
			object := place.Object{Class: name, Node: snapshot.Node(i*steps + s), Location: at}
			f.Path = append(f.Path, place.Step{Edge: name, Object: object, Repeat: 1, Kind: place.PropertyStep, Cut: s == steps-1})
		}
		r.Findings = append(r.Findings, f)
	}
	return r
}

// drawing lays a report out, and returns its lines of text and how often each element occurs.
func drawing(t *testing.T, r *diff.Report) (texts []string, elements map[string]int) {
	t.Helper()
	var dot bytes.Buffer
	if err := render.DiffDOT(&dot, r); err != nil {
		t.Fatal(err)
	}
	picture, err := svg.Layout(t.Context(), dot.Bytes())
	if err != nil {
		t.Fatalf("%v\n%s", err, &dot)
	}
	elements = map[string]int{"node": bytes.Count(picture, []byte(`class="node"`))}
	for decoder := xml.NewDecoder(bytes.NewReader(picture)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts, elements
		} else if err != nil {
			t.Fatalf("%v\n%s", err, picture)
		}
		switch token := token.(type) {
		case xml.StartElement:
			elements[token.Name.Local]++
		case xml.CharData:
			texts = append(texts, strings.TrimSpace(string(token)))
		}
	}
}

func TestOddNamesStayText(t *testing.T) {
	for _, name := range []string{
		`<script>alert(1)</script>`, `"]; n9 [label="x`, `\N\G\l\`, `&lt; &#60; &amp; & &x;`, `]]> <!-- -->`, "größer 日本語 😀", "a\x1b[2Jb\u202e\x00\n\ufffe",
	} {
		r := reportOn(1, name)
		texts, elements := drawing(t, r)
		want := render.Printable(name)
		if !strings.Contains("\n"+strings.Join(texts, "\n")+"\n", "\n"+want+"\n") || elements["script"] > 0 || elements["node"] != 2 {
			t.Errorf("%q is not drawn as itself: %q", want, texts)
		}
		var text strings.Builder
		if err := render.DiffText(&text, r, render.TextOptions{}); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(text.String(), want) || strings.ContainsAny(text.String(), "\x1b\x00\u202e") {
			t.Errorf("%q is not printed as itself: %q", want, text.String())
		}
	}
}

func TestAPictureIsSmallAndCountsWhatItLeavesOut(t *testing.T) {
	var names []string
	for i := range 12 {
		names = append(names, fmt.Sprint("holder", i))
	}
	texts, elements := drawing(t, reportOn(100, names...))
	all := strings.Join(texts, " ")
	if elements["node"] > 25 || !strings.Contains(all, "… 94 steps") || !strings.Contains(all, "Not drawn: 9 lesser findings") {
		t.Errorf("%d boxes: %s", elements["node"], all)
	}
}

func TestOneLeakFitsOneScreen(t *testing.T) {
	var text strings.Builder
	if err := render.DiffText(&text, reportOn(100, "cache"), render.TextOptions{}); err != nil {
		t.Fatal(err)
	}
	if strings.Count(text.String(), "\n") > 24 || !strings.HasPrefix(text.String(), "1 leak") || !strings.Contains(text.String(), "cut here") {
		t.Error(text.String())
	}
}
