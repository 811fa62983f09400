package capture

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/heapscope/heapscope/internal/inspector"
	"github.com/heapscope/heapscope/snapshot/evidence"
)

//go:embed preload.cjs
var preload string

// startupTime is how long a program gets to show a sign that it may never give: a
// listening socket, or the end of its first module.
const startupTime = 5 * time.Second

// launchedNode is a command that starts Node, directly or through wrappers.
type launchedNode struct {
	remote
	argv     []string
	isScript bool
	// desk is a private folder with the preload, where each Node process leaves its card.
	desk    string
	command *process
	// known are the processes that the user has been told of.
	known []card
}

// card is what a Node process says of itself.
type card struct {
	PID, Parent  int
	URL, Command string
}

func (c card) String() string {
	return strings.TrimSpace(fmt.Sprintf("process %d %s", c.PID, c.Command))
}

// NodeScript is a target that runs a script, with its arguments, on the node in PATH.
func NodeScript(script string, args []string, opts Options) Target {
	argv := append([]string{"node", "--expose-gc", "--", script}, args...)
	return &launchedNode{opts: opts, name: script, argv: argv, isScript: true}
}

// NodeCommand is a target that runs a command and captures a Node process that it starts.
func NodeCommand(argv []string, opts Options) Target {
	return &launchedNode{opts: opts, name: argv[0], argv: argv}
}

func (n *launchedNode) Start(ctx context.Context, _ *Folder) (Program, error) {
	if err := n.launch(); err != nil {
		return Program{}, err
	}
	start := n.startCommand
	if n.isScript && n.opts.Choose == "" {
		start = n.startScript
	}
	program, err := start(ctx)
	if err != nil {
		return program, err
	}
	return program, n.prepare(ctx)
}

func (n *launchedNode) launch() (err error) {
	if n.desk, err = os.MkdirTemp("", "heapscope-"); err != nil {
		return err
	}
	file := filepath.Join(n.desk, evidence.PreloadName)
	if err := os.WriteFile(file, []byte(preload), 0o600); err != nil {
		return err
	}
	cmd := exec.Command(n.argv[0], n.argv[1:]...)
	// With its id unpublished, no other user of this machine can reach the inspector.
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(file)
	cmd.Env = append(os.Environ(),
		fmt.Sprintf(`NODE_OPTIONS=--require "%s" --inspect-publish-uid=stderr %s`, quoted, os.Getenv("NODE_OPTIONS")))
	if n.isScript && n.opts.Choose == "" {
		cmd.Env = append(cmd.Env, "HEAPSCOPE_SCRIPT=1")
	}
	n.command, err = startProcess(cmd, func(line []byte) {
		if !isInspectorChatter(line) {
			_, _ = n.opts.Output.Write(line)
		}
	})
	if err != nil {
		return fmt.Errorf("cannot run %s: %w", n.argv[0], cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}

// isInspectorChatter tells the lines that Node prints only because heapscope is there.
func isInspectorChatter(line []byte) bool {
	return slices.ContainsFunc([]string{
		"Debugger listening on ws://", "Debugger ending on ws://", "Debugger attached.",
		"For help, see: https://nodejs.org/", "Waiting for the debugger to disconnect...",
	}, func(start string) bool { return bytes.HasPrefix(line, []byte(start)) })
}

// startScript connects at once, and asks the script for step().
func (n *launchedNode) startScript(ctx context.Context) (Program, error) {
	cards, err := n.awaitCards(ctx)
	if err != nil {
		return Program{}, err
	}
	n.known = cards[:1]
	if err := n.connectTo(ctx, cards[0]); err != nil {
		return Program{}, err
	}
	const hook = `process[Symbol.for('heapscope')]`
	n.subject = "await " + hook + ".exports()"
	// The top level of a module may be the whole program, and never finish. One that seems to
	// have step() gets longer, so that slow loading does not change its schedule.
	patience := max(n.opts.Every, startupTime)
	if mentions(n.name, stepName) {
		patience = max(patience, n.opts.Timeout)
	}
	loading, cancel := context.WithTimeoutCause(ctx, patience, errTimeout)
	defer cancel()
	hasStep, err := n.hasStep(loading)
	if err != nil && !errors.Is(err, errTimeout) && !errors.Is(err, inspector.ErrNeverSettles) {
		return Program{}, n.explain("its top level", err)
	}
	program := Program{HasStep: hasStep, Warm: err != nil}
	if hasStep {
		return program, nil
	}
	n.main.Send("Runtime.evaluate", inspector.Params{"expression": hook + ".release()"})
	if n.opts.Drive != "" {
		err = n.awaitServer(ctx)
		return program, err
	}
	return program, nil
}

// startCommand lets the command get going before it chooses among its processes, since
// the first may be a build step or a supervisor.
func (n *launchedNode) startCommand(ctx context.Context) (Program, error) {
	if _, err := n.awaitCards(ctx); err != nil {
		return Program{}, err
	}
	var err error
	if n.opts.Drive != "" {
		err = n.awaitServer(ctx)
	} else {
		_, err = poll(ctx, n.opts.Every, func() (bool, error) { return false, n.checkRunning() })
	}
	if err != nil {
		return Program{}, err
	}
	cards, err := n.awaitCards(ctx)
	if err != nil {
		return Program{}, err
	}
	cards = likeliestFirst(cards)
	n.known = cards
	if len(cards) > 1 {
		n.opts.Note(fmt.Sprintf("capturing %s. --target chooses another. %s", cards[0], describeChoices(cardNames(cards[1:]))))
	}
	n.name = fmt.Sprintf("process %d", cards[0].PID)
	return Program{Warm: true}, n.connectTo(ctx, cards[0])
}

func (n *launchedNode) connectTo(ctx context.Context, c card) error {
	if c.PID == n.command.cmd.Process.Pid {
		n.launched = n.command
	}
	err := n.connect(ctx, c.URL)
	n.pipes = n.isNode && seesOurProcesses(c.PID)
	if err != nil && n.main == nil && closesWithin(n.command.exited, gracePeriod) {
		return n.endedEarly(n.command)
	}
	return err
}

// awaitCards waits for a Node process that the user's choice allows, and returns all such.
func (n *launchedNode) awaitCards(ctx context.Context) ([]card, error) {
	var chosen []card
	found, err := poll(ctx, n.opts.Timeout, func() (bool, error) {
		chosen = slices.DeleteFunc(n.cards(), func(c card) bool { return !strings.Contains(c.Command, n.opts.Choose) })
		if len(chosen) > 0 {
			return true, nil
		}
		return false, n.checkRunning()
	})
	switch {
	case found || err != nil:
		return chosen, err
	case n.opts.Choose != "":
		return nil, fmt.Errorf("no Node process matches --target %q. %s", n.opts.Choose, describeChoices(cardNames(n.cards())))
	}
	return nil, fmt.Errorf("%s started no Node process within %v. If it clears NODE_OPTIONS or runs Node in a container, "+
		"start it yourself and use --pid or --inspect. If it is only slow, raise --timeout", n.argv[0], n.opts.Timeout)
}

// checkRunning fails once the command and every process that it left behind have ended.
func (n *launchedNode) checkRunning() error {
	if isClosed(n.command.exited) && isClosed(n.command.drained) && len(n.cards()) == 0 {
		return n.endedEarly(n.command)
	}
	return nil
}

// awaitServer gives the program time to listen, so that --drive finds it ready. The
// driver may reach it in some other way, so it is no error if it never does.
func (n *launchedNode) awaitServer(ctx context.Context) error {
	n.opts.Progress("waiting for the program to listen on a port")
	limit := n.opts.Timeout
	if runtime.GOOS != "linux" { // where the sockets of another process cannot be seen
		limit = min(limit, startupTime)
	}
	_, err := poll(ctx, limit, func() (bool, error) { return slices.ContainsFunc(n.cards(), card.serves), n.checkRunning() })
	return err
}

// serves reports whether the process listens on a port besides the inspector's.
func (c card) serves() bool { return len(listeningAddresses(c.PID, openFiles(c.PID))) > 1 }

// cards returns the Node processes that are running, oldest first.
func (n *launchedNode) cards() []card {
	var cards []card
	entries, _ := os.ReadDir(n.desk)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		var c card
		text, _ := os.ReadFile(filepath.Join(n.desk, entry.Name()))
		if json.Unmarshal(text, &c) == nil && c.PID > 0 && processExists(c.PID) {
			cards = append(cards, c)
		}
	}
	slices.SortFunc(cards, func(a, b card) int { return cmp.Compare(a.PID, b.PID) })
	return cards
}

// likeliestFirst orders processes by how likely each is to be the program. Wrappers such
// as tsx and nodemon, and a cluster's primary, have children. But so may a server, and
// then its children run other code than it does.
func likeliestFirst(cards []card) []card {
	rank := make(map[int]int, len(cards))
	for _, c := range cards {
		isParent := slices.ContainsFunc(cards, func(child card) bool { return child.Parent == c.PID })
		isPrimary := slices.ContainsFunc(cards, func(child card) bool { return child.Parent == c.PID && child.Command == c.Command })
		switch {
		case c.serves() && !isPrimary:
			rank[c.PID] = 0
		case !isParent:
			rank[c.PID] = 1
		default:
			rank[c.PID] = 2
		}
	}
	// Among equals the youngest, since a wrapper may start the program through a shell.
	return slices.SortedFunc(slices.Values(cards), func(a, b card) int {
		return cmp.Or(cmp.Compare(rank[a.PID], rank[b.PID]), cmp.Compare(b.PID, a.PID))
	})
}

func cardNames(cards []card) []string {
	names := make([]string, len(cards))
	for i, c := range cards {
		names[i] = c.String()
	}
	return names
}

// Snapshot also makes sure that the user knows of the processes that started later, which may be
// the ones that leak.
func (n *launchedNode) Snapshot(ctx context.Context, w io.Writer, last bool) error {
	others := slices.DeleteFunc(n.cards(), func(c card) bool { return slices.Contains(n.known, c) })
	if last && n.opts.Choose == "" && len(others) > 0 {
		n.opts.Note(fmt.Sprintf("%s has started other Node processes, which were not captured. --target chooses one. %s",
			n.name, describeChoices(cardNames(others))))
	}
	return n.remote.Snapshot(ctx, w, last)
}

func (n *launchedNode) Close() {
	if n.main != nil {
		n.main.Close()
	}
	if n.command != nil {
		n.command.stop(gracePeriod)
		for _, c := range n.cards() {
			c.killIfOurs()
		}
	}
	if n.desk != "" {
		_ = os.RemoveAll(n.desk)
	}
}

// killIfOurs ends a process that left the command's group. Its id may have passed to a
// stranger, but only the process that wrote the card accepts the secret in its URL.
func (c card) killIfOurs() {
	ctx, cancel := context.WithTimeout(context.Background(), gracePeriod)
	defer cancel()
	session, err := inspector.Dial(ctx, c.URL)
	if err != nil {
		return
	}
	defer session.Close()
	if p, err := os.FindProcess(c.PID); err == nil {
		_ = p.Kill()
	}
}
