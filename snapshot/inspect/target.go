package inspect

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/class"
)

// Target is the objects that Why is asked about.
type Target struct {
	Name  string
	Nodes []snapshot.Node // each once
}

// FindTarget reads what a user calls some objects: an id such as @1234, the name or key of a
// class as the Summary has it, or the name of a function, with or without ().
func (h *Heap) FindTarget(name string) (Target, error) {
	if digits, isID := strings.CutPrefix(name, "@"); isID {
		id, err := strconv.ParseUint(digits, 10, 32)
		n, found := h.NodeOf(snapshot.ID(id))
		if err != nil || !found {
			return Target{}, fmt.Errorf("no object has the id %s. Ids come from a report on the same snapshot", name)
		}
		return Target{name, []snapshot.Node{n}}, nil
	}
	target := Target{name, h.instancesOf(func(c class.Class) bool {
		return c.Name == name || c.Name == class.DetachedPrefix+name || strings.HasSuffix(name, c.Name) && c.Key() == name
	})}
	if function := strings.ToValidUTF8(strings.TrimSuffix(name, "()"), "?"); len(target.Nodes) == 0 && function != "" {
		target = Target{function + "()", h.nodesNamed(snapshot.Closure, h.namesMatching(regexp.MustCompile("^"+regexp.QuoteMeta(function)+"$")))}
	}
	if len(target.Nodes) > 0 {
		return target, nil
	}
	if similar := h.similarClasses(name); len(similar) > 0 {
		return Target{}, fmt.Errorf("no class or function is named %q. Did you mean %s?", name, strings.Join(similar, " or "))
	}
	return Target{}, fmt.Errorf("no class or function is named %q. The summary lists the classes", name)
}

// FindString returns the strings that contain text, as far as the snapshot has their contents.
func (h *Heap) FindString(text string) (Target, error) {
	nodes := h.nodesNamed(snapshot.String, h.Strings.Containing(text))
	if len(nodes) == 0 {
		return Target{}, fmt.Errorf("no string contains %q. V8 keeps only the first 1,024 characters of each, "+
			"and the pieces of a concatenated string apart", text)
	}
	return Target{"strings with " + strconv.Quote(text), nodes}, nil
}

func (h *Heap) instancesOf(wanted func(class.Class) bool) []snapshot.Node {
	classes := h.Classes()
	isWanted := make([]bool, len(classes.Classes))
	for i, c := range classes.Classes {
		isWanted[i] = wanted(c)
	}
	var nodes []snapshot.Node
	for i, index := range classes.Of {
		if n := snapshot.Node(i); isWanted[index] && h.Sizes.Of(n) > 0 {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// similarClasses returns the shortest class names that contain a name, whatever its case. A plain
// object's fields are not among them: those may be keys.
func (h *Heap) similarClasses(name string) []string {
	const most = 4
	var similar []string
	name = strings.ToLower(name)
	for _, c := range h.Classes().Classes {
		if !strings.HasPrefix(c.Name, "{") && strings.Contains(strings.ToLower(c.Name), name) && c.Name != "" {
			similar = append(similar, strconv.Quote(c.Name))
		}
	}
	slices.SortFunc(similar, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	similar = slices.Compact(similar)
	return similar[:min(len(similar), most)]
}
