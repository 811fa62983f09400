package corpus

import (
	"regexp"
	"slices"
	"testing"

	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/snapshot/place"
)

const mostWordsInHeadline = 8

// answer is an entry of truth.json.
type answer struct {
	Name, Needs string
	Leaks       bool
	Holder      []string     // any one of these names will do
	Expected    int          // the number of leaks, if there are several
	Weakest     diff.Verdict // a verdict that counts as a leak for this case
}

// missedFigures returns those of found, named, once and quiet that do not hold, in that order.
func (a answer) missedFigures(findings []diff.Finding) []string {
	leaks := slices.DeleteFunc(slices.Clone(findings), func(f diff.Finding) bool {
		return f.Verdict != diff.Leak && f.Verdict != a.Weakest
	})
	switch {
	case !a.Leaks && len(leaks) == 0:
		return nil
	case !a.Leaks:
		return []string{"quiet"}
	case len(leaks) == 0:
		return []string{"found", "named", "once"}
	}
	var missed []string
	if !slices.ContainsFunc(wordsOnPaths(leaks[0]), a.isHolder) {
		missed = append(missed, "found")
	}
	if headline := words(leaks[0].Holder.Name); len(headline) > mostWordsInHeadline || !slices.ContainsFunc(headline, a.isHolder) {
		missed = append(missed, "named")
	}
	if len(leaks) != max(a.Expected, 1) {
		missed = append(missed, "once")
	}
	return missed
}

func (a answer) isHolder(word string) bool { return slices.Contains(a.Holder, word) }

func wordsOnPaths(f diff.Finding) []string {
	all := words(f.Holder.Name)
	for _, other := range f.AlsoHeldBy {
		all = append(all, words(other.Name)...)
	}
	for _, step := range slices.Concat(f.Path, f.Keeps) {
		all = append(all, words(step.Edge)...)
	}
	return all
}

func words(text string) []string { return regexp.MustCompile(`[#$\w]+`).FindAllString(text, -1) }

// TestFigures shows that each figure can be missed, however well the corpus does.
func TestFigures(t *testing.T) {
	finding := func(verdict diff.Verdict, headline, edge string) diff.Finding {
		trace := place.Trace{Holder: place.Holder{Name: headline}, Path: []place.Step{{Edge: edge}}}
		return diff.Finding{Verdict: verdict, Trace: trace}
	}
	type report = []diff.Finding
	holder := []string{"#jobs"}
	leaking := answer{Leaks: true, Holder: holder}
	right, wrong := finding(diff.Leak, "queue.#jobs", "[]"), finding(diff.Leak, "queue.jobs", "[]")
	possible := finding(diff.Possible, "queue.#jobs", "[]")
	for name, c := range map[string]struct {
		answer   answer
		findings report
		missed   []string
	}{
		"right":            {leaking, report{right, possible}, nil},
		"only possible":    {leaking, report{possible}, []string{"found", "named", "once"}},
		"possible will do": {answer{Leaks: true, Holder: holder, Weakest: diff.Possible}, report{possible}, nil},
		"only on the path": {leaking, report{finding(diff.Leak, "queue", "#jobs")}, []string{"named"}},
		"long headline":    {leaking, report{finding(diff.Leak, "a.b.c.d.e.f.g.h.#jobs", "[]")}, []string{"named"}},
		"second":           {leaking, report{wrong, right}, []string{"found", "named", "once"}},
		"one of two":       {answer{Leaks: true, Holder: holder, Expected: 2}, report{right}, []string{"once"}},
		"quiet":            {answer{}, report{possible}, nil},
		"false alarm":      {answer{}, report{right}, []string{"quiet"}},
	} {
		if missed := c.answer.missedFigures(c.findings); !slices.Equal(missed, c.missed) {
			t.Errorf("%s: missed %v, want %v", name, missed, c.missed)
		}
	}
}
