package main

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/render"
)

func newDiffCommand() *cobra.Command {
	var flags diffFlags
	cmd := &cobra.Command{
		Use:   "diff A B [C...] | FOLDER",
		Short: "Tell what grows between snapshots, what holds it, and how to fix it",
		Long: `diff compares heap snapshots of one program, and reports each place at which objects are
added and stay. Three snapshots, taken after a warm-up with the same work between them, tell
a leak from a cache that is filling. A folder is read in the order of taking, and "-" is
standard input.`,
		Example: `  heapscope diff 1.heapsnapshot 2.heapsnapshot 3.heapsnapshot
  heapscope diff snapshots/ -o leaks.svg -o leaks.json
  heapscope diff snapshots/ --fail-on-leak --ignore-file accepted-leaks.txt`,
		Args:              needs(1, -1, "two or more snapshots, or a folder of them"),
		ValidArgsFunction: completeSnapshots,
		RunE: func(cmd *cobra.Command, args []string) error {
			paths, err := listSnapshots(args)
			if err != nil {
				return err
			}
			if err := flags.prepare(paths...); err != nil {
				return err
			}
			return flags.report(cmd, paths)
		},
	}
	flags.addFlags(cmd, diffFormats()...)
	flags.addFindingFlags(cmd)
	return cmd
}

func diffFormats() []format {
	return []format{textFormat, jsonFormat, svgFormat, dotFormat, markdownFormat, htmlFormat}
}

// diffFlags are the flags of diff, which capture shares.
type diffFlags struct {
	output
	options    diff.Options
	failOnLeak bool
	ignoreFile string
	classRows  int
}

func (f *diffFlags) addFindingFlags(cmd *cobra.Command) {
	f.addOptionFlags(cmd)
	cmd.Flags().BoolVar(&f.failOnLeak, "fail-on-leak", false, "exit with status 1 if there is a leak")
	cmd.Flags().IntVar(&f.classRows, "classes", 0, "add the `N` classes that grew most to the text")
	addShowStringsFlag(cmd, &f.options.ShowStrings)
}

// addOptionFlags adds the flags that decide what is found, which serve has too.
func (f *diffFlags) addOptionFlags(cmd *cobra.Command) {
	f.options.MinUnused = diff.DefaultMinUnused
	flags := cmd.Flags()
	flags.StringVar(&f.ignoreFile, "ignore-file", "", "hide the findings whose ids or holders `FILE` lists")
	flags.Var((*byteSize)(&f.options.MinGrowth), "min-growth", "hide findings that grew by less")
	flags.Var((*byteSize)(&f.options.MinUnused), "min-unused", "hide unused memory that is smaller")
	(*sourceMapFolder)(&f.options.SourceMaps).addFlag(cmd)
}

// prepare checks the flags and reads the ignore file, before any long work.
func (f *diffFlags) prepare(inputs ...string) error {
	if err := f.check(append([]string{f.ignoreFile}, inputs...)...); err != nil {
		return err
	}
	return f.readIgnoreFile()
}

func (f *diffFlags) readIgnoreFile() error {
	if f.ignoreFile == "" {
		return nil
	}
	file, err := os.Open(f.ignoreFile)
	if err != nil {
		return err
	}
	defer file.Close()
	if f.options.Ignore, err = diff.ReadIgnored(file); err != nil {
		return fmt.Errorf("cannot read %s: %w", f.ignoreFile, err)
	}
	return nil
}

// report compares the snapshots and writes the result.
func (f *diffFlags) report(cmd *cobra.Command, paths []string) error {
	if len(paths) == 1 {
		return fmt.Errorf("finding growth takes at least two snapshots, and %s is the only one.\n"+
			"To see where one snapshot's memory is, use heapscope summary", paths[0])
	}
	f.options.Classes = f.classRows > 0 || f.wants(jsonFormat, htmlFormat, markdownFormat)
	p := startProgress()
	report, err := diff.Compare(cmd.Context(), seriesOf(cmd.Context(), paths, p), f.options)
	p.stop()
	if err != nil {
		return err
	}
	note(cmd, report.Notes...)
	formats := writers{
		textFormat:     func(w io.Writer) error { return render.DiffText(w, report, textOptions(f.classRows)) },
		jsonFormat:     func(w io.Writer) error { return render.JSON(w, report) },
		dotFormat:      func(w io.Writer) error { return render.DiffDOT(w, report) },
		markdownFormat: func(w io.Writer) error { return render.DiffMarkdown(w, report, textOptions(f.classRows)) },
	}
	formats[htmlFormat] = func(w io.Writer) error {
		var picture bytes.Buffer
		if err := formats.write(cmd.Context(), &picture, svgFormat); err != nil {
			return err
		}
		return render.DiffHTML(w, report, picture.Bytes(), textOptions(0))
	}
	err = f.write(cmd, formats)
	if err == nil && f.failOnLeak && report.Count(diff.Leak) > 0 {
		return errFound
	}
	return err
}
