package vm

import (
	"math"
	"strconv"

	"github.com/heapscope/heapscope/engine/heap"
	"github.com/heapscope/heapscope/snapshot"
)

// The nodes of a snapshot that stand for no cell. One for each kind of root follows, and then the cells.
const (
	gcRootsNode snapshot.Node = snapshot.Root + 1 + iota
	rememberedNode
	realmNode
	scriptScopesNode
	firstRootNode

	// The ids up to this many are kept for such nodes.
	syntheticIDs = 500
	// maxStringName is where V8 cuts the contents of a string.
	maxStringName = 1024
)

// A role says what a list or a side table's cell is to its only owner.
type role uint8

const (
	roleNone role = iota
	roleElements
	roleProperties
	roleCode
	roleBytes
)

// snapshotter names what the collector's census found, in the way that V8 does.
type snapshotter struct {
	vm     *VM
	census *heap.Census
	*snapshot.Builder
	engine    *snapshot.EngineData
	firstCell snapshot.Node
	from      snapshot.Node // whose edges are being added
	roles     []role        // by cell; an owner is always described first
	scripts   []*unit

	keyNames     map[Key]snapshot.Name
	numbers      []snapshot.Name
	classes      []class // by class number
	functions    map[*code]snapshot.Location
	traces       map[uint32]uint32 // by site
	lastSite     uint32
	lastTrace    uint32
	lastCode     *code
	lastLocation snapshot.Location
	edgeNames    struct{ hiddenClass, proto, elements, properties snapshot.Name }
}

// Snapshot returns the graph of all that a full collection would keep. It
// moves and promotes nothing, and starts a new interval of use.
func (vm *VM) Snapshot() (g *snapshot.Graph, err error) {
	vm.Heap.Trace(func(census *heap.Census) {
		n := len(census.Cells)
		s := &snapshotter{
			vm: vm, census: census, Builder: snapshot.NewBuilder(n+64, 4*n),
			engine: &snapshot.EngineData{Interval: uint32(vm.epoch)},
			roles:  make([]role, n), classes: make([]class, len(vm.shapes)),
			keyNames: map[Key]snapshot.Name{}, functions: map[*code]snapshot.Location{}, traces: map[uint32]uint32{},
		}
		g, err = s.build()
	})
	vm.snapshotID = vm.Heap.NewID()
	vm.epoch = min(vm.epoch, math.MaxUint16-1) + 1
	return g, err
}

func (s *snapshotter) build() (*snapshot.Graph, error) {
	names := &s.edgeNames
	names.hiddenClass, names.proto = s.Intern("map"), s.Intern("__proto__")
	names.elements, names.properties = s.Intern("elements"), s.Intern("properties")
	// An object that no snapshot has seen was made in this interval, which counts as a use.
	for _, v := range s.census.Cells {
		if s.vm.Heap.ID(v) > s.vm.snapshotID {
			s.vm.Use(v)
		}
		// Reading a view stamps only the view, and is a use of its buffer.
		if IsTypedArray(v) || v.Is(KindDataView) {
			buffer := v.Internal(ViewBuffer).Header()
			buffer.Used = max(buffer.Used, v.Header().Used)
		}
	}
	s.addRoots()
	for i, v := range s.census.Cells {
		s.from = s.firstCell + snapshot.Node(i)
		t, name, extra := s.describe(v, s.roles[i])
		size := uint64(v.Words()*heap.WordSize + extra)
		s.addNode(t, name, s.id(v), size)
		s.addOrigin(v, s.census.Sites[i], size)
	}
	for _, u := range s.scripts {
		s.addNode(snapshot.String, s.Graph.Strings.Add(u.Text), cellID(u.sourceID), uint64(len(u.Text)))
		s.addSites(u)
	}
	s.Graph.Engine = s.engine
	return s.Build()
}

func cellID(id uint32) snapshot.ID            { return snapshot.ID(2*(id+syntheticIDs) + 1) }
func (s *snapshotter) id(v Value) snapshot.ID { return cellID(v.Header().ID) }

func (s *snapshotter) addNode(t snapshot.NodeType, name snapshot.Name, id snapshot.ID, size uint64) {
	s.AddNode(t, name, id, size)
	s.Graph.TraceIDs = append(s.Graph.TraceIDs, 0)
	s.engine.LastUse = append(s.engine.LastUse, 0)
	s.engine.Generations = append(s.engine.Generations, snapshot.NoGeneration)
}

func (s *snapshotter) addSynthetic(t snapshot.NodeType, name string) {
	s.from = snapshot.Node(s.Graph.NodeCount())
	s.addNode(t, s.Intern(name), snapshot.ID(2*s.from+1), 0)
}

func (s *snapshotter) addRoots() {
	var kinds []string
	roots := map[string][]Value{}
	s.census.Roots(func(kind string, values []Value) {
		if _, seen := roots[kind]; !seen {
			kinds = append(kinds, kind)
		}
		roots[kind] = append(roots[kind], values...)
	})
	s.firstCell = firstRootNode + snapshot.Node(len(kinds))

	s.addSynthetic(snapshot.Synthetic, "")
	s.AddEdge(s.from, snapshot.ElementEdge, 1, gcRootsNode)
	s.edge(snapshot.ShortcutEdge, s.number(2), s.vm.Global())
	s.addSynthetic(snapshot.Synthetic, "(GC roots)")
	for n := rememberedNode; n < s.firstCell; n++ {
		if n != scriptScopesNode {
			s.AddEdge(s.from, snapshot.ElementEdge, snapshot.Name(n), n)
		}
	}
	s.addSynthetic(snapshot.Synthetic, "(Remembered set)")
	s.list(snapshot.WeakEdge, s.census.Remembered())
	s.addSynthetic(snapshot.Hidden, "system / NativeContext")
	s.internal("global_object", s.vm.Global())
	s.AddEdge(s.from, snapshot.InternalEdge, s.Intern("script_context_table"), scriptScopesNode)
	s.addSynthetic(snapshot.Hidden, "system / ScriptContextTable")
	s.edge(snapshot.HiddenEdge, 0, s.vm.intrinsics[globalLexicals])
	for _, kind := range kinds {
		s.addSynthetic(snapshot.Synthetic, "("+kind+")")
		s.list(snapshot.InternalEdge, roots[kind])
	}
}

// edge adds an edge to v, if that is a cell of the census.
func (s *snapshotter) edge(t snapshot.EdgeType, name snapshot.Name, v Value) {
	if i, ok := s.census.Number(v); ok {
		s.AddEdge(s.from, t, name, s.firstCell+snapshot.Node(i))
	}
}

func (s *snapshotter) named(t snapshot.EdgeType, name string, v Value) {
	if v.IsCell() {
		s.edge(t, s.Intern(name), v)
	}
}

func (s *snapshotter) internal(name string, v Value) { s.named(snapshot.InternalEdge, name, v) }

// list adds an edge to each value, named by its position.
func (s *snapshotter) list(t snapshot.EdgeType, values []Value) {
	for i, v := range values {
		if !v.IsCell() {
			continue
		}
		if t.Numbered() {
			s.edge(t, snapshot.Name(i), v)
		} else {
			s.edge(t, s.number(i), v)
		}
	}
}

func (s *snapshotter) number(i int) snapshot.Name {
	if i >= len(s.numbers) {
		s.numbers = append(s.numbers, make([]snapshot.Name, i+1)...)
	}
	if s.numbers[i] == 0 {
		s.numbers[i] = s.Graph.Strings.Add(strconv.Itoa(i))
	}
	return s.numbers[i]
}

func (s *snapshotter) setRole(v Value, r role) {
	if i, ok := s.census.Number(v); ok {
		s.roles[i] = r
	}
}

// addOrigin records when the latest node's cell was last used, how old it is and where it was made.
func (s *snapshotter) addOrigin(v Value, site uint32, size uint64) {
	if v.IsObject() && v != s.vm.intrinsics[globalLexicals] {
		s.engine.LastUse[s.from] = uint32(v.Header().Used)
	}
	if s.engine.Generations[s.from] = snapshot.Old; s.vm.Heap.IsYoung(v) {
		s.engine.Generations[s.from] = snapshot.Young
	}
	if site != s.lastSite {
		s.lastSite, s.lastTrace = site, s.trace(site)
	}
	if s.Graph.TraceIDs[s.from] = s.lastTrace; s.lastTrace != 0 {
		node := &s.Graph.TraceNodes[s.lastTrace-1]
		node.Count, node.Size = node.Count+1, node.Size+size
	}
}

// trace returns the id of the trace node for an allocation site, or 0.
func (s *snapshotter) trace(site uint32) uint32 {
	id, ok := s.traces[site]
	if ok {
		return id
	}
	if c, where := s.vm.siteLocation(site); c != nil {
		if s.Graph.TraceNodes == nil {
			s.addTrace(snapshot.TraceFunction{Name: s.Intern("(root)"), Script: s.Intern("")}, -1)
		}
		script := uint32(c.unit.id)
		if c.unit.Map != nil {
			script = 0 // The position is in the original, and must not go through the script's map again.
		}
		id = s.addTrace(snapshot.TraceFunction{
			Name: s.Intern(c.name()), Script: s.Intern(where.File), ScriptID: script,
			Line: uint32(where.Line), Column: uint32(where.Column),
		}, 0)
	}
	s.traces[site] = id
	return id
}

func (s *snapshotter) addTrace(f snapshot.TraceFunction, parent int) uint32 {
	g := &s.Graph
	f.ID = uint32(len(g.TraceFunctions))
	g.TraceFunctions = append(g.TraceFunctions, f)
	g.TraceNodes = append(g.TraceNodes, snapshot.TraceNode{ID: f.ID + 1, Function: f.ID, Parent: parent})
	return f.ID + 1
}

// addSites lists the inline caches of a script that have run.
func (s *snapshotter) addSites(u *unit) {
	for _, c := range u.codes {
		if c.shared == 0 {
			continue
		}
		add := func(pc int, kind snapshot.SiteKind, name string, shapes int, megamorphic bool, misses uint64) {
			where, state := c.location(pc), snapshot.SiteState(min(shapes-1, int(snapshot.Polymorphic)))
			if megamorphic {
				state, shapes = snapshot.Megamorphic, shapes+1
			}
			s.engine.Sites = append(s.engine.Sites, snapshot.CacheSite{
				Script: s.Intern(where.File), Line: uint32(where.Line), Column: uint32(where.Column), Kind: kind,
				Property: s.Intern(name), State: state, Shapes: uint32(shapes), Misses: uint32(min(misses, math.MaxUint32)),
			})
		}
		for i, site := range c.sites {
			if site == nil || site.most == 0 {
				continue
			}
			kind, shapes, misses := snapshot.LoadSite, int(site.most), uint64(0)
			if c.stores(c.Sites[i].PC) {
				kind = snapshot.StoreSite
			}
			if site.megamorphic {
				shapes, misses = maxPolymorphic, site.misses
			}
			add(c.Sites[i].PC, kind, c.Sites[i].Name.String(), shapes, site.megamorphic, misses)
		}
		for _, call := range c.Calls {
			if in := c.instruction(int(call.PC)); in.k != 0 {
				add(int(call.PC), snapshot.CallSite, c.calleeText(call), 1, in.isMegamorphic(), 0)
			}
		}
	}
}
