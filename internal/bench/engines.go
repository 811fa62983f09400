package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// engine has a command that runs the classic script whose path is added to it.
type engine struct {
	name    string
	command []string
}

// compareEngines prints the table of the built-in engine against the other engines written in Go.
func compareEngines(args []string) {
	flags := flag.NewFlagSet("engines", flag.ExitOnError)
	data := flags.String("data", filepath.Join(os.TempDir(), "heapscope-bench"), "`folder` for the programs and the engines")
	runs := flags.Int("runs", 5, "runs of each program, of which the median counts")
	only := flags.String("run", "", "time only the programs that match this `regexp`")
	peers := flags.String("peers", "modernc,goja", "engines to compare with")
	cpu := flags.Bool("cpu", false, "count processor time in place of elapsed time, for a busy machine")
	_ = flags.Parse(args) // It exits on an error.
	folder, err := filepath.Abs(*data)
	must(err)
	match, err := regexp.Compile(*only)
	must(err)

	heapscope, others := filepath.Join(folder, "heapscope"), filepath.Join(folder, "engines")
	prepare("go", "build", "-o", heapscope, "./cmd/heapscope")
	prepare("go", "build", "-C", "internal/bench/engines", "-o", others, ".")
	prepare(heapscope, "version") // fills Graphviz's cache
	engines, heading := []engine{{"heapscope", []string{heapscope, "run", "--script"}}}, "| Program | heapscope |"
	for name := range strings.SplitSeq(*peers, ",") {
		engines = append(engines, engine{name, []string{others, name}})
		heading += " " + name + " | Times as fast |"
	}
	fmt.Printf("%s\n|%s\n", heading, strings.Repeat("---|", 2*len(engines)))

	for _, suite := range []struct {
		name     string
		programs []program
	}{{"Octane", octanePrograms()}, {"Packages", packagePrograms()}} {
		ratios := make([][]float64, len(engines)-1) // by peer
		for _, p := range suite.programs {
			if match.MatchString(suite.name + "/" + p.name) {
				file := filepath.Join(folder, p.name+".js")
				must(os.WriteFile(file, p.script, 0o600))
				printTimes(p.name, raceEngines(engines, file, max(*runs, 1), *cpu), ratios)
			}
		}
		printMeans(suite.name, ratios)
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// raceEngines runs the engines in turns, and returns each one's median time. That is 0 for an engine
// which fails, or which prints anything but what Node prints.
func raceEngines(engines []engine, file string, runs int, cpu bool) []time.Duration {
	want, _, err := runScript([]string{"node"}, file, cpu)
	must(err)
	times := make([][]time.Duration, len(engines))
	for run := range runs {
		for i, e := range engines {
			if len(times[i]) < run {
				continue
			}
			switch got, took, err := runScript(e.command, file, cpu); {
			case err != nil:
				log.Printf("%s: %v", e.name, err)
			case !bytes.Equal(got, want):
				log.Printf("%s: %s does not print what it prints on Node", e.name, file)
			default:
				times[i] = append(times[i], took)
			}
		}
	}
	medians := make([]time.Duration, len(engines))
	for i, all := range times {
		if len(all) == runs {
			medians[i] = slices.Sorted(slices.Values(all))[runs/2]
		}
	}
	return medians
}

func runScript(command []string, file string, cpu bool) (printed []byte, took time.Duration, err error) {
	var complaint strings.Builder
	cmd := exec.Command(command[0], slices.Concat(command[1:], []string{file})...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "TZ=UTC"), &complaint
	start := time.Now()
	if printed, err = cmd.Output(); err != nil {
		return nil, 0, fmt.Errorf("%s: %w: %.200s", file, err, complaint.String())
	}
	if cpu {
		return printed, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
	}
	return printed, time.Since(start), nil
}

// printTimes prints a row, and adds to each peer's ratios.
func printTimes(name string, times []time.Duration, ratios [][]float64) {
	if times[0] == 0 {
		log.Fatalf("heapscope cannot run %s", name)
	}
	fmt.Printf("| %s | %d ms |", name, times[0].Milliseconds())
	for i, took := range times[1:] {
		if took == 0 {
			fmt.Print(" failed | |")
			continue
		}
		ratio := float64(took) / float64(times[0])
		ratios[i] = append(ratios[i], ratio)
		fmt.Printf(" %d ms | %.2f |", took.Milliseconds(), ratio)
	}
	fmt.Println()
}

func printMeans(suite string, ratios [][]float64) {
	if len(ratios[0]) == 0 {
		return
	}
	fmt.Printf("| **%s**, geometric mean | |", suite)
	for _, r := range ratios {
		fmt.Printf(" | **%.2f** |", geometricMean(r))
	}
	fmt.Println()
}
