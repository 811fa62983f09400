package main

import (
	"errors"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
)

// byteSize is the value of a flag such as --min-growth 1.5MB.
type byteSize uint64

func (s *byteSize) Set(text string) error {
	bytes, err := humanize.ParseBytes(text)
	if err != nil || strings.Contains(text, ",") { // 1,5MB is 1.5 MB to some and 15 MB to the parser
		return errors.New("a size is a number with a unit, such as 512KiB or 1.5MB")
	}
	*s = byteSize(bytes)
	return nil
}

func (s *byteSize) String() string {
	if *s == 0 {
		return "0"
	}
	return strings.ReplaceAll(humanize.IBytes(uint64(*s)), " ", "")
}

func (*byteSize) Type() string { return "SIZE" }

func addShowStringsFlag(cmd *cobra.Command, show *bool) {
	cmd.Flags().BoolVar(show, "show-strings", false, "show the contents of strings and keys, which may be secrets")
}
