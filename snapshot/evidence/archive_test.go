package evidence

import (
	"archive/zip"
	"bytes"
	"reflect"
	"strings"
	"testing"
)

func sampleArchive(t testing.TB) ([]byte, Manifest) { return writeArchive(t, "let café = 1;") }

// archiveOf returns an archive with one text, and that text's name.
func archiveOf(t testing.TB, text string) (*Archive, string) {
	file, manifest := writeArchive(t, text)
	archive, err := readArchive(file)
	if err != nil {
		t.Fatal(err)
	}
	return archive, manifest.Scripts[0].Source
}

func writeArchive(t testing.TB, text string) ([]byte, Manifest) {
	var file bytes.Buffer
	w := NewWriter(&file)
	name, err := w.AddText(text)
	if err != nil {
		t.Fatal(err)
	}
	manifest := Manifest{
		Version:   formatVersion,
		Snapshots: []string{"1.heapsnapshot", "2.heapsnapshot"},
		Scripts:   []SavedScript{{ID: 7, URL: "file:///app/a.js", Line: 3, Source: name}},
		Intervals: []Interval{{7: {{Start: 0, End: 13, Count: 2}}}},
	}
	if err := w.Finish(manifest); err != nil {
		t.Fatal(err)
	}
	return file.Bytes(), manifest
}

func readArchive(file []byte) (*Archive, error) {
	return ReadArchive(bytes.NewReader(file), int64(len(file)))
}

func TestArchiveRoundTrip(t *testing.T) {
	file, want := sampleArchive(t)
	archive, err := readArchive(file)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(archive.Manifest, want) {
		t.Errorf("manifest = %+v, want %+v", archive.Manifest, want)
	}
	if text, err := archive.Text(want.Scripts[0].Source); err != nil || string(text) != "let café = 1;" {
		t.Errorf("source = %q, %v", text, err)
	}
}

func TestArchiveErrors(t *testing.T) {
	for manifest, want := range map[string]string{
		`{"version": 2, "scripts": "elsewhere"}`: "has version 2",
		`{"version": 1, "scripts": "elsewhere"}`: "damaged",
		`{}`:                                     "damaged",
		`{"version": 1`:                          "damaged",
	} {
		var file bytes.Buffer
		w := zip.NewWriter(&file)
		entry, _ := w.Create(manifestName)
		_, _ = entry.Write([]byte(manifest))
		w.Close()
		if _, err := readArchive(file.Bytes()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error = %v, want %q", manifest, err, want)
		}
	}

	file, manifest := sampleArchive(t)
	archive, _ := readArchive(bytes.Replace(file, []byte("= 1;"), []byte("= 2;"), 1))
	if _, err := archive.Text(manifest.Scripts[0].Source); err == nil {
		t.Error("a changed source was read without complaint")
	}
}

func FuzzReadArchive(f *testing.F) {
	file, _ := sampleArchive(f)
	f.Add(file)
	f.Add(file[:len(file)/2])
	f.Fuzz(func(t *testing.T, file []byte) {
		archive, err := readArchive(file)
		if err != nil {
			return
		}
		if archive.Version != formatVersion {
			t.Fatalf("accepted version %d", archive.Version)
		}
		for _, script := range archive.Scripts {
			if text, err := archive.Text(script.Source); err == nil && len(text) > TextLimit {
				t.Fatalf("read %d bytes", len(text))
			}
		}
	})
}
