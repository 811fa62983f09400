package render

import (
	"fmt"
	"math"
	"slices"

	"github.com/heapscope/heapscope/diff"
)

// The measures of a chart, in the units of its viewBox.
const (
	chartWidth = 300
	chartTop   = 20  // leaves room for the tallest bar's label
	chartBase  = 120 // html/parts.html draws the axis here
	widestBar  = 56
)

// chart is a finding's bytes as one bar for each snapshot, from zero.
type chart struct {
	Description string
	Bars        []bar
}

type bar struct {
	X, Y, Width, Height float64
	Middle, LabelY      float64
	Snapshot            int // from 1
	Size, Count         string
	Labelled            bool // in a long series only some have room
}

func growthChart(f *diff.Finding) chart {
	const mostLabels, margin = 5, 24
	c := chart{Description: fmt.Sprintf("Size %s; count %s", progression(f.Bytes, size), progression(f.Counts, number))}
	left, width := 0.0, float64(chartWidth)
	if len(f.Bytes) > mostLabels {
		left, width = margin, chartWidth-2*margin // the outer labels are wider than their bars
	}
	slot, tallest := width/float64(len(f.Bytes)), float64(max(slices.Max(f.Bytes), 1))
	tenths := func(x float64) float64 { return math.Round(10*x) / 10 }
	for i, bytes := range f.Bytes {
		last := len(f.Bytes) - 1
		middle, height := left+slot*(float64(i)+0.5), (chartBase-chartTop)*float64(bytes)/tallest
		thickness := min(0.7*slot, widestBar)
		c.Bars = append(c.Bars, bar{
			X: tenths(middle - thickness/2), Y: tenths(chartBase - height), Width: tenths(thickness), Height: tenths(height),
			Middle: tenths(middle), LabelY: tenths(chartBase - height - 6),
			Snapshot: i + 1, Size: size(bytes), Count: number(f.Counts[i]),
			Labelled: last < mostLabels || i == 0 || i == last/2 || i == last,
		})
	}
	return c
}
