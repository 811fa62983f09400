package main

import (
	"fmt"
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/heapscope/heapscope/render"
	"github.com/heapscope/heapscope/snapshot/inspect"
)

func newStringsCommand() *cobra.Command {
	var out output
	var sourceMaps sourceMapFolder
	var expression string
	var top int
	cmd := &cobra.Command{
		Use:   "strings FILE",
		Short: "Show duplicated and large strings, and search them",
		Long: `strings lists the texts whose copies waste most, and the largest strings, each with its holder.
It prints their contents, which may be secrets.

V8 keeps only the first 1,024 characters of a string. --match sees no more than those, and
longer strings that start alike are marked as not proven to be duplicates.`,
		Example: `  heapscope strings 3.heapsnapshot
  heapscope strings 3.heapsnapshot --match '(?i)^select .* from users'`,
		Args:              needs(1, 1, "one snapshot"),
		ValidArgsFunction: completeSnapshots,
		RunE: func(cmd *cobra.Command, args []string) error {
			err := out.check(args...)
			if err != nil {
				return err
			}
			match, err := inspect.CompileMatch(expression)
			if err != nil {
				return fmt.Errorf("--%w", err)
			}
			if top <= 0 {
				top = math.MaxInt32
			}
			var report *inspect.StringReport
			if err := askHeap(cmd, args[0], sourceMaps, func(h *inspect.Heap) error {
				report = h.ReportStrings(match, inspect.Page{Limit: top})
				return nil
			}); err != nil {
				return err
			}
			note(cmd, report.Notes...)
			return out.write(cmd, writers{
				textFormat: func(w io.Writer) error { return render.StringsText(w, report, textOptions(0)) },
				jsonFormat: func(w io.Writer) error { return render.JSON(w, report) },
			})
		},
	}
	out.addFlags(cmd, textFormat, jsonFormat)
	sourceMaps.addFlag(cmd)
	cmd.Flags().StringVar(&expression, "match", "", "keep only the strings that have a match of `REGEXP`")
	cmd.Flags().IntVar(&top, "top", 10, "list `N` duplicates and as many large strings, or all for 0")
	return cmd
}
