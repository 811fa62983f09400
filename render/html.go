package render

import (
	_ "embed" // for the files in html
	"html/template"
	"strings"

	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
)

//go:embed html/parts.html
var htmlParts string

//go:embed html/report.css
var stylesheet string

// Stylesheet returns the CSS for the templates of HTMLParts, in a light and a dark theme.
func Stylesheet() string { return stylesheet }

// HTMLParts returns the templates and functions that the HTML report and the explorer's pages
// share; html/parts.html describes them. objectURL gives an object's address, or "" for no link.
func HTMLParts(opts TextOptions, objectURL func(snapshot.ID) string) *template.Template {
	return template.Must(template.New("parts").Funcs(template.FuncMap{
		"size":        func(bytes uint64) string { return size(bytes) },
		"signedSize":  signedSize,
		"number":      number[int],
		"counted":     counted[int],
		"distance":    distance,
		"printable":   Printable,
		"clip":        func(most int, text string) string { return clip(text, most) },
		"objectName":  objectName,
		"objectURL":   objectURL,
		"position":    opts.position,
		"shortPlace":  shortPosition,
		"inProgram":   inProgram,
		"headline":    headline,
		"whyHeadline": whyHeadline,
		"whyRemarks":  whyRemarks,
		"limits":      limitsOf,
		"facts":       factsOf,
		"chart":       growthChart,
		"pile":        suspectAmount,
		"amount":      amountOf,
		"path": func(root place.Root, steps []place.Step) htmlTrace {
			return traceOf(&place.Trace{Root: root, Path: steps}, 0)
		},
		"trace": traceOf,
		"last":  func(values []int64) int64 { return values[len(values)-1] },
		"upper": func(v diff.Verdict) string { return strings.ToUpper(string(v)) },
	}).Parse(htmlParts))
}

func pileOf(trace *place.Trace, count int64) string {
	return objectName(trace.Member()) + " × " + number(count)
}

// amountOf says how much a finding has, and how fast that rises.
func amountOf(f *diff.Finding) string {
	amount := pileOf(&f.Trace, f.Counts[len(f.Counts)-1]) + ", " + size(f.Size())
	if f.Verdict == diff.Unused {
		return amount
	}
	return amount + " (" + signedSize(f.Growth()) + " since the first snapshot)"
}

// htmlTrace is a path, and what its end keeps, ready to be shown.
type htmlTrace struct {
	Root  string
	Steps []htmlStep
}

type htmlStep struct {
	place.Object
	Edge, Note         string
	Cut, Kept, Omitted bool
}

// traceOf words the trace of a pile of count objects.
func traceOf(trace *place.Trace, count int64) htmlTrace {
	const mostSteps, mostKept = 24, 8
	shown := htmlTrace{Root: rootName(trace.Root)}
	path := condense(trace.Path, mostSteps)
	for i, step := range append(path[:len(path):len(path)], condense(trace.Keeps, mostKept)...) {
		s := htmlStep{Object: step.Object, Edge: edgeName(step), Cut: step.Cut, Kept: i >= len(path), Omitted: step.Kind == omitted}
		switch {
		case step.Cut && count > 1:
			s.Note = "× " + number(count)
		case step.Repeat > 1:
			s.Note = "repeats × " + number(step.Repeat)
		case i == len(path):
			s.Note = "kept with it"
		}
		shown.Steps = append(shown.Steps, s)
	}
	return shown
}
