package inspect

import (
	"strings"
	"unicode/utf8"

	"github.com/heapscope/heapscope/snapshot"
)

// textOf returns at most so many characters of a string, and an ellipsis for what is missing. A
// snapshot does not say which part of its parent a slice is, so that is shown as the parent's start.
func (h *Heap) textOf(n snapshot.Node, most int) string {
	var text strings.Builder
	length, pending := 0, []snapshot.Node{n}
	deepest := 4 * most // a string that was appended to in a loop may start millions of links down
	for steps := 4 * deepest; len(pending) > 0 && length <= most && steps > 0; steps-- {
		n, pending = pending[len(pending)-1], pending[:len(pending)-1]
		piece := ""
		switch h.Types[n] {
		case snapshot.ConsString:
			if second, ok := h.Follow(n, snapshot.InternalEdge, "second"); ok {
				pending = append(pending, second)
			}
			if first, ok := h.Follow(n, snapshot.InternalEdge, "first"); ok && len(pending) < deepest {
				pending = append(pending, first)
			} else {
				piece = "…"
			}
		case snapshot.SlicedString:
			if parent, ok := h.Follow(n, snapshot.InternalEdge, "parent"); ok {
				piece, pending = "(part of) ", append(pending, parent)
			}
		default:
			piece = h.Name(n)
		}
		text.WriteString(piece)
		length += utf8.RuneCountInString(piece)
	}
	if length > most || len(pending) > 0 {
		return string([]rune(text.String())[:min(length, most)]) + "…"
	}
	return text.String()
}
