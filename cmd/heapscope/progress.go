package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/heapscope/heapscope/render"
)

// patience is how long work may take before it shows progress.
const patience = 400 * time.Millisecond

// progress shows what long work is doing, on standard error if that is a terminal. It is nil otherwise.
type progress struct {
	timer *time.Timer

	mu         sync.Mutex
	doing      string
	done, size int64

	drawing sync.Mutex
	clear   func() // nil until the bar is shown
	stopped bool
}

func startProgress() *progress {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	p := &progress{}
	p.timer = time.AfterFunc(patience, p.draw)
	return p
}

// show says what is being done, and how many of its bytes are. size is -1 if that is not known.
func (p *progress) show(doing string, done, size int64) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.doing, p.done, p.size = doing, done, size
}

func (p *progress) draw() {
	p.drawing.Lock()
	defer p.drawing.Unlock()
	if p.stopped {
		return
	}
	display := mpb.New(mpb.WithOutput(os.Stderr))
	spinner := display.New(0, mpb.SpinnerStyle(), mpb.BarWidth(1), mpb.AppendDecorators(decor.Any(p.status)))
	p.clear = func() {
		spinner.Abort(true)
		display.Wait()
	}
}

func (p *progress) status(decor.Statistics) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.size <= 0:
		return render.Printable(p.doing)
	case p.done >= p.size:
		return "Analysing"
	}
	return fmt.Sprintf("%s  %d%%", render.Printable(p.doing), 100*p.done/p.size)
}

// stop removes the display. Call it before anything else is written.
func (p *progress) stop() {
	if p == nil {
		return
	}
	p.timer.Stop()
	p.drawing.Lock()
	defer p.drawing.Unlock()
	if p.stopped = true; p.clear != nil {
		p.clear()
		p.clear = nil
	}
}
