package snapshot

// FromBun reports whether Bun wrote the snapshot. Its engine is JavaScriptCore, which it only
// approximates in V8's format.
func (g *Graph) FromBun() bool { return g.Strings.Is(g.Names[Root], "(root)") }

// Caveat says what the snapshot's producer leaves out, or is "" if it leaves out nothing.
func (g *Graph) Caveat() string {
	if !g.FromBun() {
		return ""
	}
	return "Bun's snapshots lack source locations, weak references and the contents of Maps and Sets, " +
		"so retained sizes and holders may be wrong, and some leaks cannot be seen."
}
