package ner

import "sealbook/internal/nn"

// hunchLeniency is how much a token's score for "no entity" is lowered to show near misses.
const hunchLeniency = 1.5

// Hunches is [Model.Predict] with a lower bar: it also returns what the model nearly found.
func (m *Model) Hunches(texts []string) [][]Span {
	r := &reader{model: m, tape: nn.NewTape(), leniency: hunchLeniency}
	return r.predict(texts)
}

// Hunches is the same for a lesson.
func (l *Lesson) Hunches(texts []string) [][]Span {
	r := &reader{model: l.model, tape: nn.NewTape(), leniency: hunchLeniency, lesson: l, taught: make([][]Span, len(texts))}
	r.predict(texts)
	return r.taught
}
