package inspect_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/heapscope/heapscope/snapshot/inspect"
)

func TestSelectAgreesWithSorting(t *testing.T) {
	type row struct{ position, score int }
	rapid.Check(t, func(t *rapid.T) {
		rows := make([]row, rapid.SampledFrom([]int{0, 1, 7, 3000, 40_000}).Draw(t, "rows")) // the last takes two cores
		spread, slope := rapid.IntRange(1, 5000).Draw(t, "spread"), rapid.IntRange(-1, 1).Draw(t, "slope")
		bias := rapid.IntRange(-1, 1).Draw(t, "bias")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for i := range rows {
			rows[i] = row{i, 2*len(rows) + slope*i + random.IntN(spread)}
			if i%1024 < 32 { // a rhythm that misleads a sample
				rows[i].score += bias * len(rows)
			}
		}
		page := inspect.Page{Offset: max(rapid.IntRange(0, 12).Draw(t, "tenths")*len(rows)/10-random.IntN(100), 0), Limit: rapid.IntRange(0, 200).Draw(t, "limit")}
		got := inspect.Select(rows, page, func(r *row) (uint64, bool) { return uint64(r.score), r.position%10 != 3 })

		all := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.position%10 == 3 })
		slices.SortFunc(all, func(a, b row) int { return cmp.Or(b.score-a.score, a.position-b.position) })
		want := all[min(page.Offset, len(all)):min(page.Offset+page.Limit, len(all))]
		if got.Total != len(all) || !slices.Equal(got.Items, want) {
			t.Fatalf("got %v of %d, want %v of %d", got.Items, got.Total, want, len(all))
		}
	})
}
