package snapshot

// EngineFormat is the version of what the built-in engine adds to V8's format.
const EngineFormat = 1

// EngineData is what the built-in engine knows of a heap and V8 does not.
type EngineData struct {
	// Interval counts snapshots: it is 1 in the first that a program takes. The interval with
	// that number is the time since the snapshot before.
	Interval uint32

	// Indexed by Node.
	LastUse     []uint32 // the latest interval in which the object was made or used; 0 if not tracked
	Generations []Generation

	Sites      []CacheSite
	Properties []Property
}

// Generation is the part of the heap that an object was in.
type Generation uint8

// The generations. Synthetic nodes have none.
const (
	NoGeneration Generation = iota
	Young
	Old
)

// SiteKind is the operation that an inline cache serves.
type SiteKind uint8

// The kinds of site.
const (
	LoadSite SiteKind = iota
	StoreSite
	CallSite
)

// SiteState says how many hidden classes, or call targets, a site has seen.
type SiteState uint8

// The states of a site that has run.
const (
	Monomorphic SiteState = iota
	Polymorphic
	Megamorphic
)

// CacheSite is an inline cache that has run. Lines and columns start at 1.
type CacheSite struct {
	Script       Name
	Line, Column uint32
	Kind         SiteKind
	Property     Name // or the callee's name
	State        SiteState
	Shapes       uint32 // hidden classes or targets seen; a lower bound once megamorphic
	Misses       uint32 // how often the site's own cache could not answer
}

// Attributes are the ways in which a property differs from an ordinary one.
type Attributes uint8

// The attribute bits.
const (
	ReadOnly Attributes = 1 << iota
	NotEnumerable
	NotConfigurable
	Accessor
)

// Property describes one property of a hidden class, or of an object in dictionary mode.
// An ordinary property needs no entry.
type Property struct {
	Owner      Node
	Name       Name
	Attributes Attributes
}
