package capture

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/heapscope/heapscope/internal/inspector"
)

const usualInspector = "127.0.0.1:9229"

// attachedProcess is a running Node process, which must go on as if nothing had happened.
type attachedProcess struct {
	remote
	pid int
	// opened is the inspector's address, if it was heapscope that opened it.
	opened string
}

// Process is a target that attaches to a running Node process.
func Process(pid int, opts Options) Target {
	return &attachedProcess{opts: opts, name: fmt.Sprintf("process %d", pid), pid: pid}
}

func (a *attachedProcess) Start(ctx context.Context, _ *Folder) (Program, error) {
	if err := checkNode(a.pid); err != nil {
		return Program{}, err
	}
	// npm retitles itself so.
	if title := commandLine(a.pid); strings.HasPrefix(title, "npm ") {
		return Program{}, fmt.Errorf("process %d is %q, which only launched the program. Give the id of its Node child", a.pid, title)
	}
	// Ctrl-C has to wait a little, or it would come between opening the port and the connection
	// that can close it.
	connecting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(startupTime, cancel) })()
	socket, err := a.findInspector(connecting)
	if err != nil {
		return Program{}, err
	}
	if err := a.connect(ctx, socket); err != nil {
		if a.main == nil && ctx.Err() != nil {
			a.main, _ = dialBriefly(socket)
		}
		return Program{}, err
	}
	return Program{Warm: true}, a.prepare(ctx)
}

func dialBriefly(socket string) (*inspector.Session, error) {
	ctx, cancel := context.WithTimeout(context.Background(), gracePeriod)
	defer cancel()
	return inspector.Dial(ctx, socket)
}

// findInspector returns the inspector's URL, and opens it if need be. It asks the
// program's own ports only when it has reason to think that one of them is the inspector.
func (a *attachedProcess) findInspector(ctx context.Context) (string, error) {
	held := openFiles(a.pid)
	before := listeningAddresses(a.pid, held)
	if usual := slices.Index(before, usualInspector); usual >= 0 {
		before[0], before[usual] = before[usual], before[0]
	}
	flagged := slices.ContainsFunc(strings.Fields(commandLine(a.pid)), func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		return flag == "--inspect" || flag == "--inspect-brk" || flag == "--inspect-wait"
	})
	if flagged || slices.Contains(before, usualInspector) {
		if _, socket := inspectorAmong(ctx, before); socket != "" {
			return socket, nil
		}
	}
	if err := openInspector(a.pid); err != nil {
		return "", err
	}
	a.opts.Progress("waiting for the inspector to open")
	var socket string
	askedOld := false
	signalled := time.Now()
	found, err := poll(ctx, a.opts.Timeout, func() (bool, error) {
		// Only a socket that is new can be one that the signal opened, and that heapscope may close.
		fresh := openFiles(a.pid)
		maps.DeleteFunc(fresh, func(file string, _ int) bool { _, old := held[file]; return old })
		if a.opened, socket = inspectorAmong(ctx, listeningAddresses(a.pid, fresh)); socket == "" && !askedOld && time.Since(signalled) > 500*time.Millisecond {
			askedOld = true
			_, socket = inspectorAmong(ctx, listeningAddresses(a.pid, held))
		}
		return socket != "", nil
	})
	if err == nil && !found {
		return "", fmt.Errorf("process %d did not open its inspector on SIGUSR1. Another process may hold its port "+
			"(9229, or --inspect-port; its own output would say so), it may handle that signal itself or run under "+
			"--disable-sigusr1, or it may be stopped or blocked, and open the port later", a.pid)
	}
	return socket, err
}

func inspectorAmong(ctx context.Context, addresses []string) (address, socket string) {
	for _, address := range addresses {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		endpoints, _ := inspector.List(ctx, address)
		cancel()
		if len(endpoints) > 0 && endpoints[0].Type == "node" {
			return address, endpoints[0].Socket
		}
	}
	return "", ""
}

func (a *attachedProcess) Close() {
	if a.opened == "" {
		a.disconnect("")
		return
	}
	a.disconnect(`require('inspector').close()`)
	closed, _ := poll(context.Background(), gracePeriod, func() (bool, error) {
		return !slices.Contains(listeningAddresses(a.pid, openFiles(a.pid)), a.opened), nil
	})
	if !closed {
		a.opts.Note(fmt.Sprintf("process %d is busy. Its inspector at %s closes when it next runs JavaScript.", a.pid, a.opened))
	}
}

// openInspectorTarget is whatever listens behind an inspector that is already open.
type openInspectorTarget struct {
	remote
	address string
}

// Inspector is a target that attaches to an open inspector: HOST:PORT, PORT or a ws:// URL.
func Inspector(address string, opts Options) Target {
	return &openInspectorTarget{opts: opts, name: "the program at " + address, address: address}
}

func (t *openInspectorTarget) Start(ctx context.Context, _ *Folder) (Program, error) {
	socket, err := t.findSocket(ctx)
	if err != nil {
		return Program{}, err
	}
	if err := t.connect(ctx, socket); err != nil {
		return Program{}, err
	}
	program := Program{Warm: true}
	if t.pageURL != "" {
		if program.HasStep, err = t.pageHasStep(ctx); err != nil {
			return program, err
		}
	}
	return program, t.prepare(ctx)
}

func (t *openInspectorTarget) findSocket(ctx context.Context) (string, error) {
	if strings.HasPrefix(t.address, "ws://") || strings.HasPrefix(t.address, "wss://") {
		return t.address, nil
	}
	address := strings.TrimSuffix(strings.TrimPrefix(t.address, "http://"), "/")
	if port := strings.TrimPrefix(address, ":"); strings.Trim(port, "0123456789") == "" {
		address = "127.0.0.1:" + port
	}
	ctx, cancel := context.WithTimeout(ctx, t.opts.Timeout)
	defer cancel()
	endpoints, err := inspector.List(ctx, address)
	if err != nil {
		return "", err
	}
	var all, matching []string
	var socket string
	for _, endpoint := range endpoints {
		name := endpoint.Title + " " + endpoint.URL
		all = append(all, name)
		// Browsers also list their extensions and parts of their own interface.
		isProgram := endpoint.Type == "page" || endpoint.Type == "node" || endpoint.Type == "deno"
		if t.opts.Choose == "" && isProgram || t.opts.Choose != "" && strings.Contains(name, t.opts.Choose) {
			matching, socket = append(matching, name), endpoint.Socket
		}
	}
	if len(matching) != 1 {
		return "", fmt.Errorf("%d targets at %s fit; choose one with --target. %s", len(matching), address, describeChoices(all))
	}
	return socket, nil
}

func (t *openInspectorTarget) Close() { t.disconnect("") }
