package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/heapscope/heapscope/render"
	"github.com/heapscope/heapscope/snapshot/inspect"
	"github.com/heapscope/heapscope/snapshot/shape"
)

func newShapesCommand() *cobra.Command {
	var out output
	var sourceMaps sourceMapFolder
	var options shape.Options
	var top int
	cmd := &cobra.Command{
		Use:   "shapes FILE",
		Short: "Show hidden classes, dictionary-mode objects and inline caches",
		Long: `shapes lists the classes whose objects split into many hidden classes, with the properties that
split them, the objects in dictionary mode, and the bytes that both take. As SVG it draws the
tree of transitions.

For a snapshot of the built-in engine it also shows the attributes of properties and the state
of every inline cache, the hottest megamorphic ones first.`,
		Example: `  heapscope shapes 3.heapsnapshot
  heapscope shapes 3.heapsnapshot --class Order -o order.svg`,
		Args:              needs(1, 1, "one snapshot"),
		ValidArgsFunction: completeSnapshots,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := out.check(args...); err != nil {
				return err
			}
			var report *shape.Report
			if err := askHeap(cmd, args[0], sourceMaps, func(h *inspect.Heap) (err error) {
				if report, err = shape.Survey(h.Graph, h.Code, options); err != nil {
					return fmt.Errorf("%s: %w", args[0], err)
				}
				return nil
			}); err != nil {
				return err
			}
			return out.write(cmd, writers{
				textFormat: func(w io.Writer) error { return render.ShapesText(w, report, textOptions(top)) },
				jsonFormat: func(w io.Writer) error { return render.JSON(w, report) },
				dotFormat:  func(w io.Writer) error { return render.ShapesDOT(w, report) },
			})
		},
	}
	out.addFlags(cmd, textFormat, jsonFormat, svgFormat, dotFormat)
	sourceMaps.addFlag(cmd)
	cmd.Flags().StringVar(&options.Class, "class", "", "show only the class called `NAME`")
	cmd.Flags().IntVar(&top, "top", 15, "list `N` classes and as many inline caches in the text, or all for 0")
	addShowStringsFlag(cmd, &options.ShowStrings)
	return cmd
}
