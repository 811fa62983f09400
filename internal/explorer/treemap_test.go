package explorer

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestSquarifyCutsExactAreasThatDoNotOverlap(t *testing.T) {
	const slack = 1e-6
	rapid.Check(t, func(t *rapid.T) {
		space := rectangle{10, 20, rapid.Float64Range(5, 1000).Draw(t, "width"), rapid.Float64Range(5, 1000).Draw(t, "height")}
		areas := rapid.SliceOfN(rapid.Float64Range(1, 500), 1, 40).Draw(t, "areas")
		total := rapid.Float64Range(0, 500).Draw(t, "left over")
		for _, area := range areas {
			total += area
		}
		for i := range areas {
			areas[i] *= space.width * space.height / total
		}
		slices.Sort(areas)
		slices.Reverse(areas)
		shared := func(a, b rectangle) float64 {
			return max(min(a.x+a.width, b.x+b.width)-max(a.x, b.x), 0) * max(min(a.y+a.height, b.y+b.height)-max(a.y, b.y), 0)
		}
		cut := squarify(areas, space)
		for i, area := range areas {
			if math.Abs(shared(cut[i], space)-area) > slack || math.Abs(cut[i].width*cut[i].height-area) > slack {
				t.Fatalf("%v is not %v of %v", cut[i], area, space)
			}
			for _, earlier := range cut[:i] {
				if shared(cut[i], earlier) > slack {
					t.Fatalf("%v overlaps %v", cut[i], earlier)
				}
			}
		}
	})
}

func TestSquarifyMakesSquaresOfEqualParts(t *testing.T) {
	for _, r := range squarify([]float64{1, 1, 1, 1, 1, 1}, rectangle{0, 0, 3, 2}) {
		if r.width != 1 || r.height != 1 {
			t.Errorf("%v is no square", r)
		}
	}
}
