package inspect

import (
	"bytes"
	"fmt"
	"regexp"
	"regexp/syntax"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/heapscope/heapscope/internal/column"
	"github.com/heapscope/heapscope/snapshot"
)

// CompileMatch reads the pattern for ReportStrings. An empty one gives nil.
func CompileMatch(expression string) (*regexp.Regexp, error) {
	if expression == "" {
		return nil, nil
	}
	pattern, err := regexp.Compile(expression)
	if err != nil {
		return nil, fmt.Errorf("match takes a regular expression in RE2's syntax: %w", err)
	}
	return pattern, nil
}

// nodesNamed returns the nodes of one type that have one of a set of names.
func (h *Heap) nodesNamed(nodeType snapshot.NodeType, names column.Bits) []snapshot.Node {
	return h.nodesWhere(nodeType, func(n snapshot.Node) bool { return names.Has(uint32(h.Names[n])) })
}

// nodesWhere returns the wanted nodes of one type, in order. It leaves out those without a size,
// which Deno and Chrome use for their own notes on a node.
func (h *Heap) nodesWhere(nodeType snapshot.NodeType, wanted func(snapshot.Node) bool) []snapshot.Node {
	var nodes []snapshot.Node
	for i, t := range h.Types {
		if n := snapshot.Node(i); t == nodeType && wanted(n) && h.Sizes.Of(n) > 0 {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// namesMatching returns the entries of the string table that have a match of a pattern.
func (h *Heap) namesMatching(pattern *regexp.Regexp) column.Bits {
	// A plain search is some thirty times as fast as a regular expression, and rules out most.
	names := h.Strings.Containing(requiredText(pattern))
	column.Split(h.Strings.Len(), func(from, to int) {
		eachIn(names, (from+63)/64, (to+63)/64, func(name snapshot.Name) {
			text := h.Strings.Raw(name)
			if bytes.IndexByte(text, '\\') >= 0 {
				text = []byte(h.Strings.Text(name))
			}
			if !pattern.Match(text) {
				names.Remove(uint32(name))
			}
		})
	})
	return names
}

// requiredText returns a text that is in every match of a pattern. It may be empty.
func requiredText(pattern *regexp.Regexp) string {
	tree, err := syntax.Parse(pattern.String(), syntax.Perl)
	if err != nil {
		return ""
	}
	parts, longest := []*syntax.Regexp{tree}, ""
	if tree.Op == syntax.OpConcat {
		parts = tree.Sub
	}
	for _, part := range parts {
		if text := string(part.Rune); part.Op == syntax.OpLiteral && part.Flags&syntax.FoldCase == 0 && len(text) > len(longest) {
			longest = text
		}
	}
	return longest
}

// usualCut is the number of characters after which V8 cuts a string, unless it is told otherwise.
const usualCut = 1024

// isCut reports whether a flat string may be longer than the snapshot's copy of it. Its size tells
// where the limit is not the usual one. The built-in engine cuts as V8 does.
func (h *Heap) isCut(n snapshot.Node) bool {
	const mostOverhead = 48 // a header, and padding
	raw := h.Strings.Raw(h.Names[n])
	length := len(raw)
	if bytes.IndexByte(raw, '\\') >= 0 || utf8.RuneCount(raw) != length {
		length = len(utf16.Encode([]rune(h.Name(n))))
	}
	return length == usualCut || h.flatSize(n) > mostOverhead+2*uint64(length)
}
