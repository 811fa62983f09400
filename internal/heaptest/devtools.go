package heaptest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/heapscope/heapscope/internal/testenv"
	"github.com/heapscope/heapscope/snapshot"
)

// DevTools returns what Chrome DevTools' own code makes of one graph, or of the change between
// two; see internal/bench/peers/devtools-oracle.mjs for its flags and output. It skips the test
// unless Node and that folder's packages are installed.
func DevTools(t testing.TB, flags []string, graphs ...*snapshot.Graph) []byte {
	t.Helper()
	node, peers := testenv.Node(t), Path("internal/bench/peers")
	if _, err := os.Stat(filepath.Join(peers, "node_modules/chrome-devtools-mcp")); err != nil && os.Getenv("CI") == "" {
		t.Skip("run npm ci in internal/bench/peers to compare with DevTools")
	}
	args := append([]string{filepath.Join(peers, "devtools-oracle.mjs")}, flags...)
	for _, g := range graphs {
		file := filepath.Join(t.TempDir(), "heap.heapsnapshot")
		if err := os.WriteFile(file, Text(t, g), 0o600); err != nil {
			t.Fatal(err)
		}
		args = append(args, file)
	}
	out, err := exec.CommandContext(t.Context(), node, args...).Output()
	if err != nil {
		t.Fatalf("DevTools failed: %v", err)
	}
	return out
}
