package explorer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"html/template"
	"io"
	"net/http"
	"path/filepath"
	"strconv"

	"github.com/heapscope/heapscope/render"
	"github.com/heapscope/heapscope/render/svg"
	"github.com/heapscope/heapscope/snapshot"
)

// view answers the requests for one kind of page.
type view func(*request) (*page, error)

// page is a view's answer: a template's name and its data, a picture, or another address.
type page struct {
	template string
	data     any
	title    string // "" for a part of a page, which gets no frame
	section  string // the view whose tab is lit, if it is not this one
	svg      []byte
	redirect string
}

// picture lays out the graph that write gives in the DOT language.
func picture(r *request, write func(io.Writer) error) (*page, error) {
	var dot bytes.Buffer
	if err := write(&dot); err != nil {
		return nil, err
	}
	laidOut, err := svg.Layout(context.WithoutCancel(r.Context()), dot.Bytes())
	return &page{svg: laidOut}, err
}

// frame is what surrounds every page.
type frame struct {
	Title     string
	Theme     string // "" follows the system
	Search    string
	Tabs      []option
	Snapshot  option
	Snapshots []option
	Home      string
	Content   template.HTML
}

// option is one of several places to go.
type option struct {
	Label, Detail, URL string
	Current            bool
}

func parseTemplates(opts render.TextOptions) *template.Template {
	parts := render.HTMLParts(opts, func(id snapshot.ID) string { return link("object", "id", id) })
	return template.Must(parts.Funcs(template.FuncMap{"link": link, "share": shareOf}).ParseFS(files, "templates/*.html"))
}

// shareOf returns a part of a whole as a percentage.
func shareOf(part, whole uint64) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

func (s *site) handler(name string, answer view) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, httpRequest *http.Request) {
		r := &request{httpRequest, s.last, s.Series, name, httpRequest.URL.Query()}
		status := http.StatusOK
		p, err := s.ask(r, answer)
		if err != nil {
			status = http.StatusInternalServerError
			if mistake := (*problem)(nil); errors.As(err, &mistake) {
				status = mistake.status
			}
			p = &page{template: "problem", title: http.StatusText(status), data: map[string]string{"Message": err.Error(), "Home": "../" + s.home()}}
		}
		if p.redirect != "" {
			http.Redirect(w, httpRequest, p.redirect, http.StatusSeeOther)
			return
		}
		content, contentType := p.svg, "image/svg+xml"
		if content == nil {
			contentType = "text/html; charset=utf-8"
			if content, err = s.render(r, p); err != nil {
				http.Error(w, err.Error(), http.StatusInternalServerError)
				return
			}
		}
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		_, _ = w.Write(content) // the browser may have gone
	})
}

// ask points a request at the snapshot that its address names, and puts it to a view.
func (s *site) ask(r *request, answer view) (*page, error) {
	number, err := strconv.Atoi(r.PathValue("snapshot"))
	if err != nil || number < 1 || number > len(s.sources) {
		return nil, notFound("There is no snapshot %q.", r.PathValue("snapshot"))
	}
	h, err := s.heapAt(r.Context(), number-1)
	if err != nil {
		return nil, err
	}
	r.heap = h
	return answer(r)
}

func (s *site) render(r *request, p *page) ([]byte, error) {
	var content, whole bytes.Buffer
	if err := s.templates.ExecuteTemplate(&content, p.template, p.data); err != nil || p.title == "" {
		return content.Bytes(), err
	}
	f := s.frameOf(r, p)
	f.Content = template.HTML(content.String()) // escaped by the template that made it
	err := s.templates.ExecuteTemplate(&whole, "frame", f)
	return whole.Bytes(), err
}

func (s *site) frameOf(r *request, p *page) frame {
	f := frame{Title: p.title, Home: "../" + s.home()}
	// A cookie, unlike a page's storage, is there before the first paint and outlasts the port.
	if theme, err := r.Cookie("heapscope-theme"); err == nil && (theme.Value == "light" || theme.Value == "dark") {
		f.Theme = theme.Value
	}
	if r.view == "search" {
		f.Search = r.query.Get("q")
	}
	tab := func(label, view string, index int) {
		f.Tabs = append(f.Tabs, option{Label: label, URL: at(index, view), Current: view == r.view || view == p.section})
	}
	if s.report != nil {
		tab("Findings", "findings", s.last.index)
	}
	tab("Suspects", "suspects", r.index)
	tab("Classes", "classes", r.index)
	tab("Dominators", "dominators", r.index)
	if s.report != nil {
		tab("Comparison", "comparison", r.index)
	}
	for i, source := range s.sources {
		f.Snapshots = append(f.Snapshots, option{filepath.Base(source.Name), source.Name, at(i, s.counterpart(r)), i == r.index})
	}
	f.Snapshot = f.Snapshots[r.index]
	return f
}

// at makes a relative address lead to another snapshot.
func at(index int, address string) string { return fmt.Sprintf("../%d/%s", index+1, address) }

// counterpart returns the address of what a page shows, for use in the other snapshots.
func (s *site) counterpart(r *request) string {
	usesIDs := r.query.Has("id") || r.query.Has("under") || r.query.Has("class")
	if r.view == "" || r.view == "findings" || usesIDs && (s.report == nil || !s.report.SameIDs) {
		return "suspects"
	}
	return r.changed("since", nil, "page", nil)
}
