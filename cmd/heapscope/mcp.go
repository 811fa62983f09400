package main

import (
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/heapscope/heapscope/internal/mcpserver"
)

func newMCPCommand() *cobra.Command {
	var sourceMaps sourceMapFolder
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Answer a coding agent's questions over the Model Context Protocol",
		Long: `mcp serves the tools diff, summary, why, object, strings and shapes on standard input and output.
An MCP client starts it. The tools only read, and each call names its snapshots.`,
		Example: `  claude mcp add heapscope -- heapscope mcp`,
		Args:    needs(0, 0, "no arguments: each call of a tool names its snapshots"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return mcpserver.New(version(), string(sourceMaps)).Run(cmd.Context(), &mcp.StdioTransport{})
		},
	}
	sourceMaps.addFlag(cmd)
	return cmd
}
