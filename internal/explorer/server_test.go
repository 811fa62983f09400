package explorer

import (
	"context"
	"errors"
	"html"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/snapshot"
)

func TestOnlyTheOwnerOfTheAddressIsAnswered(t *testing.T) {
	s := serve(t, leakingServer(t, "")[2])
	if s.home.Hostname() != "127.0.0.1" {
		t.Errorf("listens at %s", s.home.Host)
	}
	token := strings.Split(s.home.Path, "/")[1]
	for _, c := range []struct {
		address, host string
		status        int
	}{
		{"suspects", "", http.StatusOK},
		{"/" + token, "", http.StatusOK},
		{"suspects", "localhost:1234", http.StatusOK}, // through a tunnel
		{"suspects", "example.test:" + s.home.Port(), http.StatusForbidden},
		{"suspects", "127.0.0.1.example.test", http.StatusForbidden},
		{"/", "", http.StatusForbidden},
		{"/1/suspects", "", http.StatusForbidden},
		{"/" + token[1:] + "/1/suspects", "", http.StatusForbidden},
		{"/" + token + "x/files/static/main.js", "", http.StatusForbidden},
	} {
		got := s.get(c.address, c.host)
		if shown := strings.Contains(got.body, "requestsInFlight"); got.status != c.status || shown != (c.status == http.StatusOK) {
			t.Errorf("%s at %q: status %d, and shows the heap: %v", c.address, c.host, got.status, shown)
		}
		if c.status == http.StatusForbidden && strings.Contains(got.body, token) {
			t.Errorf("%s at %q tells the token", c.address, c.host)
		}
		if !strings.HasPrefix(got.header.Get("Content-Security-Policy"), "default-src 'none'") || got.header.Get("Cache-Control") != "no-store" {
			t.Errorf("%s has the headers %v", c.address, got.header)
		}
	}
	other, err := Listen(0)
	check(t, err)
	defer other.Close()
	if other.token == token || len(token) < 26 {
		t.Errorf("two servers have the tokens %s and %s", token, other.token)
	}
}

// TestEveryKindOfLinkLeadsToAPage follows a few links of each form from the first page on.
func TestEveryKindOfLinkLeadsToAPage(t *testing.T) {
	t.Parallel()
	for name, sources := range map[string][]diff.Source{
		"names with markup": leakingServer(t, markup),
		"one snapshot":      {diff.File("../../testdata/samples/node22-near-heap-limit.heapsnapshot.gz")},
		"a page":            {diff.File("../../testdata/samples/chromium-1.heapsnapshot.gz"), diff.File("../../testdata/samples/chromium-2.heapsnapshot.gz")},
		"other ids":         {diff.File("../../testdata/samples/node18-1.heapsnapshot.gz"), diff.File("../../testdata/samples/bun-2.heapsnapshot.gz")},
	} {
		t.Run(name, func(t *testing.T) {
			const eachForm = 2
			s := serve(t, sources...)
			links := regexp.MustCompile(` (?:href|src|data-rows)="([^"#]+)`)
			values := regexp.MustCompile(`(id|class|under|q|sort)=[^&]*|=\d+`) // links that differ only in these have one form
			queue, forms, seen := []string{s.home.String(), s.resolve("search?q=i"), s.resolve("search?q=" + url.QueryEscape(markup))}, map[string]int{}, map[string]bool{}
			for ; len(queue) > 0; queue = queue[1:] {
				got := s.get(queue[0])
				if got.status != http.StatusOK || strings.Contains(got.body, "<img/id") || strings.Contains(got.body, "ZgotmplZ") {
					t.Fatalf("%s: status %d\n%s", queue[0], got.status, got.body)
				}
				if strings.Contains(queue[0], ".svg") {
					continue
				}
				for _, match := range links.FindAllStringSubmatch(got.body, -1) {
					next, err := url.Parse(s.resolve(html.UnescapeString(match[1])))
					check(t, err)
					if next.Host != s.home.Host {
						t.Fatalf("%s leads outside, to %s", queue[0], next)
					}
					form := values.ReplaceAllString(next.RequestURI(), "$1")
					inLast := path.Dir(next.Path) == path.Dir(s.home.Path) || strings.Contains(next.Path, "/static/")
					if inLast && len(next.Query()) <= 3 && !seen[next.String()] && forms[form] < eachForm && (forms[form] == 0 || len(next.Query()) < 2) {
						forms[form]++
						seen[next.String()], queue = true, append(queue, next.String())
					}
				}
			}
			for _, view := range []string{"suspects", "classes", "instances?class", "dominators?id", "object?id", "why?id", "rows?id&of=retainers"} {
				if forms[path.Dir(s.home.Path)+"/"+view] == 0 {
					t.Errorf("no link led to %s", view)
				}
			}
		})
	}
}

func TestViewsOfASeries(t *testing.T) {
	t.Parallel()
	sources := leakingServer(t, "")
	s := serve(t, sources[2], sources[0], sources[1]) // diff puts them in order
	s.expect("findings", http.StatusOK, "1 leak in 3 snapshots", "IncomingMessage × 300", "not given in the order")
	s.expect("../1/suspects", http.StatusOK, "requestsInFlight")
	s.expect("classes?filter=incomingM", http.StatusOK, ">IncomingMessage<")
	s.expect("classes?filter=zzz", http.StatusOK, "No class has")
	s.expect("comparison?filter=ServerResponse", http.StatusOK, "From snapshot 2 to 3")
	s.expect("comparison?filter=IncomingMessage&since=1", http.StatusOK, `"number">200<`)
	s.expect("../2/comparison?filter=IncomingMessage", http.StatusOK, "From snapshot 1 to 2", `"number">100<`)
	s.expect("../1/comparison", http.StatusOK, "no earlier snapshot")
	s.expect("instances?class=IncomingMessage&since=1", http.StatusOK, "200 instances", "1–100 of 200")
	s.expect("instances?class=IncomingMessage&since=1&page=99999999999999999999", http.StatusOK, "101–200 of 200")
	s.expect("instances?class=IncomingMessage&since=2&page=-1&sort=x", http.StatusOK, "100 instances")
	s.expect("instances?class=Nothing", http.StatusOK, "no such instances")
	s.expect("search?q=requestsInFlight", http.StatusOK, "Variables and properties", ">Map<")
	s.expect("search?q=no+such+text", http.StatusOK, "No name or string")
	s.expect("search?q=@1", http.StatusOK, "(root)", "Nothing refers to it")
	s.expect("rows?id=1&offset=-5", http.StatusOK, "(GC roots)")

	s.expect("object?id=x", http.StatusBadRequest, "is not an object&#39;s id")
	s.expect("object?id=4000000000", http.StatusNotFound, "no object @4000000000")
	s.expect("comparison?since=3", http.StatusNotFound, "no snapshot &#34;3&#34; before")
	s.expect("../4/classes", http.StatusNotFound, "no snapshot &#34;4&#34;")
	s.expect("../1/findings", http.StatusNotFound, "in the last snapshot")
	s.expect("nothing", http.StatusNotFound, "no such page")

	var tabs sync.WaitGroup // for the race detector
	for _, address := range []string{"../1/dominators", "../2/search?q=GET", "object", "why?id=1", "comparison?since=1", "search?q=GET"} {
		tabs.Go(func() { s.expect(address, http.StatusOK) })
	}
	tabs.Wait()
}

func TestThePictureIsOfTheObjectAskedFor(t *testing.T) {
	t.Parallel()
	s := serve(t, leakingServer(t, "")[2])
	for _, name := range []string{"IncomingMessage", "Server"} {
		target, err := s.last.FindTarget(name)
		check(t, err)
		id := s.last.IDs[target.Nodes[0]]
		first := s.get(link("why.svg", "id", id))
		s.expect(link("why", "id", id), http.StatusOK, name)
		if first.status != http.StatusOK || s.get(link("why.svg", "id", id)).body != first.body {
			t.Errorf("the picture of %s depends on the page before it", name)
		}
	}
}

func TestAnEarlierSnapshotThatIsGoneSpoilsNoOther(t *testing.T) {
	t.Parallel()
	sources := leakingServer(t, "")[:2]
	first, reads := sources[0].Read, 0
	sources[0].Read = func(ctx context.Context) (*snapshot.Graph, error) {
		if reads++; reads > 1 {
			return nil, errors.New("cannot open 1.heapsnapshot")
		}
		return first(ctx)
	}
	s := serve(t, sources...)
	s.expect("../1/classes", http.StatusInternalServerError, "cannot open 1.heapsnapshot")
	s.expect("comparison", http.StatusOK, "IncomingMessage")
	if _, err := Open(t.Context(), slices.Clone(sources), diff.Options{}); err == nil {
		t.Error("a series with an unreadable snapshot was opened")
	}
}
