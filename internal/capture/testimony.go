package capture

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/heapscope/heapscope/internal/inspector"
	"github.com/heapscope/heapscope/snapshot/evidence"
)

// This file gathers a remote program's evidence: call counts, sources and source maps.

// sourcesInFlight hides the round trips, and bounds the sources in memory.
const sourcesInFlight = 8

// startCounting does not wait, so that it can be sent while a snapshot streams and takes
// effect before the program resumes.
func (r *remote) startCounting() {
	r.heap.Send("Profiler.enable", nil)
	r.heap.Send("Profiler.startPreciseCoverage", inspector.Params{"callCount": true, "detailed": false})
	r.counting = true
}

// stopCounting ends an interval. Counting keeps every function that ran alive, so left
// on during a snapshot it would make throwaway code look like a leak.
func (r *remote) stopCounting(ctx context.Context) error {
	if !r.counting {
		return nil
	}
	var coverage struct {
		Result []struct {
			ScriptID  int `json:",string"`
			URL       string
			Functions []struct {
				Ranges []struct{ StartOffset, EndOffset, Count int }
			}
		}
	}
	if err := r.heap.Call(ctx, "Profiler.takePreciseCoverage", nil, &coverage); err != nil {
		return err
	}
	r.heap.Send("Profiler.stopPreciseCoverage", nil)
	r.counting = false
	interval := evidence.Interval{}
	for _, script := range coverage.Result {
		if evidence.IsRuntimeScript(script.URL) {
			continue
		}
		for _, function := range script.Functions {
			if len(function.Ranges) > 0 && function.Ranges[0].Count > 0 {
				whole := function.Ranges[0]
				interval[script.ScriptID] = append(interval[script.ScriptID],
					evidence.Calls{Start: whole.StartOffset, End: whole.EndOffset, Count: whole.Count})
			}
		}
	}
	r.intervals = append(r.intervals, interval)
	return nil
}

// parsedScript is the event Debugger.scriptParsed.
type parsedScript struct {
	ScriptID                int `json:",string"`
	URL, Hash, SourceMapURL string
	StartLine, StartColumn  int
	ScriptLanguage          string
}

// testify comes after the last snapshot, because the debugger keeps scripts alive.
func (r *remote) testify(ctx context.Context, w *evidence.Writer) (evidence.Manifest, error) {
	manifest := evidence.Manifest{Intervals: r.intervals}
	ctx, cancel := context.WithTimeout(ctx, r.opts.Timeout)
	defer cancel()
	scripts := r.listScripts(ctx)
	defer r.heap.Send("Debugger.disable", nil)

	// Generated code often has thousands of scripts with one text.
	sameText := map[string][]parsedScript{}
	for _, script := range scripts {
		sameText[script.Hash] = append(sameText[script.Hash], script)
	}
	var group errgroup.Group
	var writing sync.Mutex
	group.SetLimit(sourcesInFlight)
	for _, copies := range sameText {
		group.Go(func() (err error) {
			var reply struct{ ScriptSource string }
			if r.heap.Call(ctx, "Debugger.getScriptSource", inspector.Params{"scriptId": strconv.Itoa(copies[0].ScriptID)}, &reply) != nil {
				return nil // Reports say which sources they lacked.
			}
			sourceMap := r.sourceMap(ctx, copies[0], reply.ScriptSource)
			writing.Lock()
			defer writing.Unlock()
			var saved evidence.SavedScript
			if saved.Source, err = w.AddText(reply.ScriptSource); err == nil && sourceMap != nil {
				saved.SourceMap, err = w.AddText(string(sourceMap))
			}
			for _, script := range copies {
				saved.ID, saved.URL, saved.Line, saved.Column = script.ScriptID, script.URL, script.StartLine, script.StartColumn
				manifest.Scripts = append(manifest.Scripts, saved)
			}
			return err
		})
	}
	err := group.Wait()
	return manifest, err
}

// listScripts turns the debugger on, which announces every script before it replies.
func (r *remote) listScripts(ctx context.Context) []parsedScript {
	var mu sync.Mutex
	var scripts []parsedScript
	inspector.On(r.heap, "Debugger.scriptParsed", func(script parsedScript) {
		if !evidence.IsRuntimeScript(script.URL) && script.ScriptLanguage != "WebAssembly" {
			mu.Lock()
			defer mu.Unlock()
			scripts = append(scripts, script)
		}
	})
	// A forgotten `debugger` statement must not stop the program.
	inspector.On(r.heap, "Debugger.paused", func(struct{}) { r.heap.Send("Debugger.resume", nil) })
	r.heap.Send("Debugger.setSkipAllPauses", inspector.Params{"skip": true})
	_ = r.heap.Call(ctx, "Debugger.enable", nil, nil) // A program that has ended lists nothing.
	mu.Lock()
	defer mu.Unlock()
	return slices.Clone(scripts)
}

// sourceMap fetches a map that may be gone or rebuilt by the time of a later diff. Inline
// maps come with the source, and those of installed packages stay where they are.
func (r *remote) sourceMap(ctx context.Context, script parsedScript, source string) []byte {
	if script.SourceMapURL == "" || strings.HasPrefix(script.SourceMapURL, "data:") || strings.Contains(script.URL, "/node_modules/") {
		return nil
	}
	if sourceMap := evidence.SourceMapBeside(script.URL, source); sourceMap != nil {
		return sourceMap
	}
	// A script can name any address, so only the page's own server is asked.
	page, pageErr := url.Parse(r.pageURL)
	base, baseErr := url.Parse(script.URL)
	if pageErr != nil || baseErr != nil || page.Host == "" {
		return nil
	}
	address, err := base.Parse(script.SourceMapURL)
	if err != nil || address.Scheme != page.Scheme || address.Host != page.Host {
		return nil
	}
	return download(ctx, address.String())
}

// download returns nil if there is no such file, which is usual for maps in production.
func download(ctx context.Context, address string) []byte {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil
	}
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if err != nil {
		return nil
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil
	}
	text, err := io.ReadAll(io.LimitReader(resp.Body, evidence.TextLimit))
	if err != nil {
		return nil
	}
	return text
}
