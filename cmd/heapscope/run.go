package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/signal"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/heapscope/heapscope/engine"
)

// engineFlags set up the built-in engine's heap.
type engineFlags struct {
	maxHeap byteSize
	traceGC bool
}

func (f *engineFlags) add(cmd *cobra.Command, maxHeap byteSize) {
	f.maxHeap = maxHeap
	cmd.Flags().Var(&f.maxHeap, "max-heap", "stop when the script's live objects exceed `SIZE`")
	cmd.Flags().BoolVar(&f.traceGC, "trace-gc", false, "print each pause of the collector")
}

func (f *engineFlags) options(cmd *cobra.Command) (engine.Options, error) {
	const least, most = 1 << 20, 64 << 30
	if f.maxHeap < least || f.maxHeap > most {
		return engine.Options{}, usageError(cmd, errors.New("--max-heap must be between 1MiB and 64GiB"))
	}
	options := engine.Options{MaxHeap: int(min(f.maxHeap, math.MaxInt))}
	if f.traceGC {
		options.OnPause = func(p engine.Pause) { tracePause(cmd.ErrOrStderr(), p) }
	}
	return options, nil
}

func tracePause(w io.Writer, p engine.Pause) {
	fmt.Fprintf(w, "[gc] %-16s %8.3f ms  %s -> %s  remembered %d\n", p.Kind, float64(p.Duration)/float64(time.Millisecond),
		humanize.IBytes(uint64(p.Before)), humanize.IBytes(uint64(p.After)), p.Remembered)
}

type runFlags struct {
	engine  engineFlags
	classic bool
}

func newRunCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run SCRIPT [-- ARGUMENT...]",
		Short: "Run a script on the built-in engine",
		Long: `run runs a script on the built-in engine, without snapshots. It treats the file as Node
would: CommonJS or an ES module, JavaScript or TypeScript. The clock is virtual, so timers
take no time. The script can read its modules, and no other files.`,
		Example: `  heapscope run leak.js
  heapscope run --max-heap 64MiB --trace-gc leak.js`,
		Args: needs(1, -1, "a script"),
		RunE: f.run,
	}
	cmd.Flags().BoolVar(&f.classic, "script", false, "run the file as a classic script, whose names are global")
	f.engine.add(cmd, engine.DefaultMaxHeap)
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	options, err := f.engine.options(cmd)
	if err != nil {
		return err
	}
	options.Stdout, options.Stderr, options.Args = cmd.OutOrStdout(), cmd.ErrOrStderr(), args[1:]
	e, err := engine.New(options)
	if err != nil {
		return err
	}
	defer e.Close()

	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends even a long multiplication of BigInts.
	load := e.Load
	if f.classic {
		load = e.LoadScript
	}
	if err = load(ctx, args[0]); err == nil {
		err = e.Drain(ctx)
	}
	var exception *engine.Exception
	var exit engine.Exit
	switch {
	case err != nil && ctx.Err() != nil:
		return fmt.Errorf("%s was interrupted", args[0])
	case errors.As(err, &exception):
		note(cmd, strings.Split(exception.Error(), "\n")...)
		return errFound
	case errors.As(err, &exit) && exit.Code == 0:
		return nil
	case errors.As(err, &exit):
		note(cmd, fmt.Sprintf("heapscope: %s exited with status %d", args[0], exit.Code))
		return errFound
	case errors.Is(err, engine.ErrHeapFull):
		return fmt.Errorf("%s needs more than the heap limit of %s.\nRaise --max-heap, or find the leak with: heapscope capture %[1]s", args[0], &f.engine.maxHeap)
	}
	return err
}
