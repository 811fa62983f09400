package place

import "github.com/heapscope/heapscope/snapshot"

// FieldTest returns a function that tells the name of a field from a key, which is data and may be a
// secret, for callers that know how many objects have a property but not what it holds.
func FieldTest(g *snapshot.Graph) func(name snapshot.Name, objects int) bool {
	const fewestRecords = 10
	inCode := namesInCode(g)
	return func(name snapshot.Name, objects int) bool {
		return inCode.Has(uint32(name)) || objects >= fewestRecords && !LooksLikeKey(g.Strings.Raw(name))
	}
}
