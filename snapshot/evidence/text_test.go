package evidence

import (
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func TestPositionsAgreeWithCounting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.SampledFrom([]string{"a", "é", "日", "😀", "\n", "\r\n", "\r ", "\u2028"})).Draw(t, "pieces")
		source := newText(strings.Join(pieces, ""))
		offset, line, column := 0, 0, 0
		for _, piece := range append(pieces, "") {
			gotLine, gotColumn := source.position(offset)
			gotOffset, ok := source.offset(line, column)
			if gotLine != line || gotColumn != column || gotOffset != offset || !ok {
				t.Fatalf("offset %d is %d:%d, but got %d:%d and back %d, %v", offset, line, column, gotLine, gotColumn, gotOffset, ok)
			}
			offset += len(piece)
			column += len(utf16.Encode([]rune(piece)))
			if strings.ContainsAny(piece, "\n\r\u2028") {
				line, column = line+1, strings.Count(piece, " ")
			}
		}
	})
}

func TestQuoteOfALongLine(t *testing.T) {
	source := newText(strings.Repeat("é", 500) + "needle" + strings.Repeat("日", 500))
	if got, want := source.quote(1000), "…"+strings.Repeat("é", 30)+"needle"+strings.Repeat("日", 31)+"…"; got != want {
		t.Errorf("quote = %q", got)
	}
}
