package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/heapscope/heapscope/internal/explorer"
)

func newServeCommand() *cobra.Command {
	var flags diffFlags
	var port uint16
	cmd := &cobra.Command{
		Use:   "serve FILE... | FOLDER",
		Short: "Explore snapshots in a browser",
		Long: `serve prints an address at which a browser on this machine can explore the snapshots:
findings, suspects, classes, instances, dominators, retainers, search and comparison.
The pages show the contents of strings, and whoever has the address can read them.
It runs until it is interrupted.`,
		Example: `  heapscope serve crash.heapsnapshot
  heapscope serve snapshots/ --port 8080`,
		Args:              needs(1, -1, "one or more snapshots, or a folder of them"),
		ValidArgsFunction: completeSnapshots,
		RunE: func(cmd *cobra.Command, args []string) error {
			paths, err := listSnapshots(args)
			if err != nil {
				return err
			}
			if err := flags.readIgnoreFile(); err != nil {
				return err
			}
			server, err := explorer.Listen(port) // before the long work, in case the port is taken
			if err != nil {
				return fmt.Errorf("%w.\nChoose another --port, or leave it out for a free one", err)
			}
			defer server.Close()
			p := startProgress()
			series, err := explorer.Open(cmd.Context(), seriesOf(cmd.Context(), paths, p), flags.options)
			p.stop()
			if err != nil {
				return err
			}
			note(cmd, series.Notes()...)
			fmt.Fprintln(cmd.OutOrStdout(), server.Address(series))
			note(cmd, "Open that address in a browser. Press Ctrl+C to stop.")
			return server.Serve(cmd.Context(), series, textOptions(0))
		},
	}
	cmd.Flags().Uint16Var(&port, "port", 0, "listen on port `N` of 127.0.0.1 (default: a free one)")
	flags.addOptionFlags(cmd)
	return cmd
}
