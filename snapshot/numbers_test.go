package snapshot

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestParseNumbersReadsWhatWasPrinted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var text []byte
		var want []uint64
		space := rapid.SampledFrom([]string{"", "", "", "\n", "\r\n", " "})
		for range rapid.IntRange(1, 20).Draw(t, "count") {
			number := rapid.Int64Range(-1<<31, 1e17).Draw(t, "number")
			text = fmt.Appendf(text, "%s%d%s,", space.Draw(t, "before"), number, space.Draw(t, "after"))
			if number < 0 {
				number += 1 << 32
			}
			want = append(want, uint64(number))
		}
		got := make([]uint64, len(want))
		end, ok := parseNumbers(append(text, strings.Repeat("7", numberPadding)...), 0, got)
		if !ok || end != len(text) || !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, ending at %d (%v)", text, got, end, ok)
		}
	})
}

func TestParseNumbersRefusesAnythingElse(t *testing.T) {
	for _, text := range []string{",", "1.5,", "1e3,", "1 2,", "-,", "null,", `"1",`, "12\xb0,", "\xb1,", "1234567890123456789012,", "12\n3,", ":,"} {
		if _, ok := parseNumbers([]byte(text+strings.Repeat(",", numberPadding)), 0, make([]uint64, 1)); ok {
			t.Errorf("%q was taken for a number", text)
		}
	}
}
