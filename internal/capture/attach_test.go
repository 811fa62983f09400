//go:build linux

package capture

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/heapscope/heapscope/internal/testenv"
)

const server = `let served = 0;
	setInterval(() => { debugger; }, 1);
	require('http').createServer((request, response) => response.end(globalThis.mark = ['served', ++served].join(' ')))
		.listen(0, '127.0.0.1', function () { console.log('address 127.0.0.1:' + this.address().port); });`

// spawn starts a process that outlives the capture.
func (t *trial) spawn(argv ...string) (pid int) {
	t.Helper()
	p, err := startProcess(exec.Command(argv[0], argv[1:]...), copyTo(t.printed))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.stop(0) })
	return p.cmd.Process.Pid
}

// awaitWord waits for the word that a process prints after a label.
func (t *trial) awaitWord(label string) (word string) {
	t.Helper()
	found, _ := poll(t.Context(), time.Minute, func() (bool, error) {
		_, rest, _ := strings.Cut(t.printed.String(), label+" ")
		var whole bool
		word, _, whole = strings.Cut(rest, "\n")
		return whole, nil
	})
	if !found {
		t.Fatalf("no %q in %q", label, t.printed)
	}
	return word
}

func (t *trial) checkServes(address, want string) {
	t.Helper()
	resp, err := http.Get("http://" + address)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if got, _ := io.ReadAll(resp.Body); string(got) != want {
		t.Errorf("the server answered %q, want %q", got, want)
	}
}

func TestAttachClosesWhatItOpened(t *testing.T) {
	testenv.Node(t)
	t.Parallel()
	for _, interrupted := range []bool{false, true} {
		tr := newTrial(t)
		pid := tr.spawn("node", "--inspect-port=0", tr.write("server.js", server))
		address := tr.awaitWord("address")
		tr.checkServes(address, "served 1")
		if interrupted {
			tr.fail(&tampering{Target: Process(pid, tr.opts), act: func() error { tr.interrupt(); return tr.ctx.Err() }}, 1, "interrupted")
		} else {
			tr.succeed(Process(pid, tr.opts))
			if archive := tr.archive(); len(archive.Scripts) == 0 || len(archive.Intervals) > 0 {
				t.Errorf("evidence = %+v, want sources and no coverage", archive.Manifest)
			}
		}
		tr.checkHolds(1, "served 1")
		tr.checkServes(address, "served 2")
		closed, _ := poll(t.Context(), 10*time.Second, func() (bool, error) {
			return slices.Equal(listeningAddresses(pid, openFiles(pid)), []string{address}), nil
		})
		if !closed {
			t.Errorf("listening on %q, want only %s", listeningAddresses(pid, openFiles(pid)), address)
		}
	}
}

func TestAttachLeavesAnOpenInspector(t *testing.T) {
	tr := newNodeTrial(t)
	pid := tr.spawn("node", "--inspect=127.0.0.1:0", tr.write("server.js", server))
	tr.checkServes(tr.awaitWord("address"), "served 1")
	tr.opts.Count = 1
	tr.succeed(Process(pid, tr.opts))

	inspectorAddress, _, _ := strings.Cut(strings.TrimPrefix(tr.awaitWord("listening on"), "ws://"), "/")
	again := newTrial(t)
	again.opts.Count = 1
	again.succeed(Inspector(inspectorAddress, again.opts))
	again.checkHolds(1, "served 1")
}

func TestAttachedProcessMayExit(t *testing.T) {
	tr := newNodeTrial(t)
	pid := tr.spawn("node", "--inspect-port=0", tr.write("server.js", announce+server+"process.on('SIGHUP', () => process.exit()); console.log('is ready');"))
	tr.awaitWord("is")
	tr.opts.Every = time.Minute
	tr.opts.Progress = func(text string) {
		if strings.HasPrefix(text, "running up to snapshot 2") {
			_ = syscall.Kill(pid, syscall.SIGHUP)
		}
	}
	tr.fail(Process(pid, tr.opts), 1, "exited")
	tr.checkNoStrays(1)
}

func TestProcessKeepsTheSignalToItself(t *testing.T) {
	tr := newNodeTrial(t)
	pid := tr.spawn("node", "--inspect-port=0", tr.write("own.js", `process.on('SIGUSR1', () => console.log('got it'));
		setInterval(() => {}, 1000); console.log('is ready');`))
	tr.awaitWord("is")
	tr.opts.Timeout = 100 * time.Millisecond
	tr.fail(Process(pid, tr.opts), 0, "did not open its inspector")
	tr.awaitWord("got")
}

func TestOnlyNodeIsSignalled(t *testing.T) {
	tr := newTrial(t)
	// A shell that is named node and handles the signal passes every shallow check.
	shell, err := os.ReadFile("/bin/sh")
	if err != nil {
		t.Fatal(err)
	}
	impostor := filepath.Join(tr.dir, "node")
	if err := os.WriteFile(impostor, shell, 0o700); err != nil {
		t.Fatal(err)
	}
	pid := tr.spawn(impostor, "-c", "trap 'echo signalled' USR1; trap 'echo has ended' TERM; echo is ready; while :; do sleep 0.05; done")
	tr.awaitWord("is")
	tr.fail(Process(pid, tr.opts), 0, "not Node")
	_ = syscall.Kill(pid, syscall.SIGTERM)
	if tr.awaitWord("has"); strings.Contains(tr.printed.String(), "signalled") {
		t.Error("the process was signalled")
	}
}

func TestInspectSomethingElse(t *testing.T) {
	tr := newTrial(t)
	web := httptest.NewServer(http.NotFoundHandler())
	defer web.Close()
	tr.fail(Inspector(web.Listener.Addr().String(), tr.opts), 0, "is not an inspector")
}
