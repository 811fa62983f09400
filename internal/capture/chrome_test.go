//go:build linux

package capture

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/heapscope/heapscope/internal/testenv"
	"github.com/heapscope/heapscope/snapshot/evidence"
)

func newPageTrial(t *testing.T) (tr *trial, site string) {
	testenv.Chrome(t)
	t.Parallel()
	tr = newTrial(t)
	web := httptest.NewServer(http.FileServer(http.Dir(tr.dir)))
	t.Cleanup(web.Close)
	return tr, web.URL
}

// checkBrowserGone demands that the profile is removed, and that no process names it.
func (t *trial) checkBrowserGone(target Target) {
	t.Helper()
	profile := target.(*page).profile
	gone, _ := poll(t.Context(), 10*time.Second, func() (bool, error) {
		processes, _ := filepath.Glob("/proc/[0-9]*")
		return !slices.ContainsFunc(processes, func(dir string) bool {
			pid, _ := strconv.Atoi(filepath.Base(dir))
			return strings.Contains(commandLine(pid), profile)
		}), nil
	})
	if _, err := os.Stat(profile); !gone || err == nil {
		t.Errorf("processes gone: %v; the profile: %v", gone, err)
	}
}

func TestPageWithScenario(t *testing.T) {
	tr, site := newPageTrial(t)
	tr.write("index.html", `<script>alert('hello')</script><script src="app.js"></script>`)
	tr.write("app.js", "let clicks = 0; function click() { window.mark = ['clicked', ++clicks].join(' '); }\n//# sourceMappingURL=app.map")
	tr.write("app.map", `{"version":3}`)
	scenario, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("window.step = () => click(); // no line break")
	target := Page(site, tr.write("scenario.js", scenario), os.Getenv("CHROME"), tr.opts)
	tr.succeed(target)
	tr.checkHolds(1, "clicked 2")
	tr.checkHolds(2, "clicked 5")
	tr.checkBrowserGone(target)

	archive := tr.archive()
	if !slices.ContainsFunc(archive.Scripts, func(s evidence.SavedScript) bool {
		sourceMap, _ := archive.Text(s.SourceMap)
		return s.URL == site+"/app.js" && string(sourceMap) == `{"version":3}`
	}) {
		t.Errorf("app.js and its map are not in %+v", archive.Scripts)
	}
}

func TestPageWorker(t *testing.T) {
	tr, site := newPageTrial(t)
	tr.write("index.html", `<script>const worker = new Worker('thread.js'), up = new Promise(resolve => worker.onmessage = resolve); step = () => up;</script>`)
	tr.write("thread.js", "self.mark = ['in', 'worker'].join(' '); postMessage('up');")
	tr.opts.Worker, tr.opts.Count = "thread.js", 1
	tr.succeed(Page(site, "", os.Getenv("CHROME"), tr.opts))
	tr.checkHolds(1, "in worker")
}

func TestPageFailures(t *testing.T) {
	t.Run("missing", func(t *testing.T) {
		tr, site := newPageTrial(t)
		target := Page(site+"/missing", "", os.Getenv("CHROME"), tr.opts)
		tr.fail(target, 0, "status 404")
		tr.checkBrowserGone(target)
	})
	t.Run("crash", func(t *testing.T) {
		tr, _ := newPageTrial(t)
		tr.opts.Every = time.Minute
		target := Page(tr.write("index.html", "<p>idle"), "", os.Getenv("CHROME"), tr.opts)
		tr.opts.Progress = func(string) { target.(*page).main.Send("Page.crash", nil) }
		tr.fail(target, 0, "the page crashed")
		tr.checkBrowserGone(target)
	})
	t.Run("no browser", func(t *testing.T) {
		tr := newTrial(t)
		target := Page(tr.write("index.html", "<p>idle"), "", "false", tr.opts)
		tr.fail(target, 0, "ended without opening its inspector")
		tr.checkBrowserGone(target)
	})
}
