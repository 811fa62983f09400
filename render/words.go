package render

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/snapshot/place"
)

// Printable spells out the characters that could move a terminal's cursor, hide text or reorder it.
func Printable(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			safe.WriteRune(r)
		} else {
			quoted := strconv.QuoteRuneToASCII(r)
			safe.WriteString(quoted[1 : len(quoted)-1])
		}
	}
	return safe.String()
}

// clip makes text printable and at most that many characters long.
func clip(text string, most int) string {
	runes := []rune(Printable(text))
	if len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return string(runes)
}

func size[T int64 | uint64](bytes T) string {
	if bytes < 0 {
		return "-" + size(-bytes)
	}
	if bytes < 1000 {
		return fmt.Sprintf("%d B", bytes)
	}
	value, prefix := humanize.ComputeSI(float64(bytes))
	digits := 1
	if value >= 100 {
		digits = 0
	}
	return fmt.Sprintf("%.*f %sB", digits, value, prefix)
}

func number[T int | int64](n T) string { return humanize.Comma(int64(n)) }

// counted returns, for example, "1 leak" or "2 leaks".
func counted[T int | int64](n T, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return number(n) + " " + noun + "s"
}

// progression shows a value for each snapshot, or for the first and last few of a long series.
func progression[T any](values []T, show func(T) string) string {
	const most = 6
	var shown []string
	for i, value := range values {
		if len(values) <= most || i < 2 || i >= len(values)-3 {
			shown = append(shown, show(value))
		} else if i == 2 {
			shown = append(shown, "…")
		}
	}
	return strings.Join(shown, " → ")
}

// localPath turns a file: URL into a path, and leaves any other name as it is.
func localPath(file string) string {
	if address, err := url.Parse(file); err == nil && address.Scheme == "file" {
		return address.Path
	}
	return file
}

// shortPath is a script's name for where there is little room. It does not depend on where the
// program, or heapscope, ran.
func shortPath(file string) string {
	if place.IsRuntimeScript(file) {
		return file
	}
	file, _, _ = strings.Cut(strings.ReplaceAll(localPath(file), `\`, "/"), "?")
	if at := strings.LastIndex(file, "node_modules/"); at >= 0 {
		return file[at+len("node_modules/"):]
	}
	return path.Base(file)
}

// position adds a location's line to a name for its file.
func position(file string, at *place.Location) string {
	if at.Line == 0 {
		return Printable(file)
	}
	return Printable(file) + ":" + strconv.Itoa(at.Line)
}

func shortPosition(at *place.Location) string { return position(clip(shortPath(at.File), 60), at) }

// inProgram reports whether a location is known and is worth showing.
func inProgram(at *place.Location) bool { return at != nil && !place.IsRuntimeScript(at.File) }

// objectName names an object as a developer would.
func objectName(o place.Object) string {
	const longest = 40
	switch {
	case o.Class == "Function" && o.Detail == "(bound)":
		return "bound function"
	case o.Class == "Function" && o.Detail == "":
		return "anonymous function"
	case o.Class == "Function":
		return clip(o.Detail, longest) + "()"
	case o.Class == "(scope)":
		return "closure scope"
	}
	return clip(cmp.Or(o.Detail, o.Class), longest)
}

// edgeName words a step's reference.
func edgeName(step place.Step) string {
	const longest = 40
	switch {
	case step.Kind == place.ScopeStep:
		return "closes over"
	case step.Kind == place.WeakStep:
		return "value in " + clip(step.Edge, longest)
	case step.Edge == "[]":
		return "[entry]"
	}
	return clip(step.Edge, longest)
}

func rootName(root place.Root) string {
	switch root.Kind {
	case place.ScriptRoot:
		return clip(shortPath(root.Name), 60)
	case place.StackRoot:
		return "the stack"
	case place.NativeRoot:
		return "the runtime's native code"
	}
	return clip(root.Name, 60)
}

// headline gives the verdict on a whole series.
func headline(r *diff.Report) string {
	var found []string
	for _, kind := range []struct {
		verdict diff.Verdict
		noun    string
	}{{diff.Leak, "leak"}, {diff.Possible, "possible leak"}, {diff.Unused, "unused structure"}} {
		if count := r.Count(kind.verdict); count > 0 {
			found = append(found, counted(count, kind.noun))
		}
	}
	verdict := strings.Join(found, " and ")
	if len(found) == 0 {
		verdict = "No leak found"
		if len(r.NotChecked) > 0 || r.Hidden != (diff.Hidden{}) {
			verdict = "No leak to report, with the limits below,"
		}
	}
	heap := progression(r.Snapshots, func(s diff.Snapshot) string { return size(s.TotalSize) })
	return fmt.Sprintf("%s in %s (heap %s)", verdict, counted(len(r.Snapshots), "snapshot"), heap)
}

// hiddenNotes says how many findings each option hid.
func hiddenNotes(h diff.Hidden) []string {
	var notes []string
	for _, option := range []struct {
		flag  string
		count int
	}{{"--ignore-file", h.Ignored}, {"--min-growth", h.BelowMinGrowth}, {"--min-unused", h.BelowMinUnused}} {
		if option.count > 0 {
			notes = append(notes, fmt.Sprintf("%s hid %s.", option.flag, counted(option.count, "finding")))
		}
	}
	return notes
}

// disuseText words the evidence that memory is not used.
func disuseText(d *diff.Disuse) string {
	switch {
	case d.Evidence == diff.DeadVariable:
		return fmt.Sprintf("no live function can read %s (%s)", clip(d.Variable.Name, 40), size(d.Bytes))
	case d.Variable != nil:
		return fmt.Sprintf("no function that mentions %s ran between the snapshots", clip(d.Variable.Name, 40))
	case d.Evidence == diff.NeverRan:
		return "the callback did not run between the snapshots"
	}
	return fmt.Sprintf("%s (%s) not used during the last interval", counted(d.Count, "object"), size(d.Bytes))
}

func functionName(d *diff.Declared) string {
	return objectName(place.Object{Class: "Function", Detail: d.Name})
}

func detachedText(d *diff.DetachedNodes) string {
	return fmt.Sprintf("%s outside the document, such as %s", counted(d.Count, "DOM node"), clip(d.Element, 40))
}
