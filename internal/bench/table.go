package main

import (
	"fmt"
	"math"
	"strings"
)

// table prints Markdown rows as they come. Ratios compare the first two analyzers.
type table struct {
	columns       int
	speed, memory []float64 // the ratios since the latest mean
}

func newTable(chosen []analyzer) *table {
	heading := []string{"Command", "Shape"}
	for _, a := range chosen {
		heading = append(heading, a.name)
	}
	heading = append(heading, "Times as fast", "Share of memory")
	fmt.Printf("| %s |\n|%s\n", strings.Join(heading, " | "), strings.Repeat("---|", len(heading)))
	return &table{columns: len(chosen)}
}

func (t *table) add(job, shape string, results []result) {
	fmt.Printf("| %s | %s |", job, shape)
	for _, r := range results {
		if r.failure != "" {
			fmt.Printf(" %s |", r.failure)
		} else {
			fmt.Printf(" %.3g s, %d MB |", r.time.Seconds(), r.memory/1e6)
		}
	}
	if len(results) < 2 || results[0].failure != "" || results[1].failure != "" {
		fmt.Println(" | |")
		return
	}
	speed, memory := float64(results[1].time)/float64(results[0].time), float64(results[0].memory)/float64(results[1].memory)
	t.speed, t.memory = append(t.speed, speed), append(t.memory, memory)
	fmt.Printf(" %.1f | %.2f |\n", speed, memory)
}

func (t *table) mean(job string) {
	if len(t.speed) > 1 {
		fmt.Printf("| **%s** | geometric mean |%s **%.1f** | **%.2f** |\n", job, strings.Repeat(" |", t.columns), geometricMean(t.speed), geometricMean(t.memory))
	}
	t.speed, t.memory = nil, nil
}

func geometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, ratio := range ratios {
		sum += math.Log(ratio)
	}
	return math.Exp(sum / float64(len(ratios)))
}
