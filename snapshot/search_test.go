package snapshot_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/heapscope/heapscope/snapshot"
)

func TestContainingAgreesWithDecodingEveryEntry(t *testing.T) {
	// The letters are those that escapes are made of.
	letters := rapid.RuneFrom([]rune("nu0e9d\"\\\né😀"))
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.StringOfN(letters, 0, 8, -1), 1, 150).Draw(t, "texts")
		wanted := rapid.StringOfN(letters, 0, 3, -1).Draw(t, "wanted")
		var table snapshot.Strings
		for _, text := range texts {
			table.Add(text)
		}
		found := table.Containing(wanted)
		for i, text := range texts {
			if got := found.Has(uint32(i)); got != strings.Contains(text, wanted) {
				t.Fatalf("%q in %q: got %v", wanted, text, got)
			}
		}
	})
}
