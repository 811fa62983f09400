package evidence

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// FileName is the name of the archive in a capture's folder.
const FileName = "evidence.zip"

const (
	formatVersion = 1
	manifestName  = "manifest.json"
	// TextLimit bounds one entry of an archive, and one source or source map on disk.
	// The largest bundles are a tenth of it.
	TextLimit = 512 << 20
)

// Manifest is the table of contents of an archive.
type Manifest struct {
	Version int `json:"version"`
	// Snapshots are the names of the files that the evidence belongs to, in order.
	Snapshots []string      `json:"snapshots"`
	Scripts   []SavedScript `json:"scripts"`
	// Intervals[i] is what ran between Snapshots[i] and Snapshots[i+1]. It is empty if
	// calls were not counted.
	Intervals []Interval `json:"intervals,omitempty"`
}

// SavedScript says where an archive has one script's texts.
type SavedScript struct {
	// ID is V8's script id, as in a snapshot's locations.
	ID  int    `json:"id"`
	URL string `json:"url,omitempty"`
	// Line and Column, from 0, are where the script starts in its file, if that is a page.
	Line   int `json:"line,omitempty"`
	Column int `json:"column,omitempty"`
	// Source and SourceMap name entries of the archive. Scripts with equal text share one.
	Source    string `json:"source"`
	SourceMap string `json:"sourceMap,omitempty"`
}

// Interval lists, by script id, the functions that were called.
type Interval map[int][]Calls

// Calls counts the calls of the function between two offsets, in UTF-16 units.
type Calls struct {
	Start int `json:"start"`
	End   int `json:"end"`
	Count int `json:"count"`
}

// Writer streams an archive: a zip file of texts, so that a reader loads only the few
// that it needs, and a manifest.
type Writer struct {
	zip   *zip.Writer
	texts int
}

// NewWriter starts an archive on w.
func NewWriter(w io.Writer) *Writer { return &Writer{zip: zip.NewWriter(w)} }

// AddText stores a source or a source map, and returns its name for a SavedScript.
func (w *Writer) AddText(text string) (string, error) {
	w.texts++
	name := fmt.Sprintf("texts/%d", w.texts)
	// Not deflated: sources are small beside snapshots, and every diff reads some.
	entry, err := w.zip.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
	if err != nil {
		return "", err
	}
	_, err = io.WriteString(entry, text)
	return name, err
}

// Finish writes the manifest and ends the archive.
func (w *Writer) Finish(m Manifest) error {
	m.Version = formatVersion
	entry, err := w.zip.CreateHeader(&zip.FileHeader{Name: manifestName, Method: zip.Store})
	if err != nil {
		return err
	}
	if err := json.NewEncoder(entry).Encode(m); err != nil {
		return err
	}
	return w.zip.Close()
}

// Archive is the evidence that a capture saved.
type Archive struct {
	Manifest
	entries map[string]*zip.File
}

// ReadArchive reads an archive's manifest. Texts are read from r when they are needed.
func ReadArchive(r io.ReaderAt, size int64) (*Archive, error) {
	files, err := zip.NewReader(r, size)
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	a := &Archive{entries: make(map[string]*zip.File, len(files.File))}
	for _, file := range files.File {
		a.entries[file.Name] = file
	}
	manifest, err := a.Text(manifestName)
	if err != nil {
		return nil, err
	}
	// A field of another type is no damage if the version is another too.
	err = json.Unmarshal(manifest, &a.Manifest)
	if a.Version != formatVersion && a.Version != 0 {
		return nil, fmt.Errorf("it has version %d, and this heapscope reads version %d", a.Version, formatVersion)
	}
	if err != nil || a.Version == 0 {
		return nil, errors.New("its manifest is damaged")
	}
	return a, nil
}

// Text returns the entry with the given name.
func (a *Archive) Text(name string) ([]byte, error) {
	file := a.entries[name]
	if file == nil {
		return nil, fmt.Errorf("it has no entry %q", name)
	}
	if file.UncompressedSize64 > TextLimit {
		return nil, fmt.Errorf("its entry %q is larger than %d MiB", name, TextLimit>>20)
	}
	entry, err := file.Open()
	if err != nil {
		return nil, fmt.Errorf("its entry %q is damaged: %w", name, err)
	}
	defer entry.Close()
	text, err := io.ReadAll(entry)
	if err != nil {
		return nil, fmt.Errorf("its entry %q is damaged: %w", name, err)
	}
	return text, nil
}
