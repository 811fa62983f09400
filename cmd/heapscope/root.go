package main

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "heapscope",
		Short: "Find which reference to cut to stop a JavaScript memory leak",
		Long: `heapscope finds memory leaks in JavaScript programs. From heap snapshots of Node, Deno or
Chrome it tells what grows, what holds it, where that is in the source, and how to fix it.

Exit status: 0 if the command worked, 1 for a leak under --fail-on-leak or an uncaught
exception in run, and 2 for anything else.`,
		Example: `  heapscope diff 1.heapsnapshot 2.heapsnapshot 3.heapsnapshot -o leaks.svg
  heapscope summary crash.heapsnapshot`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(
		newCaptureCommand(),
		newDiffCommand(),
		newSummaryCommand(),
		newWhyCommand(),
		newStringsCommand(),
		newShapesCommand(),
		newMCPCommand(),
		newRedactCommand(),
		newRunCommand(),
		newServeCommand(),
		&cobra.Command{
			Use: "version", Short: "Print the version", Args: cobra.NoArgs,
			Run: func(cmd *cobra.Command, _ []string) {
				fmt.Fprintln(cmd.OutOrStdout(), "heapscope version", root.Version)
			},
		},
	)
	return root
}

// version is the one that the go command recorded from the repository.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w.\nSee '%s --help'", err, cmd.CommandPath())
}

// needs is an argument check whose message says what the command wants. most is -1 for no limit.
func needs(fewest, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < fewest || most >= 0 && len(args) > most {
			return usageError(cmd, fmt.Errorf("%s takes %s", cmd.Name(), what))
		}
		return nil
	}
}
