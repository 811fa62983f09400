// Package capture takes a series of heap snapshots from a running program.
//
// A Target is the program: a script on the built-in engine, or Node, Deno or a page
// behind an inspector. Run holds the one schedule that all of them follow, and a
// Folder is the one writer.
package capture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/heapscope/heapscope/snapshot/evidence"
)

// ErrInterrupted is the reason of a capture whose context was cancelled.
var ErrInterrupted = errors.New("interrupted")

// errTimeout is the cause of a request that the program did not answer in time.
var errTimeout = errors.New("the program did not answer in time")

func timedOut(program, what string, timeout time.Duration) error {
	return fmt.Errorf("%s did not finish %s within %v. It may be in a busy loop, or waiting for something "+
		"that never happens. If it is only slow, raise --timeout", program, what, timeout)
}

const (
	// A finalizer may let go of what has a finalizer of its own, so there are several rounds.
	settleRounds, settlePause = 3, 2 * time.Millisecond

	mustKeepRunning = "A program must keep running to be captured: shorten --every, or export step() from a script"
)

// Options are the schedule of a capture and what it records.
type Options struct {
	// Count is the number of snapshots.
	Count int
	// Drive is a shell command to run between snapshots. Without one, a program that has
	// step() does Warmup steps and then Steps for each interval, and any other program
	// runs for Every.
	Drive         string
	Warmup, Steps int
	Every         time.Duration
	// Timeout bounds each thing that the program is asked to do, such as one step. It does
	// not bound a snapshot, which takes as long as the heap is large.
	Timeout time.Duration

	// Choose picks a process or a tab, and Worker a worker thread, by part of its name.
	Choose, Worker string
	// Coverage counts calls in each interval, and Allocations records allocation stacks.
	// Both slow the program.
	Coverage, Allocations bool
	// Force takes snapshots that will probably exhaust the program's memory.
	Force bool

	// Output receives what the program and Drive print. It is written concurrently.
	Output io.Writer
	// Note receives remarks for the user, and Progress what is being waited for.
	Note, Progress func(text string)
}

// Program says how a started target is to be driven.
type Program struct {
	// HasStep is set if it offers step(), and perhaps setup() and teardown().
	HasStep bool
	// Warm is set if it has already run for a while, and needs no time to warm up.
	Warm bool
	// Finished is set if it took its own snapshots, so that nothing is left to do.
	Finished bool
}

// Target is a program whose heap can be captured. Run calls its methods one at a time.
type Target interface {
	// Start launches the program or attaches to it. A program that decides for itself when
	// to take a snapshot adds it to the folder.
	Start(ctx context.Context, folder *Folder) (Program, error)
	// Call awaits the program's function of that name, if it has one.
	Call(ctx context.Context, name string) error
	// Step awaits step() count times, with a turn of the event loop after each.
	Step(ctx context.Context, count int) error
	// Settle collects garbage once and turns the event loop, so that weak references clear and
	// finalizers run.
	Settle(ctx context.Context) error
	// Wait lets the program run. It fails as soon as the program ends.
	Wait(ctx context.Context, d time.Duration) error
	// Snapshot writes a heap snapshot. The last one of a series says so.
	Snapshot(ctx context.Context, w io.Writer, last bool) error
	// Close ends a program that Start launched, and leaves any other as it was found. It is
	// called even if Start failed.
	Close()
}

// witness is a Target that knows more than its snapshots hold.
type witness interface {
	// testify stores texts in w, and returns the scripts and intervals of its manifest. A
	// program that has ended gives what it can.
	testify(ctx context.Context, w *evidence.Writer) (evidence.Manifest, error)
}

// survivor is a Target whose heap can still be read after its program was stopped.
type survivor interface {
	// hasLastSnapshot reports whether the failure left a heap that the snapshots so far do not show.
	hasLastSnapshot() bool
}

// Run captures a series into the folder. If it fails, the snapshots that were finished
// stay there with their evidence, and the error says so.
func Run(ctx context.Context, target Target, folder *Folder, opts Options) error {
	defer target.Close()
	err := follow(ctx, target, folder, opts)
	if err != nil && ctx.Err() != nil {
		err = ErrInterrupted
	}
	if s, ok := target.(survivor); ok && err != nil && s.hasLastSnapshot() {
		opts.Progress("taking a last snapshot")
		lastErr := folder.AddSnapshot(func(w io.Writer) error { return target.Snapshot(ctx, w, true) })
		if err = errors.Join(err, lastErr); lastErr == nil {
			err = fmt.Errorf("%w\nThe last snapshot shows the heap at that moment", err)
		}
	}
	if w, ok := target.(witness); ok && len(folder.snapshots) > 0 {
		if saveErr := saveEvidence(ctx, w, folder, err != nil); err == nil {
			err = saveErr
		}
	}
	if err != nil {
		return fmt.Errorf("%w\n%s", err, folder.describeKept())
	}
	return nil
}

// follow is the schedule.
func follow(ctx context.Context, target Target, folder *Folder, opts Options) error {
	program, err := target.Start(ctx, folder)
	if err != nil || program.Finished {
		return err
	}
	if program.HasStep {
		if err := target.Call(ctx, "setup"); err != nil {
			return err
		}
	}
	for n := 1; n <= opts.Count; n++ {
		opts.Progress(fmt.Sprintf("running up to snapshot %d of %d", n, opts.Count))
		if err := advance(ctx, target, program, opts, n == 1); err != nil {
			return err
		}
		opts.Progress(fmt.Sprintf("taking snapshot %d of %d", n, opts.Count))
		err := folder.AddSnapshot(func(w io.Writer) error { return target.Snapshot(ctx, w, n == opts.Count) })
		if err != nil {
			return fmt.Errorf("snapshot %d: %w", n, err)
		}
	}
	if program.HasStep {
		// The series is whole, so a program that fails now does not spoil it.
		if err := target.Call(ctx, "teardown"); err != nil {
			opts.Note(err.Error())
		}
	}
	return nil
}

// advance takes the program through its warm-up, or through one interval.
func advance(ctx context.Context, target Target, program Program, opts Options, warmUp bool) error {
	switch {
	case opts.Drive != "":
		return drive(ctx, target, opts)
	case program.HasStep:
		steps := opts.Steps
		if warmUp {
			steps = opts.Warmup
		}
		if err := target.Step(ctx, steps); err != nil {
			return err
		}
		for range settleRounds {
			if err := target.Settle(ctx); err != nil {
				return err
			}
		}
		return nil
	case warmUp && program.Warm:
		return nil
	default:
		return target.Wait(ctx, opts.Every)
	}
}

// drive runs the Drive command to its end, or to the program's.
func drive(ctx context.Context, target Target, opts Options) error {
	command, err := startProcess(shellCommand(opts.Drive), copyTo(opts.Output))
	if err != nil {
		return fmt.Errorf("--drive: %w", err)
	}
	defer command.stop(gracePeriod)

	running, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		<-command.exited
		cancel()
	}()
	if err := target.Wait(running, math.MaxInt64); running.Err() == nil || ctx.Err() != nil {
		return err
	}
	if command.succeeded() {
		return nil
	}
	// A load generator also fails when its server dies, and then that is the news.
	if err := target.Wait(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	return fmt.Errorf("the --drive command %s. If that is expected, end it with '|| true'", command.ending())
}

// saveEvidence writes the archive. After a failure the user is waiting for the message,
// and the program may never answer, so it gets little time.
func saveEvidence(ctx context.Context, w witness, folder *Folder, failed bool) error {
	if failed {
		var cancel func()
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), gracePeriod)
		defer cancel()
	}
	return folder.WriteFile(evidence.FileName, func(file io.Writer) error {
		archive := evidence.NewWriter(file)
		manifest, err := w.testify(ctx, archive)
		if err != nil {
			return err
		}
		manifest.Snapshots = folder.snapshots
		return archive.Finish(manifest)
	})
}
