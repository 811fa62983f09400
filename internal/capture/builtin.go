package capture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/heapscope/heapscope/engine"
	"github.com/heapscope/heapscope/snapshot"
)

// Script is what the built-in engine is to run.
type Script struct {
	Path string
	// Engine has the script's arguments and the heap's limit.
	Engine engine.Options
	// MostSnapshots ends a script that takes its own snapshots, and would go on for ever.
	MostSnapshots int
}

// builtin is a script on the built-in engine. Its snapshots hold their own evidence.
type builtin struct {
	Script
	opts   Options
	folder *Folder
	engine *engine.Engine

	// scheduled is set once it is clear that the script does not take the snapshots itself.
	scheduled, toldIgnored bool
	// cutShort is set if the script was stopped in a state that is worth a last snapshot, and
	// atStop is that snapshot, if the engine took it while the stack was still there.
	cutShort bool
	atStop   *snapshot.Graph
}

var errEnoughSnapshots = errors.New("enough snapshots")

// Builtin is a target that runs a script on the built-in engine.
func Builtin(script Script, opts Options) Target { return &builtin{Script: script, opts: opts} }

func (b *builtin) Start(ctx context.Context, folder *Folder) (program Program, err error) {
	b.folder = folder
	// The first call may come later than any schedule would wait, so the text decides.
	options, own := b.Engine, mentions(b.Path, snapshotCall)
	options.Stdout, options.Stderr, options.OnSnapshot = b.opts.Output, b.opts.Output, b.addOwn
	options.OnStop = func(g *snapshot.Graph) { b.atStop = g }
	if !own {
		options.LoadPatience = max(b.opts.Every, startupTime)
	}
	if b.engine, err = engine.New(options); err != nil {
		return program, err
	}
	if own {
		return b.finishOwn(ctx, b.explain(ctx, "its top level", b.engine.Load(ctx, b.Path)))
	}
	err = b.request(ctx, "its top level", func(ctx context.Context) (err error) {
		if err = b.engine.Load(ctx, b.Path); err == nil {
			program.HasStep, err = b.engine.Exports(ctx, "step")
		}
		return err
	})
	if len(folder.snapshots) > 0 { // A module that it loaded took them.
		return b.finishOwn(ctx, err)
	}
	b.scheduled = true
	return program, err
}

// finishOwn runs a script that takes its own snapshots to its end, after the outcome of loading it.
func (b *builtin) finishOwn(ctx context.Context, err error) (Program, error) {
	if err == nil {
		err = b.explain(ctx, "its event loop", b.engine.Drain(ctx))
	}
	exit, exited := errors.AsType[engine.Exit](err)
	if errors.Is(err, errEnoughSnapshots) {
		b.opts.Note(fmt.Sprintf("stopped %s after %d snapshots. --count sets that number.", b.Path, b.MostSnapshots))
	} else if err != nil && (!exited || exit.Code != 0) {
		return Program{}, err
	}
	if len(b.folder.snapshots) == 0 {
		return Program{}, fmt.Errorf("%s mentions heapscope.snapshot(), but ended without calling it", b.Path)
	}
	return Program{Finished: true}, nil
}

// addOwn receives the snapshots that the script takes.
func (b *builtin) addOwn(g *snapshot.Graph) error {
	if b.scheduled {
		if !b.toldIgnored {
			b.toldIgnored = true
			b.opts.Note(fmt.Sprintf("heapscope.snapshot() is ignored, since %s itself does not mention it.", b.Path))
		}
		return nil
	}
	if err := b.folder.AddSnapshot(func(w io.Writer) error { return snapshot.Write(w, g) }); err != nil {
		return err
	}
	if len(b.folder.snapshots) == b.MostSnapshots {
		return errEnoughSnapshots
	}
	return nil
}

// request runs something that the script should finish within the timeout.
func (b *builtin) request(ctx context.Context, what string, run func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, b.opts.Timeout, errTimeout)
	defer cancel()
	return b.explain(ctx, what, run(ctx))
}

// explain turns an error of the engine into what happened to the script.
func (b *builtin) explain(ctx context.Context, what string, err error) error {
	if err == nil {
		return nil
	}
	b.cutShort = ctx.Err() != nil || errors.Is(err, engine.ErrHeapFull)
	if _, threw := errors.AsType[*engine.Exception](err); threw {
		return fmt.Errorf("%s threw in %s:\n%w", b.Path, what, err)
	}
	if _, exited := errors.AsType[engine.Exit](err); exited {
		return fmt.Errorf("%s: %w", b.Path, err)
	}
	switch {
	case errors.Is(err, errTimeout):
		return timedOut(b.Path, what, b.opts.Timeout)
	case errors.Is(err, engine.ErrNeverSettles):
		return fmt.Errorf("%s will never finish %s: %w", b.Path, what, err)
	case errors.Is(err, engine.ErrHeapFull):
		return fmt.Errorf("%s filled the heap, which --max-heap limits to %s", b.Path,
			strings.Replace(humanize.IBytes(uint64(b.Engine.MaxHeap)), ".0", "", 1))
	}
	return err
}

func (b *builtin) Call(ctx context.Context, name string) error {
	return b.request(ctx, name+"()", func(ctx context.Context) error {
		if found, err := b.engine.Exports(ctx, name); err != nil || !found {
			return err
		}
		if err := b.engine.Call(ctx, name, nil); err != nil {
			return err
		}
		return b.engine.Turn(ctx)
	})
}

func (b *builtin) Step(ctx context.Context, count int) error {
	for range count {
		if err := b.Call(ctx, "step"); err != nil {
			return err
		}
	}
	return nil
}

func (b *builtin) Settle(ctx context.Context) error {
	return b.request(ctx, "collecting garbage", func(ctx context.Context) error {
		if err := b.engine.Collect(); err != nil {
			return err
		}
		return b.engine.Advance(ctx, settlePause)
	})
}

// Wait takes no real time. It goes in parts, so that the timeout is for a script that is stuck,
// and not for one that has much to do.
func (b *builtin) Wait(ctx context.Context, d time.Duration) error {
	const parts = 100
	for part := max(d/parts, time.Second); d > 0; d -= part {
		if !b.engine.Alive() {
			b.cutShort = true
			return fmt.Errorf("%s has ended. %s, or call heapscope.snapshot() in it", b.Path, mustKeepRunning)
		}
		if err := b.request(ctx, "a turn of its event loop", func(ctx context.Context) error { return b.engine.Advance(ctx, min(d, part)) }); err != nil {
			return err
		}
	}
	return nil
}

func (b *builtin) Snapshot(_ context.Context, w io.Writer, _ bool) (err error) {
	g := b.atStop
	if g == nil {
		if g, err = b.engine.Snapshot(); err != nil {
			return err
		}
	}
	return snapshot.Write(w, g)
}

func (b *builtin) hasLastSnapshot() bool { return b.cutShort }

func (b *builtin) Close() {
	if b.engine != nil {
		b.engine.Close()
	}
}
