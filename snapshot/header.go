package snapshot

import "slices"

// header is the "snapshot" section, which says how the others are laid out.
type header struct {
	Meta               meta          `json:"meta"`
	NodeCount          *uint64       `json:"node_count"`
	EdgeCount          *uint64       `json:"edge_count"`
	TraceFunctionCount uint64        `json:"trace_function_count"`
	ExtraNativeBytes   uint64        `json:"extra_native_bytes"`
	Engine             *engineHeader `json:"heapscope,omitempty"`
}

type meta struct {
	NodeFields          []string `json:"node_fields"`
	NodeTypes           []any    `json:"node_types"` // for each field, a list of names or a word
	EdgeFields          []string `json:"edge_fields"`
	EdgeTypes           []any    `json:"edge_types"`
	TraceFunctionFields []string `json:"trace_function_info_fields"`
	TraceNodeFields     []string `json:"trace_node_fields"`
	SampleFields        []string `json:"sample_fields"`
	LocationFields      []string `json:"location_fields"`
	SiteFields          []string `json:"inline_cache_fields,omitempty"`
	PropertyFields      []string `json:"property_attribute_fields,omitempty"`
}

type engineHeader struct {
	Format   int    `json:"format"`
	Interval uint32 `json:"interval"`
}

// standardMeta lists the fields that every reader needs and that Write writes, in its order.
func standardMeta() meta {
	return meta{
		NodeFields:          []string{"type", "name", "id", "self_size", "edge_count"},
		EdgeFields:          []string{"type", "name_or_index", "to_node"},
		TraceFunctionFields: []string{"function_id", "name", "script_name", "script_id", "line", "column"},
		TraceNodeFields:     []string{"id", "function_info_index", "count", "size", "children"},
		SampleFields:        []string{"timestamp_us", "last_assigned_id"},
		LocationFields:      []string{"object_index", "script_id", "line", "column"},
		SiteFields:          []string{"script_name", "line", "column", "kind", "property", "state", "shapes", "misses"},
		PropertyFields:      []string{"object_index", "name", "attributes"},
	}
}

// The node fields that a file may lack.
const (
	traceField        = "trace_node_id"
	detachednessField = "detachedness"
	lastUseField      = "last_use"
	generationField   = "generation"
)

// positions returns where each wanted field is among those that a section has.
func positions(section string, has, wanted []string) ([]int, error) {
	found := make([]int, len(wanted))
	for i, field := range wanted {
		if found[i] = slices.Index(has, field); found[i] < 0 {
			return nil, damaged("its header does not list the field %q of its %s", field, section)
		}
	}
	return found, nil
}

// enumeration returns the names that the values of a field stand for.
func enumeration(section string, types []any, field int) ([]string, error) {
	var list []any
	if field < len(types) {
		list, _ = types[field].([]any)
	}
	if len(list) == 0 || len(list) > 200 {
		return nil, damaged("its header does not list the types of its %s", section)
	}
	names := make([]string, len(list))
	for i, name := range list {
		names[i], _ = name.(string)
	}
	return names, nil
}
