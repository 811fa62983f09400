package render

import (
	"crypto/sha256"
	_ "embed" // for the files in html
	"encoding/base64"
	"html/template"
	"io"
	"slices"

	"github.com/heapscope/heapscope/diff"
	"github.com/heapscope/heapscope/snapshot"
	"github.com/heapscope/heapscope/snapshot/class"
)

//go:embed html/report.html
var reportPage string

//go:embed html/sort.js
var sortScript string

// DiffHTML writes a report as one page that loads nothing else. picture is the SVG that was laid
// out from DiffDOT.
func DiffHTML(w io.Writer, r *diff.Report, picture []byte, opts TextOptions) error {
	const mostClasses = 500 // at each end of the comparison
	classes := r.Classes
	if len(classes) > 2*mostClasses {
		classes = slices.Concat(classes[:mostClasses], classes[len(classes)-mostClasses:])
	}
	page := template.Must(HTMLParts(opts, func(snapshot.ID) string { return "" }).New("report").Parse(reportPage))
	return page.Execute(w, struct {
		Report  *diff.Report
		Classes []class.Change
		Policy  string
		Style   template.CSS
		Script  template.JS
		Picture template.URL // as an image, an SVG can neither run nor load anything
	}{
		r, classes,
		"default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; style-src " + hashSource(stylesheet) + "; script-src " + hashSource(sortScript),
		template.CSS(stylesheet), template.JS(sortScript),
		template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(picture)),
	})
}

// hashSource lets a Content-Security-Policy allow one inline script or style.
func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
