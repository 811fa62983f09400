package capture

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// gracePeriod is how long anything gets to end in good order.
const gracePeriod = 2 * time.Second

// process is a command that heapscope started, with everything that it starts in turn.
type process struct {
	cmd     *exec.Cmd
	output  *os.File
	exited  chan struct{} // closed when the command itself has ended
	drained chan struct{} // closed when nothing can print to output any more
}

// startProcess starts cmd in a process group of its own, so that Ctrl-C reaches only
// heapscope and stop reaches every descendant. Each line printed goes to onLine.
func startProcess(cmd *exec.Cmd, onLine func(line []byte)) (*process, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer w.Close()
	cmd.Stdout, cmd.Stderr = w, w
	isolate(cmd)
	if err := cmd.Start(); err != nil {
		r.Close()
		return nil, err
	}
	p := &process{cmd: cmd, output: r, exited: make(chan struct{}), drained: make(chan struct{})}
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // ProcessState has the outcome.
	}()
	go func() {
		defer close(p.drained)
		lines := bufio.NewReaderSize(r, 64<<10)
		for {
			line, err := lines.ReadSlice('\n')
			if len(line) > 0 {
				onLine(line)
			}
			if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
				return
			}
		}
	}()
	return p, nil
}

func copyTo(w io.Writer) func([]byte) {
	return func(line []byte) { _, _ = w.Write(line) }
}

// stop asks the process group to end, and after grace kills what is left of it.
func (p *process) stop(grace time.Duration) {
	if grace > 0 {
		terminateGroup(p.cmd.Process)
		// The output closes when the last descendant has gone, which a wrapper's exit does not show.
		closesWithin(p.drained, grace)
	}
	killGroup(p.cmd.Process)
	<-p.exited
	closesWithin(p.drained, gracePeriod)
	p.output.Close()
}

func (p *process) succeeded() bool { return p.cmd.ProcessState.Success() }

// ending says how an exited process ended, as the rest of a sentence.
func (p *process) ending() string {
	state := p.cmd.ProcessState
	if state.Exited() {
		return fmt.Sprintf("exited with status %d", state.ExitCode())
	}
	return fmt.Sprintf("was ended by a %s", state)
}

func closesWithin(c <-chan struct{}, d time.Duration) bool {
	select {
	case <-c:
		return true
	case <-time.After(d):
		return false
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// poll calls done until it returns true or an error, or the time is up. It starts fast,
// because most waits are for a process to start, and slows down.
func poll(ctx context.Context, limit time.Duration, done func() (bool, error)) (bool, error) {
	start := time.Now()
	for {
		if ok, err := done(); ok || err != nil {
			return ok, err
		}
		waited := time.Since(start)
		if waited >= limit {
			return false, nil
		}
		select {
		case <-ctx.Done():
			return false, context.Cause(ctx)
		case <-time.After(min(2*time.Millisecond+waited/20, 100*time.Millisecond)):
		}
	}
}
