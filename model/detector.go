// Package model finds the sensitive entities in English and Chinese text.
//
// A [Detector] draws on three sources: what a document's format says of a
// field, the patterns of package rules, and a neural network. One resolver
// merges their candidates into spans that do not overlap.
package model

import (
	"context"
	"slices"
	"unicode/utf8"

	"sealbook/internal/entity"
	"sealbook/model/corpus"
	"sealbook/model/ner"
)

type (
	// An Entity is a sensitive value in a field, at byte offsets into its text.
	Entity = entity.Entity
	// A Field is one value of a record, with what its format says of it.
	Field = entity.Field
)

// A Detector finds entities. It is safe for concurrent use.
type Detector struct {
	id       string
	network  *ner.Model
	teaching *teaching
	custom   custom
	cache    *cache
}

// ID names the detector and its content, for the records that it detected.
func (d *Detector) ID() string { return d.id + d.custom.id() }

// Types lists every entity type that the detector can give, the built-in ones first.
func (d *Detector) Types() []string {
	return union(entity.Builtin(), d.LearnedTypes(), d.custom.types)
}

// LearnedTypes lists the types that the network was trained on or taught.
func (d *Detector) LearnedTypes() []string {
	var types []string
	if d.network != nil {
		types = d.network.Types()
	}
	if d.teaching != nil {
		types = union(types, corpus.Types(d.teaching.positive))
	}
	return types
}

func union(lists ...[]string) []string {
	var all []string
	for _, name := range slices.Concat(lists...) {
		if !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	return all
}

// Detect returns the entities of a plain text, in order.
func (d *Detector) Detect(text string) []Entity { return d.DetectField(Field{Text: text}) }

// DetectField returns the entities of one field, in order.
func (d *Detector) DetectField(f Field) []Entity { return d.DetectRecords([][]Field{{f}})[0] }

// DetectRecords returns the entities of each record, sorted by field and
// start. They do not overlap, are not empty and lie on UTF-8 boundaries.
// A record's entities do not depend on the other records of the batch.
func (d *Detector) DetectRecords(records [][]Field) [][]Entity {
	found, _ := d.detect(context.Background(), records) // it fails only when cancelled
	return found
}

func (d *Detector) detect(ctx context.Context, records [][]Field) ([][]Entity, error) {
	cells := d.newCells(records)
	if err := d.fill(ctx, cells); err != nil {
		return nil, err
	}
	found := make([][]Entity, len(records))
	for r, fields := range records {
		record := cells[:len(fields)]
		cells = cells[len(fields):]
		recall(record)
		found[r] = d.entities(record)
	}
	return found, nil
}

// entities lists the spans of a record, less the values that the user allows.
func (d *Detector) entities(record []cell) []Entity {
	n := 0
	for i := range record {
		n += len(record[i].spans)
	}
	entities := make([]Entity, 0, n)
	for i := range record {
		c := &record[i]
		for _, s := range c.spans {
			if text := c.Text[s.start:s.end]; !d.custom.allows(text) && !d.teaching.allows(text, s) {
				entities = append(entities, Entity{Type: s.typ, Text: text, Start: s.start, End: s.end, Score: s.score, Field: i, Path: c.Path})
			}
		}
	}
	return entities
}

// InCodePoints returns a copy of a record's entities whose offsets count code points, as other languages do.
func InCodePoints(fields []Field, entities []Entity) []Entity {
	counted := slices.Clone(entities)
	field, bytes, points := 0, 0, 0
	for i, e := range entities {
		if e.Field != field || e.Start < bytes {
			field, bytes, points = e.Field, 0, 0
		}
		text := fields[field].Text
		counted[i].Start = points + utf8.RuneCountInString(text[bytes:e.Start])
		counted[i].End = counted[i].Start + utf8.RuneCountInString(text[e.Start:e.End])
		bytes, points = e.End, counted[i].End
	}
	return counted
}

// DetectTexts is [Detector.Detect] for many texts, and faster than one call for each.
func (d *Detector) DetectTexts(texts []string) [][]Entity {
	records := make([][]Field, len(texts))
	for i, text := range texts {
		records[i] = []Field{{Text: text}}
	}
	return d.DetectRecords(records)
}
