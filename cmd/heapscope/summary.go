package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/heapscope/heapscope/render"
	"github.com/heapscope/heapscope/snapshot/inspect"
)

func newSummaryCommand() *cobra.Command {
	var out output
	var top int
	var sourceMaps sourceMapFolder
	var showStrings, waste bool
	cmd := &cobra.Command{
		Use:   "summary FILE",
		Short: "Show where one snapshot's memory is",
		Long: `summary shows the places where memory piles up in one heap snapshot, and its classes by
retained size. The classes' figures are those of the Summary view in Chrome DevTools.`,
		Example: `  heapscope summary crash.heapsnapshot
  heapscope summary crash.heapsnapshot.gz --format json`,
		Args:              needs(1, 1, "one snapshot"),
		ValidArgsFunction: completeSnapshots,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := out.check(args...); err != nil {
				return err
			}
			var summary *inspect.Summary
			if err := askHeap(cmd, args[0], sourceMaps, func(h *inspect.Heap) error {
				h.LastQuestion = !waste
				if summary = h.Summarize(showStrings); waste {
					summary.Waste = h.Waste(showStrings)
				}
				return nil
			}); err != nil {
				return err
			}
			note(cmd, summary.Notes...)
			return out.write(cmd, writers{
				textFormat: func(w io.Writer) error { return render.SummaryText(w, summary, textOptions(top)) },
				jsonFormat: func(w io.Writer) error { return render.JSON(w, summary) },
			})
		},
	}
	out.addFlags(cmd, textFormat, jsonFormat)
	cmd.Flags().IntVar(&top, "top", 20, "show `N` classes in the text, or all for 0")
	cmd.Flags().BoolVar(&waste, "waste", false, "also find duplicate strings, slices of large ones, detached DOM, dead variables and mostly empty arrays")
	sourceMaps.addFlag(cmd)
	addShowStringsFlag(cmd, &showStrings)
	return cmd
}
