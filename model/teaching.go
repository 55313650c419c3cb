package model

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sealbook/internal/entity"
	"sealbook/model/corpus"
	"sealbook/model/ner"
	"sealbook/model/rules"
)

// teaching is what a detector has learned from a user's examples.
type teaching struct {
	examples []corpus.Example
	// positive is the examples without their marks of [NoEntity], whose values are in denied.
	positive []corpus.Example
	denied   map[string]bool
	// terms finds the marked values themselves, wherever they stand.
	terms  []*rules.Terms
	lesson *ner.Lesson
	// overrules lists for each taught type what the detector had called its examples.
	overrules map[string][]string
	// sure is the least score at which a lesson overrules the network. It is zero in the first stored models.
	sure float32
}

func newTeaching(examples []corpus.Example) *teaching {
	t := &teaching{examples: examples, denied: map[string]bool{}, overrules: map[string][]string{}, sure: sureCorrection}
	// The last word on a value stands, so that a later example corrects an earlier one.
	labels := map[string]string{}
	for _, e := range examples {
		for _, s := range e.Entities {
			if len(s.Types()) == 1 {
				labels[e.Text[s.Start:s.End]] = s.Label
			}
		}
		e.Entities = slices.DeleteFunc(slices.Clone(e.Entities), func(s corpus.Span) bool { return s.Label == NoEntity })
		t.positive = append(t.positive, e)
	}
	values := map[string][]string{}
	for value, label := range labels {
		if label == NoEntity {
			t.denied[plain(value)] = true
		} else if isTerm(value, label) {
			values[label] = append(values[label], value)
		}
	}
	for _, typ := range corpus.Types(t.positive) {
		t.terms = append(t.terms, rules.NewTerms(typ, values[typ], true))
	}
	return t
}

// isTerm reports whether a marked value is to be found wherever it stands. The
// lesson judges the others by context: a number, a plain word, or two Han characters that are no name.
func isTerm(value, label string) bool {
	length := utf8.RuneCountInString(value)
	if isName(label) {
		return length > 1
	}
	return length > 2 && !isPlainWord(value) && (length > 4 || strings.ContainsFunc(value, unicode.IsLetter))
}

func (t *teaching) findTerms(text string) []rules.Match {
	var found []rules.Match
	for _, terms := range t.terms {
		found = terms.Find(found, text)
	}
	return found
}

// propose adds to a piece the lesson's spans and the examples' values, unless what the detector knew before is the better reading.
func (t *teaching) propose(p *piece, found []span) {
	known := p.candidates
	offer := func(s span, literal bool) {
		if !slices.ContainsFunc(known, func(rival span) bool {
			return rival.start < s.end && s.start < rival.end && t.yields(s, rival, literal)
		}) {
			p.candidates = append(p.candidates, s)
		}
	}
	for _, s := range found {
		// The network has seen far more of a built-in type than the examples show.
		if s.rank = taught; s.score >= sureCorrection || !slices.Contains(builtinTypes, s.typ) {
			offer(s, false)
		}
	}
	for _, m := range t.findTerms(p.Text[p.start:p.end]) {
		offer(span{m.Type, p.start + m.Start, p.start + m.End, m.Score, taught}, true)
	}
}

var builtinTypes = entity.Builtin()

// sureCorrection is the least score at which a lesson adds to a built-in type, or takes from one.
const sureCorrection = 0.8

// yields reports whether a taught span gives way to one that overlaps it. It
// takes over only whole spans: those that are less sure, or, if it is sure itself, of a type that the examples overruled.
func (t *teaching) yields(s, rival span, literal bool) bool {
	switch {
	case rival.rank == guessed:
		return false
	case s.start > rival.start || s.end < rival.end:
		return true
	case literal:
		return false
	case slices.Contains(t.overrules[s.typ], rival.typ) && !slices.Contains(builtinTypes, s.typ):
		return rival.rank == learned && s.score < min(t.sure, rival.score)
	}
	return rival.rank > learned || rival.score > s.score
}

// allows reports whether an example said that a value is no entity. A format's or a user's rule still stands.
func (t *teaching) allows(value string, s span) bool {
	return t != nil && len(t.denied) > 0 && s.rank < typed && t.denied[plain(value)]
}
