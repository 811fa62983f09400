package place

// LooksLikeKey reports whether a property of that name is taken for a key by its looks alone.
func LooksLikeKey(name []byte) bool { return looksLikeData(name) }
