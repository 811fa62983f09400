package explorer

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/heapscope/heapscope/snapshot/inspect"
)

// The measures of a treemap, in pixels. A narrower window squeezes it.
const (
	treemapWidth  = 1120
	treemapHeight = 440
	captionHeight = 19
	tileInset     = 3
	letterWidth   = 6.9 // of the captions' font, with a little to spare
)

// treemap is the tiles inside one node. Each comes before those inside it, so they paint over it.
type treemap struct {
	Height int
	Tiles  []placedTile
}

type placedTile struct {
	inspect.Tile
	X, Width  float64 // percentages
	Y, Height float64 // pixels
	Kind      string  // picks the colour
	Letters   int     // how many fit on a line; 0 for no caption
	TwoLines  bool    // the size goes under the name
	URL       string
}

// Room returns how many letters are left for a name on a line that also has some other text.
func (t placedTile) Room(other string) int { return t.Letters - utf8.RuneCountInString(other) }

type rectangle struct{ x, y, width, height float64 }

func layOut(top inspect.Tile) treemap {
	t := treemap{Height: treemapHeight}
	t.fill(top, rectangle{0, 0, treemapWidth, treemapHeight})
	return t
}

// fill places the tiles inside outer. What they leave of the space is outer's own size.
func (t *treemap) fill(outer inspect.Tile, space rectangle) {
	const narrowestCaption, smallest = 60, 3
	areas := make([]float64, len(outer.Tiles))
	for i, tile := range outer.Tiles {
		areas[i] = space.width * space.height * float64(tile.Size) / float64(outer.Size)
	}
	round := func(x float64) float64 { return math.Round(100*x) / 100 }
	for i, r := range squarify(areas, space) {
		if min(r.width, r.height) < smallest {
			continue
		}
		tile := outer.Tiles[i]
		placed := placedTile{
			Tile: tile, X: round(100 * r.x / treemapWidth), Width: round(100 * r.width / treemapWidth), Y: round(r.y), Height: round(r.height),
			Kind: kindOf(tile.Object.Class),
			URL:  link("dominators", "id", tile.Object.ID),
		}
		if group := tile.Group; group != nil {
			placed.Kind, placed.URL = kindOf(group.Class), link("instances", "class", group.ClassKey, "under", tile.Object.ID)
		}
		if r.width >= narrowestCaption && r.height >= captionHeight {
			placed.Letters = int((r.width - 2*tileInset) / letterWidth)
		}
		roomy := placed.Letters > 0 && r.height >= 2*captionHeight
		placed.TwoLines = roomy && len(tile.Tiles) == 0
		t.Tiles = append(t.Tiles, placed)
		if roomy {
			t.fill(tile, rectangle{r.x + tileInset, r.y + captionHeight, r.width - 2*tileInset, r.height - captionHeight - tileInset})
		}
	}
}

// squarify cuts rectangles with the given areas, largest first, out of a space. It adds to a strip
// along the shorter side for as long as that makes the strip's tiles squarer (Bruls, Huizing and
// van Wijk, Squarified Treemaps, 2000).
func squarify(areas []float64, space rectangle) []rectangle {
	var cut []rectangle
	for len(areas) > 0 {
		side := min(space.width, space.height)
		worstAspect := func(count int, sum float64) float64 {
			thickness := sum / side
			return max(areas[0]/(thickness*thickness), thickness*thickness/areas[count-1])
		}
		count, sum := 1, areas[0]
		for count < len(areas) && worstAspect(count+1, sum+areas[count]) <= worstAspect(count, sum) {
			count, sum = count+1, sum+areas[count]
		}
		thickness, along, upright := sum/side, 0.0, space.width >= space.height
		for _, area := range areas[:count] {
			length := area / thickness
			if upright {
				cut = append(cut, rectangle{space.x, space.y + along, thickness, length})
			} else {
				cut = append(cut, rectangle{space.x + along, space.y, length, thickness})
			}
			along += length
		}
		if areas = areas[count:]; upright {
			space.x, space.width = space.x+thickness, space.width-thickness
		} else {
			space.y, space.height = space.y+thickness, space.height-thickness
		}
	}
	return cut
}

// kindOf sorts a class into one of the colours of the treemap's legend.
func kindOf(class string) string {
	switch class {
	case "Array", "Map", "Set", "WeakMap", "WeakSet", "(array)", "(table)":
		return "collection"
	case "Function", "(scope)", "system / Context":
		return "function"
	case "(string)", "(concatenated string)", "(sliced string)":
		return "string"
	}
	if strings.HasPrefix(class, "(") || strings.Contains(class, " / ") {
		return "runtime"
	}
	return "object"
}
