package regex

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/heapscope/heapscope/internal/testenv"
)

var (
	seed     = flag.Uint64("seed", 1, "of the random patterns")
	patterns = flag.Int("patterns", 5000, "how many random patterns to compare with Node")
)

// A trial is a pattern with its subjects. Node fills in the rest.
type trial struct {
	Pattern, Flags string
	Subjects       []string
	Invalid        bool
	Matches        [][]int
}

const answerInNode = `
const trials = JSON.parse(require('fs').readFileSync(0, 'utf8'));
for (const t of trials) {
  try {
    const re = new RegExp(t.Pattern, t.Flags + 'd');
    t.Matches = t.Subjects.map(s => (re.lastIndex = 0, re.exec(s)?.indices.flatMap(range => range ?? [-1, -1])));
  } catch {
    t.Invalid = true;
  }
}
console.log(JSON.stringify(trials));`

type generator struct{ *rand.Rand }

func (g generator) pick(choices string) string {
	all := strings.Split(choices, " ")
	return all[g.IntN(len(all))]
}

func (g generator) repeat(most int, part func() string) string {
	var text strings.Builder
	for range g.IntN(most + 1) {
		text.WriteString(part())
	}
	return text.String()
}

func (g generator) pattern(depth int) string {
	quantifier := func() string { return g.pick("      * + ? *? +? ?? {2} {0,2} {1,2}? {2,} {2,3}") }
	return g.repeat(4, func() string {
		switch n := g.IntN(20); {
		case n < 5 && depth > 0:
			return g.pick("( (?:") + g.pattern(depth-1) + ")" + quantifier()
		case n < 7 && depth > 0:
			return g.pick("(?= (?! (?<= (?<!") + g.pattern(depth-1) + ")"
		case n < 9:
			return "|"
		case n < 11:
			return g.pick(`^ $ \b \B \1 \2`)
		}
		return g.pick(`a a b b ab c A é σ 😀 . . \w \W \s \d \n [ab] [^a] [^] [] [b-σ] [😀a] \ud83d`) + quantifier()
	})
}

// scramble returns a string of the characters that matter to the syntax, which is seldom valid.
func (g generator) scramble() string {
	return g.repeat(7, func() string {
		return g.pick(`\ \ \ ( ) (? [ ] [^ { } {1} , - ? * + | ^ $ < > = ! a b c k p u x d 0 1 8 <a>`)
	})
}

func (g generator) trial() trial {
	t := trial{Pattern: g.pattern(2), Flags: g.pick("  i m s u u iu y")}
	const quickInV8 = 48 // a longer pattern may backtrack for hours
	if g.IntN(8) == 0 || len(t.Pattern) > quickInV8 {
		t.Pattern = g.scramble()
	}
	for range 6 {
		t.Subjects = append(t.Subjects, g.repeat(6, func() string { return g.pick("a a a b b ab c A 1 - \n é Σ 😀") }))
	}
	return t
}

func TestRandomPatternsAgainstNode(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(*seed, 0))}
	var trials []trial
	for range *patterns {
		trials = append(trials, g.trial())
	}
	question, err := json.Marshal(trials)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	node := exec.CommandContext(ctx, testenv.Node(t), "-e", answerInNode)
	node.Stdin = bytes.NewReader(question)
	answer, err := node.Output()
	if err == nil {
		err = json.Unmarshal(answer, &trials)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range trials {
		re, err := compile(c.Pattern, c.Flags)
		if (err != nil) != c.Invalid {
			t.Errorf("/%s/%s: got error %v, unlike Node", c.Pattern, c.Flags, err)
		} else if err == nil {
			c.compare(t, re)
		}
	}
}

func (c trial) compare(t *testing.T, re *Regexp) {
	for i, subject := range c.Subjects {
		text, want := units(subject), c.Matches[i]
		if re.Flags&Unicode != 0 && slices.ContainsFunc(want, func(at int) bool { return splitsPair(text, at) }) {
			continue // against the standard, V8 may start a match inside a character
		}
		if got, err := Find(&Matcher{Poll: func() {}}, re, text, 0); err != nil || !slices.Equal(got, want) {
			t.Errorf("/%s/%s on %q: got %v, %v, want %v", c.Pattern, c.Flags, subject, got, err, want)
			return
		}
	}
}
