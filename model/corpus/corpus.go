// Package corpus reads labelled text and scores predictions against it.
package corpus

import (
	"maps"
	"slices"
	"strings"
)

// AnyLabel marks a span of which nothing is known: training accepts any entities in it, or none.
const AnyLabel = "?"

// A Span is a labelled part of a text. Start and End are byte offsets.
type Span struct {
	Start, End int
	// Label is an entity type. For training it may also be [AnyLabel], or
	// several types joined by "|" when the span is one of them.
	Label string
}

// Types lists the types that the span may have. It is empty for [AnyLabel].
func (s Span) Types() []string {
	if s.Label == AnyLabel {
		return nil
	}
	return strings.Split(s.Label, "|")
}

// An Example is a text with its entities.
type Example struct {
	Text     string
	Entities []Span
	// Unknown lists the types that nobody labelled in this text, so that
	// training does not take their absence as evidence.
	Unknown []string
	// Weight scales the example's loss. Zero stands for one.
	Weight float32
}

// Types lists the entity types of the examples, sorted.
func Types(examples []Example) []string {
	seen := map[string]bool{}
	for _, example := range examples {
		for _, span := range example.Entities {
			for _, name := range span.Types() {
				seen[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

// Texts returns the text of each example.
func Texts(examples []Example) []string {
	texts := make([]string, len(examples))
	for i, example := range examples {
		texts[i] = example.Text
	}
	return texts
}
