package capture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/heapscope/heapscope/internal/inspector"
)

// page is a web page in a headless browser of its own.
type page struct {
	remote
	address, scenario, executable string

	profile string
	browser *process
}

// Page is a target that opens a URL or an HTML file. The scenario, if named, is a script
// that runs in the loaded page and defines window.step. With no executable, Chrome is
// looked for in the usual places.
func Page(address, scenario, executable string, opts Options) Target {
	return &page{opts: opts, name: "the page", address: address, scenario: scenario, executable: executable}
}

// FindChrome returns the path of an installed Chrome, Chromium or Edge.
func FindChrome() (string, error) {
	for _, name := range []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		"/Applications/Chromium.app/Contents/MacOS/Chromium",
		`C:\Program Files\Google\Chrome\Application\chrome.exe`,
		`C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`,
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no Chrome or Chromium is on PATH. Name one with --chrome or in the variable CHROME")
}

func (p *page) Start(ctx context.Context, _ *Folder) (program Program, err error) {
	address, err := pageAddress(p.address)
	if err != nil {
		return program, err
	}
	var scenario []byte
	if p.scenario != "" {
		if scenario, err = os.ReadFile(p.scenario); err == nil {
			scenario, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), scenario)
		}
		if err != nil {
			return program, fmt.Errorf("--scenario: %w", err)
		}
	}
	var socket string
	err = p.request(ctx, "starting", func(ctx context.Context) (err error) {
		socket, err = p.launch(ctx)
		return err
	})
	if err != nil {
		return program, err
	}
	if err := p.connect(ctx, socket); err != nil {
		return program, err
	}
	if err := p.request(ctx, "loading", func(ctx context.Context) error { return p.load(ctx, address) }); err != nil {
		return program, err
	}
	if p.scenario != "" {
		// A plain statement last, so that the script's value is not sent back.
		script := fmt.Sprintf("%s\n;void 0\n//# sourceURL=%s", scenario, fileURL(p.scenario))
		if err := p.request(ctx, p.scenario, func(ctx context.Context) error { return p.main.Evaluate(ctx, script, nil) }); err != nil {
			return program, err
		}
	}
	if program.HasStep, err = p.pageHasStep(ctx); err != nil {
		return program, err
	}
	if p.scenario != "" && !program.HasStep {
		return program, fmt.Errorf("%s does not define window.step", p.scenario)
	}
	return program, p.prepare(ctx)
}

func (r *remote) pageHasStep(ctx context.Context) (has bool, err error) {
	r.subject = "globalThis"
	err = r.request(ctx, "a turn of its event loop", func(ctx context.Context) (err error) {
		has, err = r.hasStep(ctx)
		return err
	})
	return has, err
}

// pageAddress accepts a URL, a file, or HOST:PORT as an address bar would.
func pageAddress(address string) (string, error) {
	if strings.Contains(address, "://") {
		return address, nil
	}
	if _, err := os.Stat(address); err == nil {
		return fileURL(address), nil
	}
	if u, err := url.Parse("http://" + address); err == nil && u.Port() != "" {
		return u.String(), nil
	}
	return "", fmt.Errorf("--url %s is neither a file nor a URL that starts with http:// or https://", address)
}

func fileURL(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// launch starts the browser, and returns the inspector URL of its empty tab.
func (p *page) launch(ctx context.Context) (socket string, err error) {
	if p.executable == "" {
		if p.executable, err = FindChrome(); err != nil {
			return "", err
		}
	}
	if p.profile, err = os.MkdirTemp(profileParent(), "heapscope-"); err != nil {
		return "", err
	}
	cmd := exec.Command(p.executable, chromeArguments(p.profile)...)
	// Whatever a killed browser leaves behind is then inside the profile.
	cmd.Env = append(os.Environ(), "TMPDIR="+p.profile, "BREAKPAD_DUMP_LOCATION="+p.profile)
	announced := make(chan string, 1)
	var lastLine []byte
	p.browser, err = startProcess(cmd, func(line []byte) {
		if bytes.Contains(lastLine, []byte(":FATAL:")) {
			return // What follows is the noise of its helpers.
		}
		lastLine = append(lastLine[:0], bytes.TrimSpace(line)...)
		if rest, ok := bytes.CutPrefix(lastLine, []byte("DevTools listening on ws://")); ok && len(announced) == 0 {
			address, _, _ := strings.Cut(string(rest), "/")
			announced <- address
		}
	})
	if err != nil {
		return "", fmt.Errorf("cannot start the browser: %w", err)
	}
	var address string
	select {
	case address = <-announced:
	case <-p.browser.drained:
		return "", fmt.Errorf("%s ended without opening its inspector. Its last words: %q", p.executable, lastLine)
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
	_, err = poll(ctx, math.MaxInt64, func() (bool, error) {
		endpoints, err := inspector.List(ctx, address)
		for _, endpoint := range endpoints {
			if endpoint.Type == "page" {
				socket = endpoint.Socket
			}
		}
		return socket != "", err
	})
	return socket, err
}

// profileParent avoids a deep temporary folder. Chrome makes a socket some 65 bytes below it, and
// does not start if that path has over 107.
func profileParent() string {
	if runtime.GOOS == "linux" && len(os.TempDir()) > 40 {
		return "/tmp"
	}
	return os.TempDir()
}

func chromeArguments(profile string) []string {
	args := []string{
		"--headless", "--disable-gpu", "--remote-debugging-port=0", "--user-data-dir=" + profile,
		// The browser contacts no server but the page's, and asks the desktop for nothing.
		"--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--disable-extensions", "--password-store=basic", "--use-mock-keychain", "--mute-audio",
		// Timers run as in a tab that the user is looking at.
		"--disable-background-timer-throttling", "--disable-renderer-backgrounding",
		"--disable-dev-shm-usage", // which is tiny in containers
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chrome does not start as root with it.
	}
	return append(args, "about:blank")
}

// load navigates to the address and waits for the load event.
func (p *page) load(ctx context.Context, address string) error {
	// An unanswered alert() would block the page for good.
	inspector.On(p.main, "Page.javascriptDialogOpening", func(struct{}) {
		p.main.Send("Page.handleJavaScriptDialog", inspector.Params{"accept": true})
	})
	p.main.Send("Page.enable", nil)
	var navigation struct{ ErrorText string }
	if err := p.main.Call(ctx, "Page.navigate", inspector.Params{"url": address}, &navigation); err != nil {
		return err
	}
	if navigation.ErrorText != "" {
		return fmt.Errorf("cannot open %s: %s", address, navigation.ErrorText)
	}
	// Asking, unlike waiting for the event, also follows a page that redirects by script.
	var state struct {
		Loaded bool
		Status int
		URL    string
	}
	_, err := poll(ctx, math.MaxInt64, func() (bool, error) {
		err := p.main.Evaluate(ctx, `({
			loaded: document.readyState === 'complete' && document.URL !== 'about:blank',
			status: performance.getEntriesByType('navigation')[0]?.responseStatus,
			url: document.URL,
		})`, &state)
		if errors.Is(err, inspector.ErrClosed) {
			return false, err
		}
		return state.Loaded, nil
	})
	if err == nil && state.Status >= http.StatusBadRequest {
		return fmt.Errorf("cannot open %s: the server answered with status %d", address, state.Status)
	}
	p.pageURL = state.URL
	return err
}

func (p *page) Close() {
	if p.main != nil {
		p.main.Close()
	}
	if p.browser != nil {
		p.browser.stop(0) // It has nothing worth saving.
	}
	if p.profile != "" {
		// A dying helper process may add a file while the folder is being removed.
		_, _ = poll(context.Background(), gracePeriod, func() (bool, error) { return os.RemoveAll(p.profile) == nil, nil })
	}
}
