package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/shape"
)

// mostVariants is how many of a class's hidden classes the text and the picture show.
const mostVariants = 6

func shapesHeadline(r *shape.Report) string {
	return fmt.Sprintf("%s in %s (%s), and %s in dictionary mode (%s)", counted(r.Instances-r.DictionaryMode, "object"),
		hiddenClasses(r.Shapes), size(r.ShapesSize), number(r.DictionaryMode), size(r.DictionarySize))
}

func hiddenClasses(n int) string {
	if n == 1 {
		return "1 hidden class"
	}
	return number(n) + " hidden classes"
}

// worthShowing returns the classes to show in full: the notable ones that are split or have
// dictionaries, or failing those the first.
func worthShowing(r *shape.Report, most int) []shape.Class {
	irregular := slices.DeleteFunc(slices.Clone(r.Classes), func(c shape.Class) bool {
		return !c.Notable || c.Shapes <= 1 && c.DictionaryMode == 0
	})
	if len(irregular) == 0 && len(r.Classes) == 1 {
		return r.Classes
	}
	return irregular[:min(len(irregular), most)]
}

// ShapesText writes the classes that cost most, how they split, and the inline caches that are worst off.
func ShapesText(w io.Writer, r *shape.Report, opts TextOptions) error {
	t := newTerminal(w, opts)
	t.line("%s", t.strong.Render(shapesHeadline(r)))
	most := cmp.Or(t.Rows, max(len(r.Classes), len(r.Sites)))
	for _, c := range worthShowing(r, (most+2)/3) {
		t.shapeClass(&c)
	}
	rows := [][]string{{"Cost", "Objects", "Shapes", "Dictionary mode", "Class", ""}}
	for _, c := range r.Classes[:min(most, len(r.Classes))] {
		row := []string{size(c.Cost()), number(c.Instances), number(c.Shapes), number(c.DictionaryMode), clip(c.Name, 40), ""}
		if c.Location != nil {
			row[5] = t.faint.Render(shortPosition(c.Location))
		}
		rows = append(rows, row)
	}
	t.line("")
	t.table(rows, 4)
	t.more(len(r.Classes) - most)
	if r.Engine {
		t.sites(r.Sites, most)
	}
	return t.flush()
}

func (t *terminal) shapeClass(c *shape.Class) {
	title := t.strong.Render(clip(c.Name, 60))
	if c.Location != nil {
		title += "  " + t.position(c.Location)
	}
	t.line("\n%s%s", pad(t.doubt.Render("CLASS"), gutterWidth), title)
	if c.Shapes > 0 {
		t.field("Shapes", fmt.Sprintf("%s in %s (%s)", counted(c.Instances-c.DictionaryMode, "object"), hiddenClasses(c.Shapes), size(c.ShapesSize)))
		t.field("", variantLines(c)...)
	}
	if c.DictionaryMode > 0 {
		t.field("Slow", fmt.Sprintf("%s in dictionary mode (%s), such as @%d", counted(c.DictionaryMode, "object"), size(c.DictionarySize), c.DictionaryExample))
	}
	var unusual []string
	for _, p := range c.Properties {
		if words := attributeWords(p); words != "" {
			unusual = append(unusual, clip(p.Name, 40)+": "+words)
		}
	}
	if len(unusual) > mostVariants {
		unusual = append(unusual[:mostVariants], "and "+number(len(unusual)-mostVariants)+" more")
	}
	t.field("Special", unusual...)
	if advice := shapeAdvice(c); advice != "" {
		t.paragraph("Fix", advice)
	}
}

// variantLines lists each hidden class's properties from about where they part.
func variantLines(c *shape.Class) []string {
	shown := c.Variants[:min(len(c.Variants), mostVariants)]
	shared := len(shown[0].Properties)
	for _, v := range shown {
		for shared = min(shared, len(v.Properties)); !slices.Equal(v.Properties[:shared], shown[0].Properties[:shared]); {
			shared--
		}
	}
	var rows [][]string
	for _, v := range shown {
		properties := v.Properties
		if shared > 3 && len(shown) > 1 {
			properties = append([]string{"…"}, properties[shared-1:]...)
		}
		rows = append(rows, []string{number(v.Instances), cmp.Or(nameList(properties, 48), "(no properties)"), difference(v)})
	}
	lines := table(rows, 1)
	if c.Shapes > len(shown) {
		lines = append(lines, "and "+number(c.Shapes-len(shown))+" more")
	}
	return lines
}

func nameList(names []string, most int) string { return clip(strings.Join(names, ", "), most) }

func difference(v shape.Variant) string {
	var parts []string
	if len(v.Adds) > 0 {
		parts = append(parts, "adds "+nameList(v.Adds, 24))
	}
	if len(v.Lacks) > 0 {
		parts = append(parts, "lacks "+nameList(v.Lacks, 24))
	}
	return cmp.Or(strings.Join(parts, "; "), map[shape.Difference]string{
		shape.OtherOrder: "another order", shape.OtherPrototype: "another prototype", shape.OtherStorage: "stored differently",
	}[v.Differs])
}

func attributeWords(p shape.Property) string {
	var words []string
	if p.Kind == "accessor" {
		words = append(words, p.Kind)
	} else if !p.Writable {
		words = append(words, "read-only")
	}
	if !p.Enumerable {
		words = append(words, "not enumerable")
	}
	if !p.Configurable {
		words = append(words, "not configurable")
	}
	return strings.Join(words, ", ")
}

func shapeAdvice(c *shape.Class) string {
	if c.Name == shape.PlainName && c.Location == nil {
		return "These are empty or are used as maps. Where keys come and go, a Map needs no hidden classes."
	}
	differs := func(kinds ...shape.Difference) bool {
		return slices.ContainsFunc(c.Variants, func(v shape.Variant) bool { return slices.Contains(kinds, v.Differs) })
	}
	var advice []string
	if slices.ContainsFunc(c.Variants, func(v shape.Variant) bool { return slices.Contains(v.Adds, shape.HiddenKey) }) {
		advice = append(advice, "Each new key makes a hidden class. Keep data in values, or in a Map.")
	} else if differs(shape.OtherProperties, shape.OtherOrder) {
		advice = append(advice, "Give each object all of its properties when it is made, in one order.")
	}
	if differs(shape.OtherPrototype) {
		advice = append(advice, "Make the class or prototype once, outside the function that uses it.")
	}
	if c.DictionaryMode > 0 {
		advice = append(advice, "Set a property to undefined rather than delete it, and keep computed keys in a Map.")
	}
	return strings.Join(advice, " ")
}

func (t *terminal) sites(sites []shape.Site, most int) {
	counts := map[shape.State]int{}
	for _, site := range sites {
		counts[site.State]++
	}
	t.line("\n%s", t.strong.Render(fmt.Sprintf("%s: %s megamorphic, %s polymorphic, %s monomorphic", counted(len(sites), "inline cache"),
		number(counts[shape.Megamorphic]), number(counts[shape.Polymorphic]), number(counts[shape.Monomorphic]))))
	if len(sites) == 0 {
		return
	}
	rows := [][]string{{"Misses", "Shapes", "State", "Site", ""}}
	for _, site := range sites[:min(most, len(sites))] {
		misses, shapes := "", number(site.Shapes)
		if site.State == shape.Megamorphic {
			shapes += "+"
		}
		if site.Misses > 0 {
			misses = number(site.Misses)
		}
		at := fmt.Sprintf("%s:%d", t.position(&site.Location), site.Location.Column)
		rows = append(rows, []string{misses, shapes, string(site.State), site.Kind + " " + clip(site.Property, 28), at})
	}
	t.table(rows, 2)
	t.more(len(sites) - most)
}

// ShapesDOT draws the transition trees of the classes that the text shows in full, in the DOT language.
func ShapesDOT(w io.Writer, r *shape.Report) error {
	const mostTrees = 4
	classes := worthShowing(r, mostTrees)
	if len(classes) == 0 {
		classes = r.Classes[:min(len(r.Classes), mostTrees)]
	}
	p, drawn := newPicture(), 0
	for ; drawn < len(classes) && p.boxes < mostBoxes*2/3; drawn++ {
		p.drawTransitions(&classes[drawn], drawn)
	}
	captions := paragraph("Each box is a hidden class, and each arrow adds the properties beside it.", "black")
	if left := len(r.Classes) - drawn; left > 0 {
		captions = append(captions, paragraph(fmt.Sprintf("Not drawn: %s of %s classes. --class NAME picks one.", number(left), number(len(r.Classes))), grey)...)
	}
	return p.writeDOT(w, shapesHeadline(r), captions)
}

func (p *picture) drawTransitions(c *shape.Class, index int) {
	key := func(id snapshot.ID) string { return fmt.Sprint(index, " ", id) }
	title := &box{key: fmt.Sprint(index), look: rootBox, title: clip(c.Name, 32)}
	if c.Location != nil {
		title.lines = []string{shortPosition(c.Location)}
	}
	title.lines = append(title.lines, hiddenClasses(c.Shapes)+", "+size(c.ShapesSize))
	if c.Shapes > mostVariants {
		title.lines = append(title.lines, fmt.Sprintf("the %d commonest are drawn", mostVariants))
	}
	p.add(title)

	variants, wanted, roots := map[snapshot.ID]shape.Variant{}, map[snapshot.ID]bool{}, 0
	for _, v := range c.Variants[:min(len(c.Variants), mostVariants)] {
		variants[v.ID], wanted[v.ID] = v, true
	}
	for _, step := range slices.Backward(c.Transitions) {
		if wanted[step.From] = wanted[step.From] || wanted[step.ID]; wanted[step.ID] && step.From == 0 {
			roots++
		}
	}
	boxes := map[snapshot.ID]*box{0: title}
	for _, step := range c.Transitions {
		v, isVariant := variants[step.ID]
		switch {
		case !wanted[step.ID]:
			continue
		case isVariant:
			boxes[step.ID] = &box{key: key(step.ID), look: groupBox, title: counted(v.Instances, "object")}
			if v.Differs != "" {
				boxes[step.ID].lines = strings.Split(difference(v), "; ")
			}
		case step.From == 0 && len(step.Adds) == 0 && roots == 1:
			boxes[step.ID] = title
			continue
		default:
			boxes[step.ID] = &box{key: key(step.ID), title: counted(step.Instances, "object")}
		}
		p.join(boxes[step.From], p.add(boxes[step.ID]), plainArrow, addedLines(step)...)
	}
	if c.DictionaryMode > 0 {
		slow := &box{key: title.key + " slow", look: groupBox, title: counted(c.DictionaryMode, "object"), lines: []string{size(c.DictionarySize) + " of hash tables"}}
		p.join(title, p.add(slow), plainArrow, "dictionary mode")
	}
}

func addedLines(step shape.Transition) []string {
	const most = 4
	var lines []string
	for i, name := range step.Adds {
		if i < most-1 || len(step.Adds) == most {
			lines = append(lines, "+ "+clip(name, 24))
		}
	}
	switch left := len(step.Adds) - len(lines); {
	case left > 0:
		return append(lines, "+ "+number(left)+" more")
	case len(lines) == 0:
		return []string{""}
	}
	return lines
}
