package diff

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	ignoreFormat  = 1
	ignoreHeading = "# heapscope ignore format "
)

// Ignored is a set of accepted findings, by id or by the name of the holder.
type Ignored map[string]bool

// ReadIgnored parses an ignore file: an id or a holder's name on each line. A comment starts at a
// # that begins a line or follows white space, so a private field's name is none. The comment
// "# heapscope ignore format N" states the format's version, which is otherwise 1.
func ReadIgnored(r io.Reader) (Ignored, error) {
	ignored := Ignored{}
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	for number := 1; lines.Scan(); number++ {
		line := strings.Join(strings.Fields(lines.Text()), " ")
		if strings.ContainsRune(line, 0) {
			return nil, fmt.Errorf("line %d is not text", number)
		}
		if version, ok := strings.CutPrefix(line, ignoreHeading); ok && version != strconv.Itoa(ignoreFormat) {
			return nil, fmt.Errorf("it has format %q, and this version of heapscope reads format %d", version, ignoreFormat)
		}
		if entry, _, _ := strings.Cut(" "+line, " #"); entry != "" && entry != " " {
			ignored[entry[1:]] = true
		}
	}
	return ignored, lines.Err()
}

func (i Ignored) has(f *Finding) bool { return i[f.ID] || i[f.Holder.Name] }
