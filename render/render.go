// Package render shows results as text, JSON and DOT. It computes nothing.
//
// Names from a heap are data. Every format here shows them as text, whatever they contain.
// The same input gives the same bytes.
package render

import (
	"encoding/json"
	"io"
)

// JSON writes a result as indented JSON.
func JSON(w io.Writer, result any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}
