package explorer

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/heapscope/heapscope/internal/wasmstart"
	"github.com/heapscope/heapscope/render"
)

//go:embed static templates
var files embed.FS

// policy lets a page load only what this server has, and run no script or style that is in a page.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Server answers a browser on this machine that knows its address.
type Server struct {
	listener net.Listener
	token    string
}

// Listen opens a port on the loopback address, or any free one for 0.
func Listen(port uint16) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(port))))
	if err != nil {
		return nil, err
	}
	return &Server{listener, strings.ToLower(rand.Text())}, nil
}

// Address returns the URL of a series' first page. Whoever has it can read the heap.
func (s *Server) Address(series *Series) string {
	return fmt.Sprintf("http://%s/%s/%s", s.listener.Addr(), s.token, series.home())
}

// Close frees the port.
func (s *Server) Close() error { return s.listener.Close() }

// Serve answers requests until ctx is done, and then returns nil.
func (s *Server) Serve(ctx context.Context, series *Series, opts render.TextOptions) error {
	go wasmstart.Ensure() // so that the first picture does not wait for Graphviz
	site := &site{series, parseTemplates(opts)}
	server := &http.Server{Handler: s.guard(site.routes()), ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// guard refuses what does not come from the owner of the address. The token keeps out other users
// of the machine. The Host header keeps out a site whose name was pointed at 127.0.0.1; its port
// may be any, as an SSH tunnel changes it.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer") // the address has the token
		header.Set("Cache-Control", "no-store")      // and a page has the heap's secrets

		host := (&url.URL{Host: r.Host}).Hostname()
		token, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch {
		case host != "127.0.0.1" && host != "::1" && !strings.EqualFold(host, "localhost"):
			http.Error(w, "heapscope answers only at 127.0.0.1 and localhost.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
			http.Error(w, "This address lacks the token. Open the one that heapscope serve printed: each run has its own.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// site is the views of one series.
type site struct {
	*Series
	templates *template.Template
}

func (s *site) routes() http.Handler {
	mux := http.NewServeMux()
	for name, view := range map[string]view{
		"findings": findings, "findings.svg": findingsPicture, "suspects": suspects,
		"classes": classes, "instances": instances,
		"comparison": comparison, "dominators": dominators, "search": search,
		"object": object, "why": why, "why.svg": whyPicture, "rows": moreRows,
	} {
		mux.Handle("GET /{token}/{snapshot}/"+name, s.handler(name, view))
	}
	mux.HandleFunc("GET /{token}/files/static/{file}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "private, max-age=86400, immutable") // each run has other addresses
		if file := r.PathValue("file"); file != "report.css" {
			http.ServeFileFS(w, r, files, "static/"+file)
			return
		}
		w.Header().Set("Content-Type", "text/css; charset=utf-8")
		_, _ = io.WriteString(w, render.Stylesheet()) // the browser may have gone
	})
	mux.Handle("GET /{token}/{snapshot}/{view}", s.handler("", func(*request) (*page, error) {
		return nil, notFound("There is no such page.")
	}))
	mux.HandleFunc("GET /{token}/", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/"+r.PathValue("token")+"/"+s.home(), http.StatusSeeOther)
	})
	return mux
}

// home is the first page, from the token on.
func (s *Series) home() string {
	if s.report == nil {
		return "1/suspects"
	}
	return fmt.Sprintf("%d/findings", len(s.sources))
}
