package fields

// A Standard is the table of one XML vocabulary and its JSON form.
type Standard struct{}

// ForJSON is the standard that a JSON text follows, or nil.
func ForJSON(text string) *Standard { return nil }

func (s *Standard) describe(n *Node) bool { return false }
