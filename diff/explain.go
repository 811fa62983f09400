package diff

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strings"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
)

// tracedSite is a site with its story.
type tracedSite struct {
	*site
	trace place.Trace
}

// explain makes one finding of the sites of one leak.
func (a *analysis) explain(group []*site) Finding {
	traced := make([]tracedSite, len(group))
	for i, s := range group {
		traced[i] = tracedSite{s, a.tracer.Trace(s.pile)}
	}
	// The headline goes to the holder that the user can most easily change.
	slices.SortStableFunc(traced, func(x, y tracedSite) int {
		return cmp.Or(cmp.Compare(x.verdict.rank(), y.verdict.rank()), cmp.Compare(remoteness(&x.trace), remoteness(&y.trace)),
			cmp.Compare(one(x.entersMidway()), one(y.entersMidway())))
	})
	main, within := traced[0], a.contentsOf(group)
	f := Finding{Trace: main.trace, AlsoHeldBy: []OtherHolder{}, Counts: a.counts(main.site, group), Bytes: a.bytesAt(within)}
	names := []string{f.Holder.Name}
	for _, other := range traced[1:] {
		if name := other.trace.Holder.Name; !slices.Contains(names, name) {
			names = append(names, name)
			f.AlsoHeldBy = append(f.AlsoHeldBy, OtherHolder{other.trace.Holder, other.trace.Root, other.trace.Path})
		}
	}
	if main.pile.Links > 0 {
		for i := len(f.Path) - 1; i > 0 && f.Path[i].Repeat > 1; i-- {
			f.Path[i].Repeat = max(f.Path[i].Repeat, int(f.Counts[len(f.Counts)-1]))
		}
	}
	f.ID = findingID(&f.Trace)
	// A few objects are no trend if the later ones are much lighter, as modules that load on demand are.
	if main.total < fewestPossible && trendOf(differences(f.Bytes), 0).doubt == slowing {
		main.trend = main.weaken(slowing)
	}
	f.Verdict, f.Advice, f.Doubt = main.verdict, advise(&f), doubtText(main.doubt, len(a.censuses))
	if buffer, ok := a.boundedBuffer(&f, main.site); ok {
		f.Verdict, f.Advice, f.Doubt = Bounded, buffer.advice(), ""
	}
	a.inspect(&f, within, main.pile)
	return f
}

// entersMidway reports whether a chain is reached from an index of its links, not from its end.
func (s tracedSite) entersMidway() bool {
	return s.pile.Links > 0 && s.trace.Path[s.trace.Cut()].Kind == place.EntryStep
}

// remoteness ranks the ways to one leak: a variable in the user's own script comes first.
func remoteness(t *place.Trace) int {
	if t.Root.Kind == place.NativeRoot || t.Root.Kind == place.StackRoot {
		return 4 + t.Holder.Foreignness()
	}
	return t.Holder.Foreignness()
}

// findingID depends on no line, object id or folder, so it outlasts edits and reinstalls.
func findingID(t *place.Trace) string {
	file := ""
	if at := t.Holder.Location; at != nil {
		file, _, _ = strings.Cut(path.Base(strings.ReplaceAll(at.File, `\`, "/")), "?")
	}
	sum := sha256.Sum256([]byte(t.Holder.Name + "\n" + file))
	return hex.EncodeToString(sum[:4])
}

// counts returns the number of main's members in each snapshot.
func (a *analysis) counts(main *site, group []*site) []int64 {
	if collection := main.pile.Collection; collection != snapshot.Root {
		width := int64(a.last.EntryWidth(collection))
		return valuesAt(a.series, a.last.At(collection), func(t *tally) int64 { return int64(t.entries.all) / width })
	}
	counts := make([]int64, len(a.censuses))
	add := func(p place.ID) {
		for i, c := range a.objects(p) {
			counts[i] += int64(c.all)
		}
	}
	member := a.last.At(main.pile.Member)
	add(member)
	for _, s := range group {
		// A list that is held at both ends has half of its links at each.
		if other := a.last.At(s.pile.Member); s != main && s.pile.Links > 0 && a.places.Class(other) == a.places.Class(member) {
			add(other)
		}
	}
	return counts
}

// bytesAt adds up some places in each snapshot. Each byte has one place, so none counts twice.
func (a *analysis) bytesAt(within []bool) []int64 {
	bytes := make([]int64, len(a.censuses))
	for i, c := range a.censuses {
		for p := range c.tallies {
			if within[p] {
				bytes[i] += c.tallies[p].bytes
			}
		}
	}
	return bytes
}

// contentsOf returns, by place, whether it belongs to a group. What the members merely lead to,
// such as the server behind each request, does not grow with them and is left out.
func (a *analysis) contentsOf(group []*site) []bool {
	within := make([]bool, a.places.Len())
	for i, s := range a.siteOf {
		p := place.ID(i)
		within[p] = s != nil && a.final(p).bytes > a.first(p).bytes && slices.Contains(group, s)
	}
	for _, s := range group {
		within[s.holder] = within[s.holder] || s.ownsHolder(a.places)
	}
	return within
}

// inspect adds what the objects of a finding tell one by one, where the snapshot has it.
func (a *analysis) inspect(f *Finding, within []bool, pile place.Pile) {
	m, g := a.last, a.last.Graph()
	members := m.At(f.Member().Node)
	if pile.Links > 0 && a.places.Under(m.At(pile.Member), members) {
		members = m.At(pile.Member)
	}
	unused := Disuse{Evidence: LastUse}
	for i, nodeType := range g.Types {
		n := snapshot.Node(i)
		p := m.At(n)
		if !within[p] && p != members {
			continue
		}
		isMember := p == members && !m.IsPart(n)
		if g.Engine != nil && a.isIdle(n) {
			unused.Bytes += int64(g.Sizes.Of(n))
			unused.Count += int64(one(isMember))
		}
		if nodeType == snapshot.Native && m.IsDetached(n) {
			if f.Detached == nil {
				f.Detached = &DetachedNodes{Element: a.nearestDetached(f, n)}
			}
			f.Detached.Count++
		}
	}
	// The built-in engine records one frame, which for a timer or a listener's record is the runtime's.
	if f.Allocation = a.tracer.AllocationAt(members); f.AllocatedAt == nil && f.Callback != nil {
		f.Allocation = a.tracer.AllocationAt(m.At(f.Callback.Node))
	}
	if unused.Count > 0 {
		f.Unused = &unused
	}
}

func (a *analysis) nearestDetached(f *Finding, other snapshot.Node) string {
	for _, step := range append(f.Path[f.Cut():len(f.Path):len(f.Path)], f.Keeps...) {
		if a.last.IsDetached(step.Node) {
			return step.Class
		}
	}
	return a.tracer.Describe(other).Class
}
