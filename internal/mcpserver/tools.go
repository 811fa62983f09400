package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/render"
	"github.com/heapscope/heapscope/snapshot/class"
	"github.com/heapscope/heapscope/snapshot/inspect"
	"github.com/heapscope/heapscope/snapshot/shape"
)

// How much a page has.
const (
	tracesOnPage = 3
	rowsOnPage   = 15
)

type oneFile struct {
	File string `json:"file" jsonschema:"the path of a .heapsnapshot file, plain or compressed; best absolute"`
	paged
}

const diffDescription = `Find memory leaks by comparing heap snapshots of one process. Start here if there are two or more; three tell a leak from a cache that is filling.
Each finding has a verdict, the holder with its file and line, the growth, the path from a root with the reference to cut, and a fix.`

type diffQuestion struct {
	Files []string `json:"files" jsonschema:"the paths of the snapshots in the order of taking, or of one folder that has them; best absolute"`
	paged
}

func (s *server) diff(ctx context.Context, q diffQuestion, a *answer) error {
	paths, err := diff.ListPaths(q.Files)
	if err != nil {
		return err
	} else if len(paths) < 2 {
		return errors.New("finding growth takes at least two snapshots. For one, use the summary tool")
	}
	report, err := s.compare(ctx, paths)
	if err != nil {
		return err
	}
	page := q.of(tracesOnPage)
	if err := render.DiffText(a, report, render.TextOptions{Page: page}); err != nil {
		return err
	}
	a.note("")
	a.position(page, "Findings", len(report.Findings))
	a.note(report.Notes...)
	if page.Offset < len(report.Findings) {
		a.note(fmt.Sprintf("why and object can tell more of @%d, one of the objects of the first finding here, in %s",
			report.Findings[page.Offset].Member().ID, report.Snapshots[len(report.Snapshots)-1].File))
	}
	return nil
}

const summaryDescription = `Show where the memory of one heap snapshot is: the places where it piles up, each with its holder and path, and the classes by retained size.
Start here if there is only one snapshot, such as that of a crash. Later pages have more classes.`

type summaryQuestion struct {
	oneFile
	Class string `json:"class,omitempty" jsonschema:"list only the classes whose names contain this, in any case"`
	Waste bool   `json:"waste,omitempty" jsonschema:"also find duplicate strings, slices that keep large strings, detached DOM, dead closure variables and mostly empty arrays"`
}

func (s *server) summary(ctx context.Context, q summaryQuestion, a *answer) error {
	h, err := s.open(ctx, q.File)
	if err != nil {
		return err
	}
	if s.overview == nil {
		s.overview = h.Summarize(false)
	}
	summary, page, wanted := *s.overview, q.of(rowsOnPage), strings.ToLower(q.Class)
	if page.Offset > 0 || wanted != "" {
		summary.Suspects = nil
	}
	if wanted != "" {
		summary.Classes = slices.DeleteFunc(slices.Clone(summary.Classes), func(c class.Row) bool { return !strings.Contains(strings.ToLower(c.Name), wanted) })
	}
	if q.Waste && page.Offset == 0 {
		summary.Waste = h.Waste(false)
	}
	summary.Classes = cut(a, page, "Classes", summary.Classes)
	a.note(summary.Notes...)
	return render.SummaryText(a, &summary, render.TextOptions{})
}

const whyDescription = `Show what keeps some objects alive: every independent holder with its file and line, the path from a root, and the bytes that cutting it would free, alone and with the others.
Use it to check that one fix is enough. Give either target or string.`

type whyQuestion struct {
	oneFile
	Target string `json:"target,omitempty" jsonschema:"a class as summary lists it, the name of a function, or one object's id, such as @1234"`
	String string `json:"string,omitempty" jsonschema:"ask about the strings that contain this text; the answer then shows contents, which may be secrets"`
}

func (s *server) why(ctx context.Context, q whyQuestion, a *answer) error {
	if (q.Target == "") == (q.String == "") {
		return errors.New("why takes either a target or a string")
	}
	h, err := s.open(ctx, q.File)
	if err != nil {
		return err
	}
	if subject := [2]string{q.Target, q.String}; s.explanation == nil || s.subject != subject {
		if s.subject = subject; q.String != "" {
			s.explanation, err = h.WhyString(q.String)
		} else {
			s.explanation, err = h.WhyNamed(q.Target, false)
		}
	}
	if err != nil {
		return err
	}
	x := s.explanation
	page := q.of(tracesOnPage)
	if err := render.WhyText(a, x, render.TextOptions{Page: page}); err != nil {
		return err
	}
	a.note("")
	a.position(page, "Holders", len(x.Holders))
	a.note(x.Notes...)
	if x.Count > 1 {
		a.note(fmt.Sprintf("object can show one of them, such as @%d.", x.Example.ID))
	}
	return nil
}

const objectDescription = `Show one object: its sizes, its path from a root, what it refers to (largest first) and what refers to it, each with an id to go on with.
The answer has the contents of strings and keys, which may be secrets.`

type objectQuestion struct {
	oneFile
	ID string `json:"id" jsonschema:"the object's id from another answer on the same snapshot, such as @1234"`
}

func (s *server) object(ctx context.Context, q objectQuestion, a *answer) error {
	h, err := s.open(ctx, q.File)
	if err != nil {
		return err
	}
	target, err := h.FindTarget("@" + strings.TrimPrefix(q.ID, "@"))
	if err != nil {
		return err
	}
	n, page := target.Nodes[0], q.of(rowsOnPage)
	portrait, properties, retainers := h.Examine(n), h.Properties(n, inspect.ByRetainedSize, page), h.Retainers(n, page)
	a.position(page, "References from it", properties.Total)
	a.position(page, "References to it", retainers.Total)
	return render.ObjectText(a, &portrait, properties.Items, retainers.Items, render.TextOptions{})
}

const stringsDescription = `List the duplicated strings of a heap snapshot by wasted bytes, and the largest, each with its holder.
The answer has their contents, which may be secrets. V8 keeps only the first 1,024 characters of each.`

type stringsQuestion struct {
	oneFile
	Match string `json:"match,omitempty" jsonschema:"keep only the strings that have a match of this regular expression, in RE2's syntax"`
}

func (s *server) strings(ctx context.Context, q stringsQuestion, a *answer) error {
	match, err := inspect.CompileMatch(q.Match)
	if err != nil {
		return err
	}
	h, err := s.open(ctx, q.File)
	if err != nil {
		return err
	}
	page := q.of(rowsOnPage)
	report := h.ReportStrings(match, page)
	a.position(page, "Duplicates", report.Duplicates.Total)
	a.position(page, "Largest strings", report.Largest.Total)
	a.note(report.Notes...)
	return render.StringsText(a, report, render.TextOptions{})
}

const shapesDescription = `Show the hidden classes of a heap snapshot: the classes whose objects have many layouts or are in dictionary mode, and what that costs.
It is for the speed and size of objects, not for leaks.`

type shapesQuestion struct {
	oneFile
	Class string `json:"class,omitempty" jsonschema:"show only the class of this name"`
}

func (s *server) shapes(ctx context.Context, q shapesQuestion, a *answer) error {
	h, err := s.open(ctx, q.File)
	if err != nil {
		return err
	}
	report, err := shape.Survey(h.Graph, h.Code, shape.Options{Class: q.Class})
	if err != nil {
		return err
	}
	page := q.of(rowsOnPage)
	report.Classes, report.Sites = cut(a, page, "Classes", report.Classes), cut(a, page, "Inline caches", report.Sites)
	return render.ShapesText(a, report, render.TextOptions{Rows: rowsOnPage})
}
