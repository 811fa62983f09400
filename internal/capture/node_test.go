//go:build linux

package capture

import (
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/heapscope/heapscope/internal/testenv"
	"github.com/heapscope/heapscope/snapshot/evidence"
)

// announce makes a test program print its id, for pids.
const announce = "console.log('pid ' + process.pid);\n"

func newNodeTrial(t *testing.T) *trial {
	testenv.Node(t)
	t.Parallel()
	return newTrial(t)
}

func (t *trial) script(name, text string) Target { return NodeScript(t.write(name, text), nil, t.opts) }

func (t *trial) pids() []int {
	var pids []int
	for _, match := range regexp.MustCompile(`pid (\d+)\n`).FindAllStringSubmatch(t.printed.String(), -1) {
		pid, _ := strconv.Atoi(match[1])
		pids = append(pids, pid)
	}
	return pids
}

// checkNoStrays demands that so many processes announced themselves, and that all are gone.
func (t *trial) checkNoStrays(count int) {
	t.Helper()
	if len(t.pids()) != count {
		t.Errorf("%d processes ran, want %d\n%s", len(t.pids()), count, t.printed)
	}
	for _, pid := range t.pids() {
		// A zombie has no command line.
		if gone, _ := poll(t.Context(), 10*time.Second, func() (bool, error) { return commandLine(pid) == "", nil }); !gone {
			t.Errorf("process %d is still running", pid)
		}
	}
}

// tampering acts when the first chunk of the second snapshot arrives.
type tampering struct {
	Target
	act   func() error
	taken int
}

func (m *tampering) Snapshot(ctx context.Context, w io.Writer, last bool) error {
	m.taken++
	acted := m.taken != 2
	return m.Target.Snapshot(ctx, writerFunc(func(p []byte) (int, error) {
		if !acted {
			acted = true
			if err := m.act(); err != nil {
				return 0, err
			}
		}
		return w.Write(p)
	}), last)
}

func TestNodeSteps(t *testing.T) {
	for name, export := range map[string]string{
		"steps.js":  "module.exports = { setup, step, teardown };",
		"steps.mjs": "await null; export { setup, step, teardown };",
	} {
		t.Run(name, func(t *testing.T) {
			tr := newNodeTrial(t)
			tr.opts.Coverage = true
			source := announce + `let done, mark;
				function setup() { done = 0; }
				async function step() { await null; mark = ['after', ++done].join(' '); console.log({ logged: ['logged', done].join(' ') }); }
				function teardown() { console.log('torn down', mark); }` + export
			tr.succeed(tr.script(name, source))
			tr.checkHolds(1, "after 2")
			tr.checkHolds(2, "after 5")
			tr.checkPrinted("torn down after 5")
			tr.checkNoStrays(1)
			if strings.Contains(tr.snapshot(2), `"logged 3"`) {
				t.Error("the console kept a logged object")
			}
			if strings.Contains(tr.printed.String(), "ebugger") {
				t.Errorf("the inspector's chatter was shown:\n%s", tr.printed)
			}

			archive := tr.archive()
			at := slices.IndexFunc(archive.Scripts, func(s evidence.SavedScript) bool { return strings.HasSuffix(s.URL, name) })
			if at < 0 {
				t.Fatalf("the script is not in %+v", archive.Scripts)
			}
			if text, _ := archive.Text(archive.Scripts[at].Source); string(text) != source {
				t.Errorf("saved source = %q", text)
			}
			calls := archive.Intervals[0][archive.Scripts[at].ID]
			if len(calls) != 1 || calls[0].Start != strings.Index(source, "async function step") || calls[0].Count < 3 {
				t.Errorf("calls = %+v, want only those of step", calls)
			}
		})
	}
}

func TestNodeFailures(t *testing.T) {
	const onThirdStep = "let n = 0; exports.step = () => { if (++n === 3) { %s } };"
	for name, c := range map[string]struct {
		source  string
		kept    int
		message string
	}{
		"ends":        {"", 0, "exited with status 0"},
		"syntax":      {"eval('(')", 0, "exited with status 1"},
		"exits":       {fmt.Sprintf(onThirdStep, "process.exit(7)"), 1, "exited with status 7"},
		"crashes":     {fmt.Sprintf(onThirdStep, "process.kill(process.pid, 'SIGKILL')"), 1, "signal: killed"},
		"throws":      {fmt.Sprintf(onThirdStep, "throw new Error('no luck')"), 1, "threw in step(): Error: no luck"},
		"loops":       {fmt.Sprintf(onThirdStep, "for (;;);"), 1, "busy loop"},
		"lacksMemory": {"process.constrainedMemory = () => 1 << 20; exports.step = () => {};", 0, "would probably exhaust the memory"},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newNodeTrial(t)
			tr.opts.Every = time.Minute
			target := tr.script("failing.js", announce+c.source).(*launchedNode)
			tr.opts.Progress = func(text string) {
				if name == "loops" && strings.HasPrefix(text, "running up to snapshot 2") {
					target.opts.Timeout = 500 * time.Millisecond
				}
			}
			tr.fail(target, c.kept, c.message)
			tr.checkNoStrays(1)
		})
	}
}

func TestSnapshotWithoutThePipe(t *testing.T) {
	tr := newNodeTrial(t)
	tr.succeed(tr.script("confined.js", `require('v8').writeHeapSnapshot = () => { throw new Error('not permitted'); };
		exports.step = () => { exports.mark = ['through', 'messages'].join(' '); };`))
	tr.checkHolds(2, "through messages")
}

func TestForce(t *testing.T) {
	tr := newNodeTrial(t)
	tr.opts.Force, tr.opts.Count = true, 1
	tr.succeed(tr.script("tight.js", "process.constrainedMemory = () => 1 << 20; exports.step = () => {};"))
}

func TestFailureInMidSnapshot(t *testing.T) {
	for message, act := range map[string]func(*trial) error{
		"signal: killed":   func(t *trial) error { return syscall.Kill(t.pids()[0], syscall.SIGKILL) },
		"interrupted":      func(t *trial) error { t.interrupt(); time.Sleep(100 * time.Millisecond); return nil },
		"the disk is full": func(*trial) error { return syscall.ENOSPC },
	} {
		t.Run(message, func(t *testing.T) {
			tr := newNodeTrial(t)
			// Too large for the socket's buffers, so that it cannot arrive whole after the kill.
			target := tr.script("large.js", announce+"exports.rows = Array.from({ length: 15000 }, (_, i) => [i, 'x'.repeat(1000)].join()); exports.step = () => {};")
			tr.fail(&tampering{Target: target, act: func() error { return act(tr) }}, 1, message)
			tr.checkNoStrays(1)
		})
	}
}

func TestBusyProgramIsCaptured(t *testing.T) {
	tr := newNodeTrial(t)
	tr.opts.Count = 1
	// Atomics.wait blocks the loop as a computation would, without using a core.
	script := tr.write("busy.js", `globalThis.mark = ['still', 'busy'].join(' ');
		for (const cell = new Int32Array(new SharedArrayBuffer(4)); ;) Atomics.wait(cell, 0, 0, 5);`)
	tr.succeed(NodeCommand([]string{"node", script}, tr.opts))
	tr.checkHolds(1, "still busy")
	tr.checkPrinted("busy loop")
}

func TestCommandThroughWrappers(t *testing.T) {
	for choice, want := range map[string]string{"": "the server", "helper.js": "the helper"} {
		t.Run(want, func(t *testing.T) {
			tr := newNodeTrial(t)
			testenv.Need(t, "npm")
			tr.write("package.json", `{"scripts": {"start": "node build.js && node wrapper.js"}}`)
			tr.write("build.js", announce)
			tr.write("wrapper.js", announce+"require('child_process').spawn('node', ['server.js'], { stdio: 'inherit' });")
			tr.write("server.js", announce+`globalThis.mark = ['the', 'server'].join(' ');
				require('child_process').fork('helper.js', { detached: true })
					.on('message', () => require('net').createServer().listen(0, '127.0.0.1'));`)
			tr.write("helper.js", announce+"globalThis.mark = ['the', 'helper'].join(' '); process.send('up'); setInterval(() => {}, 1000);")
			tr.opts.Count, tr.opts.Choose, tr.opts.Drive = 1, choice, "echo driven"
			tr.succeed(NodeCommand([]string{"npm", "--no-update-notifier", "--prefix", tr.dir, "start"}, tr.opts))
			tr.checkHolds(1, want)
			tr.checkPrinted("driven")
			tr.checkNoStrays(4)
		})
	}
}

// However late a supervisor starts the program, it is not taken for it.
func TestSupervisorIsPassedOver(t *testing.T) {
	tr := newNodeTrial(t)
	if err := os.MkdirAll(tr.dir+"/node_modules/.bin", 0o700); err != nil {
		t.Fatal(err)
	}
	supervisor := tr.write("node_modules/.bin/nodemon", "setTimeout(() => require('child_process').fork(process.argv[2]), 500);")
	tr.opts.Count = 1
	tr.succeed(NodeCommand([]string{"node", supervisor, tr.write("app.js", "setInterval(() => {}, 1000);")}, tr.opts))
	if strings.Contains(tr.snapshot(1), "fork(process.argv[2])") {
		t.Error("the supervisor was captured")
	}
}

func TestLaterProcessesAreNamed(t *testing.T) {
	tr := newNodeTrial(t)
	tr.opts.Count, tr.opts.Warmup = 1, 1
	child := tr.write("child.js", "process.send('up'); setInterval(() => {}, 1000);")
	tr.succeed(tr.script("parent.js", fmt.Sprintf("exports.step = () => require('events').once(require('child_process').fork(%q), 'message');", child)))
	tr.checkPrinted("which were not captured")
	tr.checkPrinted(child)
}

func TestCommandWithoutNode(t *testing.T) {
	tr := newTrial(t)
	tr.fail(NodeCommand([]string{"no-such-program"}, tr.opts), 0, "cannot run no-such-program")
	tr.fail(NodeCommand([]string{"false"}, tr.opts), 0, "false exited with status 1")
	tr.opts.Timeout = 50 * time.Millisecond
	tr.fail(NodeCommand([]string{"sh", "-c", "echo pid $$; exec sleep 60"}, tr.opts), 0, "started no Node process")
	tr.checkNoStrays(1)
}

func TestDriveFails(t *testing.T) {
	tr := newNodeTrial(t)
	tr.opts.Drive = "sleep 60 & echo pid $!; exit 3"
	tr.fail(tr.script("idle.js", announce+"exports.step = () => {};"), 0, "the --drive command exited with status 3")
	tr.checkNoStrays(2)
}

func TestWorkerThread(t *testing.T) {
	tr := newNodeTrial(t)
	tr.opts.Worker, tr.opts.Count = "thread.js", 1
	thread := tr.write("thread.js", `globalThis.mark = ['in', 'worker'].join(' ');
		require('worker_threads').parentPort.on('message', () => {}).postMessage('up');`)
	tr.succeed(tr.script("main.js", fmt.Sprintf(`const up = require('events').once(new (require('worker_threads').Worker)(%q), 'message');
		exports.step = () => up;`, thread)))
	tr.checkHolds(1, "in worker")
}

func TestAllocationStacks(t *testing.T) {
	tr := newNodeTrial(t)
	tr.opts.Allocations, tr.opts.Count = true, 1
	tr.succeed(tr.script("allocate.js", "const kept = []; exports.step = () => { kept.push({}); };"))
	if !regexp.MustCompile(`"trace_tree":\[\d`).MatchString(tr.snapshot(1)) {
		t.Error("the snapshot has no allocation stacks")
	}
}

func TestLeavesNoTemporaryFiles(t *testing.T) {
	testenv.Node(t)
	tr := newTrial(t)
	temporary := t.TempDir() + `/odd "name" \ here`
	if err := os.Mkdir(temporary, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", temporary)
	tr.opts.Count = 1
	tr.succeed(tr.script("idle.js", "exports.step = () => {};"))
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
