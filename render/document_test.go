package render_test

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/render"
	"github.com/heapscope/heapscope/snapshot/class"
	"github.com/heapscope/heapscope/snapshot/place"
)

// fullReportOn returns a report that has a name in every place where a heap can put one.
func fullReportOn(name string) *diff.Report {
	r := reportOn(2, name)
	at := &place.Location{File: name, Line: 7, Source: name}
	declared := &diff.Declared{Name: name, Location: at}
	f := &r.Findings[0]
	f.Holder.Location.Source, f.AllocatedAt, f.Doubt = name, at, name
	f.AlsoHeldBy = []diff.OtherHolder{{Name: name, Location: at}}
	f.Callback = &place.Object{Class: "Function", Detail: name, Node: 99}
	f.Detached = &diff.DetachedNodes{Count: 1, Element: name}
	f.Unused = &diff.Disuse{Evidence: diff.DeadVariable, Variable: declared, CapturedBy: declared, KeptBy: declared}
	r.Snapshots[0].File, r.Notes, r.NotChecked = name, []string{name}, []string{name}
	r.Classes = []class.Change{{Name: name, AddedCount: 1, AddedSize: 8}}
	return r
}

func oddNames() []string {
	return []string{"<img>", "a | b \\| c", "`` ` ```", "x\n```\n# y", "[a](b) *c* _d_ ~e~", "&lt; &amp;", "a\x1b\u202e"}
}

func TestOddNamesStayTextInMarkdown(t *testing.T) {
	// structure is the characters that mean something to Markdown, outside code.
	structure := func(name string) (marks, text string) {
		var out strings.Builder
		if err := render.DiffMarkdown(&out, fullReportOn(name), render.TextOptions{}); err != nil {
			t.Fatal(err)
		}
		literal := regexp.MustCompile("(?ms)^```text\n.*?^ {0,3}```$|`[^`|\n]+`|</?code>|&#[0-9]+;")
		rest := literal.ReplaceAllString(out.String(), "")
		return regexp.MustCompile("[^`*_~\\[\\]<>&|\\\\\n\x1b\u202e]").ReplaceAllString(rest, ""), out.String()
	}
	want, _ := structure("plain")
	for _, name := range oddNames() {
		got, text := structure(name)
		if got != want || !strings.Contains(html.UnescapeString(text), "Clear "+render.Printable(name)) {
			t.Errorf("%q changes the document:\n%s", name, text)
		}
	}
}

func TestOddNamesStayTextInHTML(t *testing.T) {
	page := func(name string) string {
		var out strings.Builder
		if err := render.DiffHTML(&out, fullReportOn(name), nil, render.TextOptions{}); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	plain := page("planted")
	for _, name := range oddNames() {
		name = strings.ReplaceAll(name, `\`, "") // a file is also shown without its folder
		got := page(name)
		if strings.Count(got, "<") != strings.Count(plain, "<") || strings.Count(html.UnescapeString(got), render.Printable(name)) != strings.Count(plain, "planted") {
			t.Errorf("%q is not shown as itself everywhere:\n%s", name, got[strings.Index(got, "<main>"):])
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	const longestComment = 65536 // on GitHub
	names := make([]string, 500)
	for i := range names {
		names[i] = strings.Repeat("holder", 10)
	}
	var out strings.Builder
	if err := render.DiffMarkdown(&out, reportOn(100, names...), render.TextOptions{}); err != nil {
		t.Fatal(err)
	}
	if out.Len() > longestComment || !strings.Contains(out.String(), "470 more") {
		t.Errorf("%d bytes:\n%s", out.Len(), &out)
	}
}
