package host_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/heapscope/heapscope/internal/testenv"
)

const packagesFolder = "../../testdata/packages"

func workloads(t testing.TB) []string {
	t.Helper()
	testenv.Packages(t, packagesFolder)
	scripts, _ := filepath.Glob(filepath.Join(packagesFolder, "workloads/*"))
	if len(scripts) < 10 {
		t.Fatalf("only %d workloads", len(scripts))
	}
	return scripts
}

func TestPackagesPrintWhatNodePrints(t *testing.T) {
	const rounds = "2"
	node := testenv.Node(t)
	for _, script := range workloads(t) {
		t.Run(filepath.Base(script), func(t *testing.T) {
			t.Parallel()
			cmd := exec.Command(node, script, rounds)
			cmd.Env, cmd.Stderr = []string{"TZ=UTC"}, os.Stderr
			want, err := cmd.Output()
			if err != nil || len(want) < 1000 {
				t.Fatalf("Node printed %d bytes: %v", len(want), err)
			}
			w := newWorld(t, false, rounds)
			if err := w.run(script); err != nil {
				t.Fatal(err, w.stderr.String())
			}
			compare(t, w.stdout.String(), string(want))
		})
	}
}

// BenchmarkPackages times finding, compiling and starting each package, and then that with its work.
func BenchmarkPackages(b *testing.B) {
	for _, script := range workloads(b) {
		for _, part := range []struct {
			name string
			args []string
		}{{"load", []string{"0"}}, {"work", nil}} {
			b.Run(part.name+"/"+filepath.Base(script), func(b *testing.B) {
				for b.Loop() {
					if err := newWorld(b, false, part.args...).run(script); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
