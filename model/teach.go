package model

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"sealbook/model/corpus"
)

// NoEntity is the label of a value that the detector finds and should not.
// Only this label takes anything away: an example may leave entities unmarked.
const NoEntity = "NONE"

// Teach returns a detector that also finds what a few examples mark: a new
// type, or more of a built-in one. If d was itself taught, its examples still count.
func (d *Detector) Teach(ctx context.Context, examples []corpus.Example) (*Detector, error) {
	if d.teaching != nil {
		examples = slices.Concat(d.teaching.examples, examples)
	}
	t := newTeaching(examples)
	if len(corpus.Types(examples)) == 0 {
		return nil, errors.New("the examples mark nothing: write a mark as [Blue Heron](PROJECT)")
	}
	taught, err := (&Detector{network: d.network, teaching: t, custom: d.custom, cache: newCache()}).withinLimit()
	if err != nil {
		return nil, err
	}
	base := &Detector{network: d.network}
	news := base.news(t.positive, t.overrules)
	if types := corpus.Types(news); len(types) > 0 {
		texts, err := backgroundTexts()
		if err != nil {
			return nil, err
		}
		shown := base.leaveOpen(news, types)
		t.lesson, err = d.network.Teach(ctx, append(shown, swapped(shown)...), base.leaveOpen(t.background(texts), types))
		if err != nil {
			return nil, err
		}
	}
	taught.id = t.id()
	return taught, nil
}

// id hashes the examples. It reads them as they are stored, so that a saved detector keeps its id.
func (t *teaching) id() string {
	hash := sha256.New()
	_ = corpus.Write(hash, t.examples) // a hash takes every write
	return fmt.Sprintf("taught-%.6x", hash.Sum(nil))
}

// swapped returns copies of a few examples in which each marked value is replaced by another
// of its type, so that a lesson ties no value to one context.
func swapped(examples []corpus.Example) []corpus.Example {
	const enough = 100
	examples = slices.DeleteFunc(slices.Clone(examples), func(e corpus.Example) bool { return len(e.Entities) == 0 })
	values := map[string][]string{}
	for _, e := range examples {
		for _, s := range e.Entities {
			values[s.Label] = append(values[s.Label], e.Text[s.Start:s.End])
		}
	}
	rng := rand.New(rand.NewPCG(1, 1))
	var copies []corpus.Example
	for i := len(examples); i < enough; i++ {
		e := examples[i%len(examples)]
		c, done := corpus.Example{Unknown: e.Unknown, Weight: e.Weight}, 0
		for _, s := range slices.SortedFunc(slices.Values(e.Entities), func(a, b corpus.Span) int { return a.Start - b.Start }) {
			if s.Start >= done {
				value := values[s.Label][rng.IntN(len(values[s.Label]))]
				c.Text += e.Text[done:s.Start] + value
				c.Entities, done = append(c.Entities, corpus.Span{Start: len(c.Text) - len(value), End: len(c.Text), Label: s.Label}), s.End
			}
		}
		c.Text += e.Text[done:]
		copies = append(copies, c)
	}
	return copies
}

// news returns the examples with only the marks that the detector does not
// find by itself, and notes in overrules what it finds there instead.
func (d *Detector) news(examples []corpus.Example, overrules map[string][]string) []corpus.Example {
	examples = slices.Clone(examples)
	for i, found := range d.DetectTexts(corpus.Texts(examples)) {
		examples[i].Entities = slices.DeleteFunc(slices.Clone(examples[i].Entities), func(s corpus.Span) bool {
			return slices.ContainsFunc(found, func(e Entity) bool { return s == corpus.Span{Start: e.Start, End: e.End, Label: e.Type} })
		})
		for _, s := range examples[i].Entities {
			for _, e := range found {
				if s.Start < e.End && e.Start < s.End && !slices.Contains(overrules[s.Label], e.Type) {
					overrules[s.Label] = append(overrules[s.Label], e.Type)
				}
			}
		}
	}
	return examples
}

// leaveOpen returns the examples with no verdict on the unmarked entities of
// the given types that the detector finds, since nobody has said that they are wrong.
func (d *Detector) leaveOpen(examples []corpus.Example, types []string) []corpus.Example {
	known := d.Types()
	if !slices.ContainsFunc(types, func(typ string) bool { return slices.Contains(known, typ) }) {
		return examples
	}
	examples = slices.Clone(examples)
	for i, found := range d.DetectTexts(corpus.Texts(examples)) {
		marks := slices.Clip(examples[i].Entities)
		for _, e := range found {
			marked := slices.ContainsFunc(marks, func(s corpus.Span) bool { return s.Start < e.End && e.Start < s.End })
			if !marked && slices.Contains(types, e.Type) {
				marks = append(marks, corpus.Span{Start: e.Start, End: e.End, Label: corpus.AnyLabel})
			}
		}
		examples[i].Entities = marks
	}
	return examples
}

// background returns ordinary text, with the examples' values left open where it has them too.
func (t *teaching) background(texts []string) []corpus.Example {
	var examples []corpus.Example
	for _, text := range texts {
		e := corpus.Example{Text: text}
		for _, m := range t.findTerms(text) {
			e.Entities = append(e.Entities, corpus.Span{Start: m.Start, End: m.End, Label: corpus.AnyLabel})
		}
		examples = append(examples, e)
	}
	return examples
}
