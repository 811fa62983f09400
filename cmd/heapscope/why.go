package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/heapscope/heapscope/render"
	"github.com/heapscope/heapscope/snapshot/inspect"
)

func newWhyCommand() *cobra.Command {
	var out output
	var sourceMaps sourceMapFolder
	var text string
	var top int
	var showStrings bool
	cmd := &cobra.Command{
		Use:   "why FILE TARGET",
		Short: "Show what keeps a class, an object or a string alive",
		Long: `why finds every independent holder of some objects, the path from a root to each, and the bytes
that cutting it would free, alone and together with the others.

TARGET is a class as summary lists it, the name of a function, or the id of one object, such
as @1234. --string takes its place, and asks about the strings that contain some text.`,
		Example: `  heapscope why 3.heapsnapshot IncomingMessage
  heapscope why 3.heapsnapshot @81233 -o why.svg
  heapscope why 3.heapsnapshot --string 'Bearer '`,
		Args: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("string") {
				return needs(2, 2, "a snapshot, and a class name, an @id or --string TEXT")(cmd, args)
			} else if text == "" {
				return errors.New("--string needs some text to look for")
			}
			return needs(1, 1, "a snapshot, and either a target or --string")(cmd, args)
		},
		ValidArgsFunction: completeSnapshots,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := out.check(args[0]); err != nil {
				return err
			}
			var x *inspect.Explanation
			err := askHeap(cmd, args[0], sourceMaps, func(h *inspect.Heap) (err error) {
				if text != "" {
					x, err = h.WhyString(text)
				} else {
					x, err = h.WhyNamed(args[1], showStrings)
				}
				return err
			})
			if err != nil {
				return err
			}
			note(cmd, x.Notes...)
			return out.write(cmd, writers{
				textFormat: func(w io.Writer) error { return render.WhyText(w, x, textOptions(top)) },
				jsonFormat: func(w io.Writer) error { return render.JSON(w, x) },
				dotFormat:  func(w io.Writer) error { return render.WhyDOT(w, x) },
			})
		},
	}
	out.addFlags(cmd, textFormat, jsonFormat, svgFormat, dotFormat)
	sourceMaps.addFlag(cmd)
	cmd.Flags().StringVar(&text, "string", "", "ask about the strings that contain `TEXT`")
	cmd.Flags().IntVar(&top, "top", 5, "show the paths of `N` holders in the text, or of all for 0")
	addShowStringsFlag(cmd, &showStrings)
	return cmd
}
