package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/heapscope/heapscope/internal/capture"
)

const (
	// captureMaxHeap is lower than run's limit, since the snapshot of a full heap takes several times its size.
	captureMaxHeap = 512 << 20
	// mostOwnSnapshots bounds a script that calls heapscope.snapshot(), unless --count does.
	mostOwnSnapshots = 50
)

// captureFlags choose a target, a schedule and a folder. Those of the report are diff's.
type captureFlags struct {
	report              diffFlags
	engine              engineFlags
	options             capture.Options
	folder, compression string

	runtime, inspect      string
	pid                   int
	url, scenario, chrome string
}

func newCaptureCommand() *cobra.Command {
	var f captureFlags
	cmd := &cobra.Command{
		Use:   "capture SCRIPT | -- COMMAND | --pid N | --inspect HOST:PORT | --url URL",
		Short: "Take snapshots of a script, a Node process or a page, and report its leaks",
		Long: `capture takes a series of heap snapshots, saves them in a folder with the program's sources
and a picture, and prints what diff prints for them.

Between two snapshots it runs the --drive command; or else calls step(), if the script exports
it or the page has window.step; or else waits for --every.`,
		Example: `  heapscope capture leak.js
  heapscope capture --runtime node leak.js
  heapscope capture --drive 'npm run load-test' -- npm start
  heapscope capture --pid 4711 --every 1m
  heapscope capture --url http://localhost:3000 --scenario open-and-close.js`,
		RunE: f.run,
	}
	flags, o := cmd.Flags(), &f.options
	flags.SortFlags = false
	flags.StringVar(&f.runtime, "runtime", "builtin", "what runs SCRIPT: builtin or node")
	flags.IntVar(&f.pid, "pid", 0, "attach to the running Node process `N`")
	flags.StringVar(&f.inspect, "inspect", "", "attach to the inspector of Node, Deno or Chrome at `HOST:PORT`")
	flags.StringVar(&f.url, "url", "", "open `URL`, or an HTML file, in headless Chrome")
	flags.StringVar(&f.scenario, "scenario", "", "run `FILE` in the page, to define window.step")
	flags.StringVar(&f.chrome, "chrome", "", "the browser's `PATH` (default: $CHROME, or the one installed)")
	flags.StringVar(&o.Choose, "target", "", "capture the process or tab whose name contains `TEXT`")
	flags.StringVar(&o.Worker, "worker", "", "capture the worker thread whose name contains `TEXT`")

	flags.IntVar(&o.Count, "count", 3, "take `N` snapshots")
	flags.StringVar(&o.Drive, "drive", "", "run the shell `COMMAND` before each snapshot")
	flags.IntVar(&o.Warmup, "warmup", 50, "call step() `N` times before the first snapshot")
	flags.IntVar(&o.Steps, "steps", 50, "call step() `N` times between snapshots")
	flags.DurationVar(&o.Every, "every", 10*time.Second, "wait this long between snapshots")
	flags.DurationVar(&o.Timeout, "timeout", 30*time.Second, "give up if starting, or one step, takes longer")

	flags.StringVarP(&f.folder, "output", "o", "", "write to `FOLDER` (default: heapscope-DATE-TIME)")
	flags.StringVar(&f.compression, "compress", "none", "compress the snapshots: none, gzip or zstd")
	flags.BoolVar(&o.Coverage, "coverage", false, "record which functions run, which slows the program (default: unless attaching)")
	flags.BoolVar(&o.Allocations, "allocations", false, "record allocation stacks, which slows the program a lot")
	flags.BoolVar(&o.Force, "force", false, "take snapshots that may exhaust the program's memory")
	f.engine.add(cmd, captureMaxHeap)
	f.report.addFormatFlag(cmd, diffFormats()...)
	f.report.addFindingFlags(cmd)
	_ = cmd.MarkFlagDirname("output") // the flags exist
	_ = cmd.RegisterFlagCompletionFunc("runtime", cobra.FixedCompletions([]string{"builtin", "node"}, cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.RegisterFlagCompletionFunc("compress", cobra.FixedCompletions([]string{"none", "gzip", "zstd"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (f *captureFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.check(cmd, args); err != nil {
		return usageError(cmd, err)
	}
	f.options.Output = cmd.ErrOrStderr()
	f.options.Note = func(text string) { note(cmd, strings.Split(text, "\n")...) }
	f.options.Progress = func(string) {}
	// Lines, and no spinner: the program is printing to the same terminal.
	if term.IsTerminal(int(os.Stderr.Fd())) {
		f.options.Progress = func(text string) { note(cmd, "heapscope: "+text) }
	}
	if !cmd.Flags().Changed("coverage") {
		f.options.Coverage = f.pid == 0 && f.inspect == ""
	}
	target, err := f.target(cmd, args)
	if err != nil {
		return err
	}
	if err := f.report.prepare(); err != nil {
		return err
	}
	unnamed := f.folder == ""
	if unnamed {
		f.folder = capture.UnusedFolderName(time.Now())
	}
	folder, err := capture.NewFolder(f.folder, f.compression)
	if err != nil {
		return err
	}
	defer folder.RemoveIfUnused()
	if unnamed {
		defer folder.HideFromGit()
	}
	if err := f.capture(cmd, target, folder); err != nil {
		return err
	}
	snapshots := folder.Snapshots()
	if len(snapshots) == 1 {
		note(cmd, "Wrote "+snapshots[0]+". Finding growth takes two snapshots; heapscope summary shows what one holds.")
		return nil
	}
	f.report.files = []string{filepath.Join(f.folder, capture.ReportName)}
	return f.report.report(cmd, snapshots)
}

// capture catches the signals that would end heapscope, for as long as there is something to tidy up.
func (f *captureFlags) capture(cmd *cobra.Command, target capture.Target, folder *capture.Folder) error {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	closedPipe := make(chan os.Signal, 1)
	signal.Notify(closedPipe, syscall.SIGPIPE)
	defer signal.Stop(closedPipe)
	return capture.Run(ctx, target, folder, f.options)
}

// check refuses flags that contradict each other, or that would be ignored.
func (f *captureFlags) check(cmd *cobra.Command, args []string) error {
	given, targets := cmd.Flags().Changed, 0
	for _, chosen := range []bool{len(args) > 0, given("pid"), f.inspect != "", f.url != ""} {
		if chosen {
			targets++
		}
	}
	o, dash := f.options, cmd.ArgsLenAtDash()
	builtin := len(args) > 0 && dash != 0 && f.runtime == "builtin"
	switch {
	case targets != 1:
		return errors.New("capture takes one target: a script, a command after --, --pid, --inspect or --url")
	case dash > 1 || dash < 0 && len(args) > 1:
		return fmt.Errorf("capture takes one script. To run a command, write: heapscope capture -- %s", strings.Join(args, " "))
	case f.runtime != "builtin" && f.runtime != "node":
		return fmt.Errorf("there is no runtime %q. Use builtin or node", f.runtime)
	case given("runtime") && (len(args) == 0 || dash == 0):
		return errors.New("--runtime goes with a script")
	case builtin && (o.Drive != "" || o.Choose != "" || o.Worker != ""):
		return errors.New("the built-in engine has no network, processes or threads. For --drive, --target and --worker, add --runtime node")
	case !builtin && (given("max-heap") || given("trace-gc")):
		return errors.New("--max-heap and --trace-gc go with a script on the built-in engine")
	case (f.scenario != "" || f.chrome != "") && f.url == "":
		return errors.New("--scenario and --chrome go with --url")
	case f.scenario != "" && o.Drive != "":
		return errors.New("--scenario and --drive both say what to do between snapshots. Use one")
	case o.Choose != "" && (given("pid") || f.url != ""):
		return errors.New("--target goes with a command, a script or --inspect")
	case given("pid") && f.pid < 1, o.Count < 1, o.Steps < 1, o.Timeout <= 0:
		return errors.New("--pid, --count, --steps and --timeout must be above 0")
	case o.Warmup < 0 || o.Every < 0:
		return errors.New("--warmup and --every cannot be negative")
	}
	return nil
}

func (f *captureFlags) target(cmd *cobra.Command, args []string) (capture.Target, error) {
	switch {
	case f.pid != 0:
		return capture.Process(f.pid, f.options), nil
	case f.inspect != "":
		return capture.Inspector(f.inspect, f.options), nil
	case f.url != "":
		return capture.Page(f.url, f.scenario, cmp.Or(f.chrome, os.Getenv("CHROME")), f.options), nil
	case cmd.ArgsLenAtDash() == 0:
		return capture.NodeCommand(args, f.options), nil
	}
	if _, err := os.Stat(args[0]); err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", args[0], errors.Unwrap(err))
	}
	if f.runtime == "node" {
		return capture.NodeScript(args[0], args[1:], f.options), nil
	}
	options, err := f.engine.options(cmd)
	options.Args = args[1:]
	script := capture.Script{Path: args[0], Engine: options, MostSnapshots: mostOwnSnapshots}
	if cmd.Flags().Changed("count") {
		script.MostSnapshots = f.options.Count
	}
	return capture.Builtin(script, f.options), err
}
