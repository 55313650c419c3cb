// Package model finds the sensitive entities in English and Chinese text.
//
// A [Detector] draws on three sources: what a document's format says of a
// field, the patterns of package rules, and a neural network. One resolver
// merges their candidates into spans that do not overlap.
package model

import (
	"fmt"

	"sealbook/internal/entity"
	"sealbook/model/rules"
)

type (
	// An Entity is a sensitive value in a field, at byte offsets into its text.
	Entity = entity.Entity
	// A Field is one value of a record, with what its format says of it.
	Field = entity.Field
)

// A Detector finds entities. It is safe for concurrent use.
type Detector struct {
	id string
}

// Default returns the detector that is built into the program.
func Default() (*Detector, error) {
	return &Detector{id: "default"}, nil
}

// Load returns the detector in a folder that train, transfer or teach wrote.
func Load(dir string) (*Detector, error) {
	return nil, fmt.Errorf("%s holds no model", dir)
}

// ID names the detector and its content, for the records that it detected.
func (d *Detector) ID() string { return d.id }

// Types lists every entity type that the detector can give.
func (d *Detector) Types() []string { return entity.Builtin() }

// Detect returns the entities of a plain text, in order.
func (d *Detector) Detect(text string) []Entity {
	return d.DetectRecords([][]Field{{{Text: text}}})[0]
}

// DetectRecords returns the entities of each record, sorted by field and
// start. They do not overlap, are not empty and lie on UTF-8 boundaries.
func (d *Detector) DetectRecords(records [][]Field) [][]Entity {
	found := make([][]Entity, len(records))
	for r, fields := range records {
		for f, field := range fields {
			var candidates []span
			switch field.Kind {
			case entity.Typed, entity.Name:
				candidates = append(candidates, span{field.Type, 0, len(field.Text), 1, declared})
			case entity.Free:
				for _, m := range rules.Find(nil, field.Text, field.Label) {
					candidates = append(candidates, fromRule(m))
				}
			}
			for _, s := range resolve(field.Text, candidates) {
				found[r] = append(found[r], Entity{
					Type: s.typ, Text: field.Text[s.start:s.end], Start: s.start, End: s.end, Score: s.score, Field: f, Path: field.Path,
				})
			}
		}
	}
	return found
}
