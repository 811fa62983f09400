package evidence

import "strings"

// Sources returns the text of each of the program's scripts that is at hand, by script id.
func (c *Code) Sources() map[uint32]string {
	sources := map[uint32]string{}
	for id, s := range c.closures().scripts {
		if t := c.source(s); t != nil {
			sources[id] = t.source
		}
	}
	return sources
}

// Mentions reports whether name is a word in one of the program's scripts that are at hand.
func (c *Code) Mentions(name string) bool {
	for _, s := range c.closures().scripts {
		if t := c.source(s); t != nil && hasWord(t.source, name) {
			return true
		}
	}
	return false
}

func hasWord(text, word string) bool {
	isPart := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i]|0x20-'a' < 26 || text[i]-'0' < 10 || text[i] == '_' || text[i] == '$')
	}
	for at := 0; at < len(text); at++ {
		found := strings.Index(text[at:], word)
		if found < 0 {
			break
		}
		if at += found; !isPart(at-1) && !isPart(at+len(word)) {
			return true
		}
	}
	return false
}
