package explorer

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/internal/testenv"
	"github.com/heapscope/heapscope/render"
	"github.com/heapscope/heapscope/render/svg"
)

// browser is a tab of a real Chromium.
type browser struct {
	t   *testing.T
	ctx context.Context

	mu         sync.Mutex
	requests   []string
	complaints []string // exceptions, failed requests and breaches of the security policy
}

func openBrowser(t *testing.T) *browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Chrome(t)), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WindowSize(1280, 900),
		chromedp.WSURLReadTimeout(2*time.Minute)) // a busy machine is slow to start it
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium does not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := &browser{t: t, ctx: ctx}
	check(t, chromedp.Listen(ctx, b.record))
	return b
}

func (b *browser) record(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		b.requests = append(b.requests, event.Request.URL)
	case *runtime.EventExceptionThrown:
		b.complaints = append(b.complaints, fmt.Sprintf("%+v", event.ExceptionDetails.Exception))
	case *log.EventEntryAdded:
		if event.Entry.Level == "error" {
			b.complaints = append(b.complaints, event.Entry.Text)
		}
	}
}

// expectQuiet checks that nothing went wrong so far, and that nothing was loaded from elsewhere.
func (b *browser) expectQuiet(origin string) {
	b.t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.complaints) > 0 || len(b.requests) == 0 {
		b.t.Errorf("after %d requests the browser reports %q", len(b.requests), b.complaints)
	}
	for _, address := range b.requests {
		if !strings.HasPrefix(address, origin) && !strings.HasPrefix(address, "data:") {
			b.t.Errorf("the page asked for %s", address)
		}
	}
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	check(b.t, chromedp.Do(b.ctx, steps...))
}

// press sends each key as a keyboard does: its text comes with the keydown, which can prevent it.
func (b *browser) press(keys string) {
	b.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := *events[0], *events[len(events)-1]
		down.Text = events[1].Text
		for _, event := range []input.DispatchKeyEventParams{down, up} {
			_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, event)
			check(b.t, err)
		}
	}
}

func (b *browser) click(selector string) {
	b.t.Helper()
	b.wait(fmt.Sprintf("document.querySelector(%q) !== null", selector), "true")
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// wait goes on once the page has loaded and the text of an expression contains want. Unlike
// chromedp.Poll it outlasts a navigation.
func (b *browser) wait(expression, want string) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.readyState === 'complete' ? String(`+expression+`) : ''`))
		if err == nil && strings.Contains(got, want) {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("%s is %q (%v), want %q", expression, got, err, want)
		}
	}
}

func (b *browser) see(selector, want string) {
	b.t.Helper()
	b.wait(fmt.Sprintf("document.querySelector(%q).textContent", selector), want)
}

func (b *browser) seeNoMarkup() {
	b.t.Helper()
	b.wait(`document.querySelector('#planted, b') === null`, "true")
}

func TestInChromium(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	s := serve(t, leakingServer(t, markup)...)
	const class, variable = "IncomingMessage" + markup, "requestsInFlight" + markup

	// From a finding to an object, to its retainers, and back.
	b.do(chromedp.Navigate(s.home.String()))
	b.see(".finding.leak h2", variable)
	b.wait(`document.querySelector('.picture img').naturalWidth > 100`, "true")
	b.seeNoMarkup()
	b.click(".finding .cut a")
	b.see("h1 .subject", "IncomingMessage\"'></title><img")
	b.see("#retainers tbody tr:first-child .name", "Map")
	b.click("#retainers tbody tr:first-child .opener")
	b.see(`#retainers tr[data-depth="1"] .edge`, variable)
	b.seeNoMarkup()
	b.click("#retainers tbody tr:first-child .name")
	b.see("h1 .subject", "Map")
	b.see("#properties .pager", "1–100 of 30")
	b.click("#properties a[rel=next]")
	b.see("#properties .pager", "101–200")
	b.press("]")
	b.see("#properties .pager", "201–300")
	b.do(chromedp.Evaluate[chromedp.Void](`history.go(-3)`))
	b.see("h1 .subject", "IncomingMessage")
	b.click(`.tabs a[href^="why"]`)
	b.see(".finding h2", variable)
	b.wait(`document.querySelector('.picture img').naturalWidth > 100`, "true")
	b.seeNoMarkup()

	// From the treemap to a class's instances.
	b.click(`#views a[href$="dominators"]`)
	b.see(".treemap", "requestsInFl")
	b.seeNoMarkup()
	b.do(chromedp.Navigate(s.resolve("search?q=requestsInFlight")))
	b.click(".objects .name")
	b.click(`.tabs a[href^="dominators"]`)
	b.click(`#dominated .more`)
	b.wait(`document.querySelectorAll('#dominated tr[data-depth="1"][data-id]').length`, "120")
	b.click(`.treemap a[href*="IncomingMessage"]`)
	b.see("h1", class+" 300 instances")

	// With the keyboard alone.
	b.press("3")
	b.see("h1", "Classes")
	b.wait(`location.pathname`, "/classes")
	b.press("/requestsInFlight" + kb.Enter)
	b.see("h1", "Search for requestsInFlight")
	b.press("j" + kb.ArrowRight)
	b.see(`tr[data-depth="1"] .name`, "IncomingMessage")
	b.press(kb.ArrowDown + kb.ArrowLeft + kb.ArrowLeft)
	b.wait(`document.querySelector('tr[data-depth]') === null && document.activeElement.textContent`, "Map")
	b.press("t?")
	b.wait(`document.querySelector('#help').matches(':popover-open')`, "true")
	b.press(kb.Escape + kb.Enter)
	b.see("h1 .subject", "Map")
	b.wait(`getComputedStyle(document.body).backgroundColor`, "rgb(16, 19, 24)") // the theme outlasts the page

	// The same object in an earlier snapshot.
	b.click("#snapshot")
	b.click("#snapshots li:first-child a")
	b.wait(`location.pathname`, "/1/object")
	b.see("#properties .pager", "1–100 of 10")
	b.seeNoMarkup()
	b.expectQuiet("http://" + s.home.Host + "/")

	s.stop()
	b.click("#properties .opener")
	b.see(".message", "Is heapscope serve still running?")
}

// TestHTMLReportInChromium is here, and not in package render, for the browser and the snapshots.
func TestHTMLReportInChromium(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	report, err := diff.Compare(t.Context(), leakingServer(t, markup), diff.Options{Classes: true})
	check(t, err)
	var dot, page strings.Builder
	check(t, render.DiffDOT(&dot, report))
	picture, err := svg.Layout(t.Context(), []byte(dot.String()))
	check(t, err)
	check(t, render.DiffHTML(&page, report, picture, render.TextOptions{}))
	file := filepath.Join(t.TempDir(), "report.html")
	check(t, os.WriteFile(file, []byte(page.String()), 0o600))

	address := "file:///" + strings.TrimPrefix(filepath.ToSlash(file), "/")
	b.do(chromedp.Navigate(address))
	b.see(".finding.leak h2", "requestsInFlight"+markup)
	b.see("#snapshots", "3"+markup+".heapsnapshot")
	b.seeNoMarkup()
	b.wait(`document.querySelectorAll('.finding.leak .chart rect').length`, "3")
	b.wait(`document.querySelector('.picture img').naturalWidth > 100`, "true")
	b.wait(`getComputedStyle(document.querySelector('.card')).borderRadius`, "8px") // the policy allows the style
	const added = `[...document.querySelectorAll('#classes td:nth-child(2)')].map((cell) => Number(cell.dataset.value))`
	b.wait(added+`.every((n, i, all) => i === 0 || n <= all[i - 1])`, "false")
	b.click("#classes th:nth-child(2) button")
	b.wait(added+`.every((n, i, all) => i === 0 || n <= all[i - 1])`, "true")
	b.click("#classes th:nth-child(2) button")
	b.wait(added+`.every((n, i, all) => i === 0 || n >= all[i - 1])`, "true")
	b.expectQuiet(address)
}
