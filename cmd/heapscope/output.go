package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/heapscope/heapscope/render"
	"github.com/heapscope/heapscope/render/svg"
)

// format is a form that a result can take.
type format string

const (
	textFormat     format = "text"
	jsonFormat     format = "json"
	dotFormat      format = "dot"
	svgFormat      format = "svg"
	markdownFormat format = "markdown"
	htmlFormat     format = "html"
)

func formatOfFile(path string) format {
	switch extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")); extension {
	case "txt":
		return textFormat
	case "gv":
		return dotFormat
	case "md":
		return markdownFormat
	case "htm":
		return htmlFormat
	default:
		return format(extension)
	}
}

// writers has the function that writes a result in each format. SVG is laid out from DOT.
type writers map[format]func(io.Writer) error

// output is where a command's result goes: --format for standard output, and -o for files.
type output struct {
	formats []format
	format  string
	files   []string
}

// addFormatFlag adds --format. The first of the formats is the default.
func (o *output) addFormatFlag(cmd *cobra.Command, formats ...format) {
	o.formats = formats
	cmd.Flags().StringVar(&o.format, "format", string(formats[0]), "what to print: "+strings.Join(o.names(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(o.names(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

// addFlags adds --format and -o.
func (o *output) addFlags(cmd *cobra.Command, formats ...format) {
	o.addFormatFlag(cmd, formats...)
	cmd.Flags().StringArrayVarP(&o.files, "output", "o", nil, "also write `FILE`, in the format of its extension; may be repeated")
}

func (o *output) names() []string {
	names := make([]string, len(o.formats))
	for i, f := range o.formats {
		names[i] = string(f)
	}
	return names
}

// check refuses, before any long work, what could not be written. inputs must not be overwritten.
func (o *output) check(inputs ...string) error {
	known := strings.Join(o.names(), ", ")
	if !slices.Contains(o.formats, format(o.format)) {
		return fmt.Errorf("there is no format %q here. Use one of: %s", o.format, known)
	}
	for _, file := range o.files {
		if !slices.Contains(o.formats, formatOfFile(file)) {
			return fmt.Errorf("the extension of %s names no format. The formats are: %s", file, known)
		}
		if info, err := os.Stat(filepath.Dir(file)); err != nil || !info.IsDir() {
			return fmt.Errorf("cannot write %s: there is no folder %s", file, filepath.Dir(file))
		}
		if err := spareInputs(file, inputs); err != nil {
			return err
		}
	}
	return nil
}

// spareInputs refuses to write a file that is an input, under whatever name.
func spareInputs(file string, inputs []string) error {
	target, err := os.Stat(file)
	for _, input := range inputs {
		source, inputErr := os.Stat(input)
		if input == "-" {
			source, inputErr = os.Stdin.Stat()
		}
		if err == nil && inputErr == nil && os.SameFile(source, target) {
			return fmt.Errorf("-o %s would overwrite an input. Choose another name", file)
		}
	}
	return nil
}

// wants reports whether any of the formats is asked for.
func (o *output) wants(formats ...format) bool {
	return slices.Contains(formats, format(o.format)) ||
		slices.ContainsFunc(o.files, func(file string) bool { return slices.Contains(formats, formatOfFile(file)) })
}

// write writes the files first, as a closed pipe ends the program.
func (o *output) write(cmd *cobra.Command, w writers) error {
	for _, file := range o.files {
		var content bytes.Buffer
		if err := w.write(cmd.Context(), &content, formatOfFile(file)); err != nil {
			return err
		}
		if err := os.WriteFile(file, content.Bytes(), 0o600); err != nil {
			if failure := (*fs.PathError)(nil); errors.As(err, &failure) {
				err = failure.Err
			}
			return fmt.Errorf("cannot write %s: %w", file, err)
		}
	}
	if err := w.write(cmd.Context(), cmd.OutOrStdout(), format(o.format)); err != nil {
		return err
	}
	for _, file := range o.files {
		note(cmd, "Wrote "+file)
	}
	return nil
}

func (w writers) write(ctx context.Context, to io.Writer, f format) error {
	if f != svgFormat {
		return w[f](to)
	}
	var dot bytes.Buffer
	if err := w[dotFormat](&dot); err != nil {
		return err
	}
	picture, err := svg.Layout(ctx, dot.Bytes())
	if err == nil {
		_, err = to.Write(picture)
	}
	return err
}

// note tells the user something that is not part of the result.
func note(cmd *cobra.Command, notes ...string) {
	for _, text := range notes {
		fmt.Fprintln(cmd.ErrOrStderr(), render.Printable(text))
	}
}

// textOptions shows paths relative to the working folder, and at most that many rows of a table.
func textOptions(rows int) render.TextOptions {
	folder, _ := os.Getwd() // without one, paths are shown whole
	return render.TextOptions{Folder: folder, Rows: max(rows, 0)}
}
