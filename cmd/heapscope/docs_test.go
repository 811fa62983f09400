package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/heapscope/heapscope/internal/testenv"
)

const repository = "../.."

var fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

// manual returns the text of the README and of each page in docs, by its path in the repository.
func manual(t *testing.T) map[string]string {
	paths, _ := filepath.Glob(repository + "/docs/*.md") // the pattern is valid
	pages := map[string]string{}
	for _, path := range append(paths, repository+"/README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[strings.TrimPrefix(filepath.ToSlash(path), repository+"/")] = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return pages
}

// commandLines returns what follows "heapscope" wherever a page's code runs it.
func commandLines(page string) []string {
	var code, lines []string
	for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
		if slices.Contains([]string{"", "sh", "bash", "console", "yaml"}, block[1]) {
			code = append(code, strings.ReplaceAll(block[2], "\\\n", ""))
		}
	}
	for _, match := range regexp.MustCompile("(?m)^ {4}(.*)|`([^`]+)`").FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1) {
		code = append(code, match[1]+strings.ReplaceAll(match[2], "\n", " "))
	}
	invocation := regexp.MustCompile(`(?m)(?:^|\$ |run: |go run |[|&;] |<\()\s*(?:\./(?:cmd/)?)?heapscope ((?:'[^'\n]*'|"[^"\n]*"|[^|&;>#)\n])+)`)
	for _, match := range invocation.FindAllStringSubmatch(strings.Join(code, "\n"), -1) {
		lines = append(lines, strings.TrimSpace(match[1]))
	}
	return lines
}

// checkCommandLine looks up a line's command and flags. It leaves their values, which may be placeholders.
func checkCommandLine(line string) error {
	root := newRootCommand()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	words := regexp.MustCompile(`'[^']*'|"[^"]*"|[^\s\[\]]+`).FindAllString(line, -1)
	if strings.ToLower(words[0]) != words[0] {
		return nil // stands for any command
	}
	cmd, _, err := root.Find(words)
	if err != nil {
		return err
	}
	cmd.InitDefaultHelpFlag()
	for _, word := range words {
		switch name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "="); {
		case word == "--":
			return nil
		case !strings.HasPrefix(word, "-") || word == "-":
		case strings.HasPrefix(word, "--") && cmd.Flag(name) != nil:
		case !strings.HasPrefix(word, "--") && cmd.Flags().ShorthandLookup(name[:1]) != nil:
		default:
			return fmt.Errorf("%s has no flag %s", cmd.CommandPath(), word)
		}
	}
	return nil
}

func TestDocsNameRealCommandsAndFlags(t *testing.T) {
	pages, root := manual(t), newRootCommand()
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		pages[cmd.CommandPath()+" --help"] = "```sh\n" + cmd.Example + "\n```"
	}
	for name, page := range pages {
		for _, line := range commandLines(page) {
			if err := checkCommandLine(line); err != nil {
				t.Errorf("%s: heapscope %s: %v", name, line, err)
			}
		}
	}

	mistakes := commandLines("`heapscope dif a` or\n\n    heapscope diff a --fail\n\n```console\n$ cat a | heapscope summary \\\n -x -\n```")
	if len(mistakes) != 3 || slices.ContainsFunc(mistakes, func(line string) bool { return checkCommandLine(line) == nil }) {
		t.Errorf("of three mistakes, not all are found in %q", mistakes)
	}
}

func TestDocsLinksLeadSomewhere(t *testing.T) {
	pages := manual(t)
	link, heading, punctuation := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\pL\pN_ -]`)
	for name, page := range pages {
		prose := regexp.MustCompile("`[^`]*`").ReplaceAllString(fencedBlock.ReplaceAllString(page, ""), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			target, anchor := name, match[2]
			if match[1] != "" {
				target = filepath.ToSlash(filepath.Join(filepath.Dir(name), match[1]))
			}
			isAnchor := func(title []string) bool { // as GitHub makes them
				return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == anchor
			}
			if _, err := os.Stat(filepath.Join(repository, target)); err != nil {
				t.Errorf("%s links to %s, which does not exist", name, target)
			} else if text, isPage := pages[target]; isPage && anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(text, -1), isAnchor) {
				t.Errorf("%s links to #%s, which %s lacks", name, anchor, target)
			}
		}
	}
}

// TestDocsTranscripts runs each page's console blocks in order, from the top of a copy of the
// repository's examples. What a block shows must be among what its command prints.
func TestDocsTranscripts(t *testing.T) {
	testenv.Node(t)
	shell := testenv.Need(t, "sh")
	for name, page := range manual(t) {
		var steps []string
		for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
			if block[1] == "console" {
				steps = append(steps, strings.Split("\n"+block[2], "\n$ ")[1:]...)
			}
		}
		if len(steps) == 0 {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder, environment := copyOfExamples(t), append(os.Environ(), "PORT="+freePort(t))
			for _, step := range steps {
				line, shown, _ := strings.Cut(step, "\n")
				if inner, ok := strings.CutPrefix(line, "cd "); ok {
					folder = filepath.Join(folder, inner)
					continue
				}
				cmd := exec.CommandContext(t.Context(), shell, "-c", line)
				cmd.Dir, cmd.Env = folder, environment
				printed, err := cmd.CombinedOutput()
				if missing := firstMissing(shown, string(printed)); err != nil || missing != "" {
					t.Fatalf("$ %s\nerror: %v; line not printed: %q\n%s", line, err, missing, printed)
				}
			}
		})
	}
}

func copyOfExamples(t *testing.T) string {
	top := t.TempDir()
	for _, folder := range []string{"docs", "testdata/examples", "testdata/snapshots", "testdata/samples"} {
		if err := os.CopyFS(filepath.Join(top, folder), os.DirFS(filepath.Join(repository, folder))); err != nil {
			t.Fatal(err)
		}
	}
	return top
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

// firstMissing returns the first shown line that was not printed in its turn. Sizes, ids, counts
// of ten or more and spacing may differ, and a line "…" stands for any.
func firstMissing(shown, printed string) string {
	varying := regexp.MustCompile(`(^|[^:\d])(?:[\d.,]+ [kMG]?B\b|\b[0-9a-f]{8}\b|\d[\d,]+)`)
	outline := func(line string) string {
		return strings.Join(strings.Fields(varying.ReplaceAllString(line, "${1}N")), " ")
	}
	rest := strings.Split(printed, "\n")
	for line := range strings.Lines(shown) {
		if want := outline(line); want != "" && want != "…" {
			at := slices.IndexFunc(rest, func(got string) bool { return outline(got) == want })
			if at < 0 {
				return line
			}
			rest = rest[at+1:]
		}
	}
	return ""
}
