package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/heapscope/heapscope/internal/heaptest"
)

// agent is a client of a real heapscope mcp process.
type agent struct {
	*testing.T
	session *mcp.ClientSession
}

func newAgent(t *testing.T) agent {
	command := exec.Command("heapscope", "mcp")
	command.Dir = heaptest.Path("testdata")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: command}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := session.Close(); err != nil {
			t.Errorf("the server did not end well: %v", err)
		}
	})
	return agent{t, session}
}

type arguments = map[string]any

// ask expects a short answer with a match of a pattern, and returns its last group. A failure's
// text starts with "error: ".
func (a agent) ask(tool string, args arguments, pattern string) string {
	a.Helper()
	result, err := a.session.CallTool(a.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		a.Fatal(err)
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		text = "error: " + text
	}
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil || len(text) > 8000 || result.IsError && !strings.HasPrefix(pattern, "error") {
		a.Fatalf("%s %v answered, in %d bytes and without %#q:\n%s", tool, args, len(text), pattern, text)
	}
	return match[len(match)-1]
}

const lastSnapshot = "snapshots/3.heapsnapshot.gz"

func TestMCPLeadsFromFilesToTheLine(t *testing.T) {
	a := newAgent(t)
	id := a.ask("diff", arguments{"files": []string{"snapshots"}}, `(?s)LEAK +requestsInFlight +\S*server.js:\d.*cut here.*more of (@\d+)`)
	a.ask("why", arguments{"file": lastSnapshot, "target": id}, `HOLDER +requestsInFlight`)
	headers := a.ask("object", arguments{"file": lastSnapshot, "id": id}, `(?s)^.*IncomingMessage `+id+` retains.* (@\d+) +rawHeaders .*Referred to by`)
	a.ask("object", arguments{"file": lastSnapshot, "id": headers}, `"127\.0\.0\.1:\d+"`)
	a.ask("why", arguments{"file": lastSnapshot, "string": "127.0.0.1:"}, `HOLDER +requestsInFlight`)
	a.ask("strings", arguments{"file": lastSnapshot, "match": `^127\.0\.0\.1:`}, `30\d +"127.* requestsInFlight`)
	a.ask("summary", arguments{"file": lastSnapshot, "waste": true}, `(?s)SUSPECT +requestsInFlight.*duplicate strings`)
	a.ask("summary", arguments{"file": lastSnapshot, "class": "incoming"}, `Class\n.* IncomingMessage\n`)
	a.ask("shapes", arguments{"file": lastSnapshot, "class": "IncomingMessage"}, `30\d .* IncomingMessage`)
}

func TestMCPPages(t *testing.T) {
	a := newAgent(t)
	series := []string{"samples/node18-1.heapsnapshot.gz", "samples/node18-2.heapsnapshot.gz"}
	first := a.ask("diff", arguments{"files": series}, `(?s)Id +(\w+).*Findings 1 to 3 of \d+; page 2 has more`)
	if a.ask("diff", arguments{"files": series, "page": 2}, `(?s)Id +(\w+).*Findings 4 to 6 `) == first {
		t.Error("two pages start with one finding")
	}
	a.ask("diff", arguments{"files": series, "page": 999}, `all \d+ are on earlier pages`)
	a.ask("summary", arguments{"file": series[1], "page": 2}, `^Classes 16 to 30 of \d+; page 3 has more.\n.* edges\n\nRetained.*\n(.+\n){15}$`)
	a.ask("strings", arguments{"file": series[1], "page": 2}, `Largest strings 16 to 30 of`)
	a.ask("why", arguments{"file": series[1], "target": "Array", "page": 2}, `Holders 4 to 6 of`)
}

func TestMCPReadsAChangedFileAgain(t *testing.T) {
	a, file, p := newAgent(t), filepath.Join(t.TempDir(), "heap.heapsnapshot"), heaptest.NewProgram()
	for _, name := range []string{"before", "afterwards"} {
		p.Script.Fields = map[string]*heaptest.Object{name: heaptest.New("Widget")}
		if err := os.WriteFile(file, heaptest.Text(t, p.Snapshot()), 0o600); err != nil {
			t.Fatal(err)
		}
		a.ask("why", arguments{"file": file, "target": "Widget"}, "HOLDER +"+name)
	}
}

func TestMCPGoesOnAfterMistakes(t *testing.T) {
	a := newAgent(t)
	a.ask("summary", arguments{"file": "missing"}, `error: cannot open missing: .* A relative path starts at`)
	a.ask("summary", arguments{"file": os.DevNull}, `error: .* not an ordinary file`)
	a.ask("summary", arguments{"file": "snapshots/server.js"}, `error: snapshots/server.js`)
	a.ask("summary", arguments{}, `error: .*file`)
	a.ask("summary", arguments{"file": lastSnapshot, "page": -1}, `error: .*page`)
	a.ask("diff", arguments{"files": []string{lastSnapshot}}, `error: .*use the summary tool`)
	a.ask("why", arguments{"file": lastSnapshot}, `error: .*either a target or a string`)
	a.ask("why", arguments{"file": lastSnapshot, "target": "incomingmess"}, `error: .*Did you mean "IncomingMessage"`)
	a.ask("object", arguments{"file": lastSnapshot, "id": "x"}, `error: no object has the id`)
	a.ask("strings", arguments{"file": lastSnapshot, "match": "("}, `error: match takes a regular expression`)
	a.ask("object", arguments{"file": lastSnapshot, "id": "1"}, `\(root\) @1 retains`)
}
