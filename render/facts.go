package render

import (
	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/snapshot/place"
)

// fact is something that a document tells of a finding, beside its growth and its path.
type fact struct {
	Label string
	Text  string          // prose
	Name  string          // from the program
	At    *place.Location // of what Name names
	Quote bool            // At's line of source has not been shown yet
}

// factsOf lists a finding's facts. Several in a row may have one label.
func factsOf(f *diff.Finding) []fact {
	const mostHolders = 12
	var facts []fact
	for i, other := range f.AlsoHeldBy {
		if i == mostHolders {
			facts = append(facts, fact{Label: "Also held by", Text: "and " + number(len(f.AlsoHeldBy)-i) + " more"})
			break
		}
		facts = append(facts, fact{Label: "Also held by", Name: other.Name, At: other.Location})
	}
	if f.Callback != nil && f.Callback.Node != f.Member().Node {
		facts = append(facts, fact{Label: "Calls", Name: objectName(*f.Callback), At: f.Callback.Location})
	}
	if f.AllocatedAt != nil {
		facts = append(facts, fact{Label: "Made at", At: f.AllocatedAt})
	}
	if f.Detached != nil {
		facts = append(facts, fact{Label: "Detached", Text: detachedText(f.Detached)})
	}
	if f.Unused != nil {
		facts = append(facts, fact{Label: "Unused", Text: disuseText(f.Unused)})
		if by := f.Unused.CapturedBy; by != nil {
			facts = append(facts, fact{Label: "Captured by", Name: functionName(by), At: by.Location})
		}
		if by := f.Unused.KeptBy; by != nil {
			facts = append(facts, fact{Label: "Scope kept by", Name: functionName(by), At: by.Location})
		}
	}
	quoted := map[place.Location]bool{}
	if at := f.Holder.Location; at != nil {
		quoted[*at] = true
	}
	for i, each := range facts {
		if at := each.At; at != nil && !quoted[*at] {
			facts[i].Quote, quoted[*at] = true, true
		}
	}
	return facts
}

// limitsOf says what a report leaves out or could not check, and what was odd about its input.
func limitsOf(r *diff.Report) []string {
	limits := hiddenNotes(r.Hidden)
	for _, unchecked := range r.NotChecked {
		limits = append(limits, "Not checked: "+unchecked+".")
	}
	return append(limits, r.Notes...)
}
