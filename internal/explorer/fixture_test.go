package explorer

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/render"
	"github.com/heapscope/heapscope/snapshot"
)

// markup would show if any page took a name for HTML.
const markup = `"'></title><img/id=planted><b>&amp;`

// leakingServer returns the snapshots of testdata/snapshots/server.js, whose Map requestsInFlight
// has 100, 200 and 300 IncomingMessage objects. suffix is added to those names, and to others of
// each kind that a page shows.
func leakingServer(t testing.TB, suffix string) []diff.Source {
	t.Helper()
	var sources []diff.Source
	for number := 1; number <= 3; number++ {
		file, err := os.Open(fmt.Sprintf("../../testdata/snapshots/%d.heapsnapshot.gz", number))
		check(t, err)
		defer file.Close()
		unpacked, err := gzip.NewReader(file)
		check(t, err)
		content, err := io.ReadAll(unpacked)
		check(t, err)
		escaped, err := json.Marshal(suffix)
		check(t, err)
		for _, name := range []string{`"requestsInFlight`, `"IncomingMessage`, `"visit`, `"GET`, `"rawHeaders`, `server.js`} {
			content = bytes.ReplaceAll(content, []byte(name+`"`), append([]byte(name), escaped[1:]...))
		}
		name := fmt.Sprintf("%d%s.heapsnapshot", number, suffix)
		sources = append(sources, diff.Source{Name: name, Read: func(ctx context.Context) (*snapshot.Graph, error) {
			return snapshot.Read(ctx, bytes.NewReader(content), name, int64(len(content)))
		}})
	}
	return sources
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// running is a server that lasts as long as a test.
type running struct {
	*Series
	t    testing.TB
	home *url.URL
	stop func()
}

func serve(t testing.TB, sources ...diff.Source) *running {
	t.Helper()
	series, err := Open(t.Context(), sources, diff.Options{MinUnused: diff.DefaultMinUnused})
	check(t, err)
	server, err := Listen(0)
	check(t, err)
	home, err := url.Parse(server.Address(series))
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := server.Serve(ctx, series, render.TextOptions{}); err != nil {
			t.Error(err)
		}
	}()
	stop := func() { cancel(); <-done }
	t.Cleanup(stop)
	return &running{series, t, home, stop}
}

// resolve takes an address as a link on the first page would have it.
func (s *running) resolve(address string) string {
	s.t.Helper()
	resolved, err := s.home.Parse(address)
	check(s.t, err)
	return resolved.String()
}

type answer struct {
	status int
	header http.Header
	body   string
}

// get asks for an address, with the Host header that it implies unless another is given.
func (s *running) get(address string, host ...string) answer {
	s.t.Helper()
	request, err := http.NewRequest(http.MethodGet, s.resolve(address), nil)
	check(s.t, err)
	request.Host = strings.Join(host, "")
	response, err := http.DefaultClient.Do(request)
	check(s.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(s.t, err)
	return answer{response.StatusCode, response.Header, string(body)}
}

// expect checks an address's status, and that its page has some texts.
func (s *running) expect(address string, status int, texts ...string) {
	s.t.Helper()
	got := s.get(address)
	if got.status != status {
		s.t.Errorf("%s: status %d, want %d", address, got.status, status)
	}
	for _, text := range texts {
		if !strings.Contains(got.body, text) {
			s.t.Errorf("%s lacks %q", address, text)
		}
	}
}
