package evidence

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
