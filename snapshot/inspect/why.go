package inspect

import (
	"cmp"
	"slices"
	"sync"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/place"
)

// ExplanationVersion is the version of an Explanation's JSON form.
const ExplanationVersion = 1

// mostHolders is how many holders an Explanation traces.
const mostHolders = 16

// Explanation says why some objects are alive. Its holders are independent: each keeps its share
// alive without the others, and once all are cut none of the objects is left.
type Explanation struct {
	Version int    `json:"version"`
	Target  string `json:"target"`
	// Example is one of the objects.
	Example     place.Object `json:"example"`
	Count       int          `json:"count"`
	ShallowSize uint64       `json:"shallowSize"`
	place.Allocation
	// Unreachable counts the objects that nothing holds strongly.
	Unreachable int `json:"unreachable"`
	// Roots counts the objects that are themselves where paths start, such as the global object.
	Roots int `json:"roots"`

	Holders []Holding `json:"holders"` // the one that holds most comes first
	// Others sums up the holders that Holders has no room for.
	Others *OtherHoldings `json:"others,omitempty"`
	// FreedTogether is the bytes that cutting every holder would free.
	FreedTogether uint64   `json:"freedTogether"`
	Notes         []string `json:"notes"`
}

// Holding is one holder's part in keeping the objects alive. Its trace leads through the
// reference to cut, and Keeps goes on from there to one of the objects.
type Holding struct {
	place.Trace
	// References is how many references like the one to cut there are.
	References int `json:"references"`
	// Count is how many of the objects they lead to.
	Count int `json:"count"`
	// FreedAlone is the bytes that cutting this holder and no other would free.
	FreedAlone uint64 `json:"freedAlone"`
}

// OtherHoldings is several holders as one.
type OtherHoldings struct {
	Holders    int    `json:"holders"`
	References int    `json:"references"`
	Freed      uint64 `json:"freed"` // by cutting these and no other
}

// prepareWhy makes the analyses that Why needs for a target of that many objects, side by side.
func (h *Heap) prepareWhy(objects int) {
	var work sync.WaitGroup
	work.Go(func() { h.Incoming() })
	if objects == 1 {
		work.Go(func() { h.Retention() })
	}
	h.places()
	work.Wait()
}

// Why finds every holder of the target's objects, of which there must be at least one. Unless
// showStrings is set, it tells the contents of no string.
//
// It works back from the objects, so once the heap's analyses are made, its time depends on how
// much surrounds them and not on the size of the heap.
func (h *Heap) Why(target Target, showStrings bool) *Explanation {
	x := &Explanation{Version: ExplanationVersion, Target: target.Name, Count: len(target.Nodes), Holders: []Holding{}, Notes: []string{}}
	if caveat := h.Caveat(); caveat != "" {
		x.Notes = append(x.Notes, caveat)
	}
	h.prepareWhy(len(target.Nodes))
	h.WithTracer(showStrings, func(t *place.Tracer) {
		x.Example = t.Describe(target.Nodes[len(target.Nodes)/2])
		x.Allocation = t.Allocation(slices.Values(target.Nodes))
		var held []snapshot.Node
		for _, n := range target.Nodes {
			switch x.ShallowSize += h.Sizes.Of(n); {
			case t.At(n) == place.Nowhere:
				x.Unreachable++
			case t.From(n) == snapshot.Root:
				x.Roots++
			default:
				held = append(held, n)
			}
		}
		if len(held) > 0 {
			h.explain(x, newCargo(t.Map, h.Incoming(), held), t)
		}
	})
	return x
}

func (h *Heap) explain(x *Explanation, c *cargo, t *place.Tracer) {
	grips := c.grips()
	var traced []*grip
	others := &grip{}
	for _, g := range grips {
		if len(traced) == mostHolders {
			others.join(g)
			continue
		}
		holding := Holding{Trace: t.TraceRoute(c.route(g))}
		if g.internal {
			holding.Holder = place.RuntimeHolder()
		}
		// The runtime's list of timers, for one, is held at both ends.
		if i := slices.IndexFunc(x.Holders, func(other Holding) bool { return sameHolder(other.Holder, holding.Holder) }); i >= 0 {
			traced[i].join(g)
		} else {
			traced, x.Holders = append(traced, g), append(x.Holders, holding)
		}
	}
	all := traced
	if others.joined > 0 {
		all = append(slices.Clip(traced), others)
	}
	var work sync.WaitGroup
	work.Go(func() {
		for i, g := range traced {
			x.Holders[i].References, x.Holders[i].Count = g.references, c.countFrom(g.members)
		}
	})
	alone := make([]uint64, len(all))
	if x.Count > 1 {
		x.FreedTogether = c.weigh(all, alone)
	} else if x.FreedTogether = h.Retention().Retained(c.nodes[0]); len(all) == 1 {
		alone[0] = x.FreedTogether
	}
	work.Wait()
	for i := range traced {
		x.Holders[i].FreedAlone = alone[i]
	}
	if others.joined > 0 {
		x.Others = &OtherHoldings{others.joined, others.references, alone[len(traced)]}
	}
	slices.SortStableFunc(x.Holders, func(a, b Holding) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(b.FreedAlone, a.FreedAlone), cmp.Compare(a.Holder.Foreignness(), b.Holder.Foreignness()))
	})
}

func sameHolder(a, b place.Holder) bool {
	return a.Name == b.Name && (a.Location == b.Location || a.Location != nil && b.Location != nil && *a.Location == *b.Location)
}

// WhyNamed is Why for what FindTarget finds.
func (h *Heap) WhyNamed(name string, showStrings bool) (*Explanation, error) {
	go h.places()
	target, err := h.FindTarget(name)
	if err != nil {
		return nil, err
	}
	return h.Why(target, showStrings), nil
}

// WhyString is Why for what FindString finds. It tells the contents of strings.
func (h *Heap) WhyString(text string) (*Explanation, error) {
	go h.places()
	target, err := h.FindString(text)
	if err != nil {
		return nil, err
	}
	return h.Why(target, true), nil
}
