package rules

// Terms finds the phrases of a user's list, with the built-in patterns' tolerance
// for full-width forms, accents and runs of white space.
type Terms struct {
	typ     string
	phrases *lexicon
}

// NewTerms returns a list whose matches have the given type.
func NewTerms(typ string, phrases []string, matchCase bool) *Terms {
	t := &Terms{typ, newLexicon(matchCase)}
	for _, phrase := range phrases {
		t.phrases.add(phrase, 0)
	}
	return t
}

// Find appends the longest phrase at each place in text to dst.
func (t *Terms) Find(dst []Match, text string) []Match {
	s := scanners.Get().(*scanner)
	defer scanners.Put(s)
	s.reset("", text)
	for i := 0; i < len(s.text); {
		if end, _ := t.phrases.longest(&s.folded, i); end != none {
			dst = append(dst, Match{t.typ, s.original(i), s.original(end), proven})
			i = end
		} else {
			_, i = token(s.text, i)
		}
	}
	return dst
}
