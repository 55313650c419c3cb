package client

import (
	"io"
	"iter"
	"slices"
	"unicode/utf8"

	"sealbook/internal/document"
	"sealbook/internal/entity"
	"sealbook/model"
)

// A Finder stands in for the detector. It returns the Type, Field, Start and
// End of each entity in a record. Records come one at a time, in order.
type Finder func(record int, fields []model.Field) []model.Entity

// scan is [model.Detector.Scan] with f in the detector's place. That still decides
// the types that f may give, and the names that stay out of paths.
func (f Finder) scan(r *document.Reader, detector *model.Detector) iter.Seq2[model.Scanned, error] {
	r.ScreenNames(detector.DetectField)
	types := detector.Types()
	return func(yield func(model.Scanned, error) bool) {
		for {
			rec, err := r.Next()
			if err == io.EOF {
				return
			}
			var entities []model.Entity
			if err == nil {
				entities, err = completeEntities(rec, f(rec.Number, rec.Fields), types)
			}
			if !yield(model.Scanned{Record: rec, Entities: entities}, err) || err != nil {
				return
			}
		}
	}
}

// completeEntities sorts and checks a caller's entities, and fills in their text and path.
func completeEntities(rec *document.Record, given []model.Entity, types []string) ([]model.Entity, error) {
	entities := slices.Clone(given)
	slices.SortFunc(entities, func(a, b model.Entity) int {
		if a.Field != b.Field {
			return a.Field - b.Field
		}
		return a.Start - b.Start
	})
	for i := range entities {
		e := &entities[i]
		if !slices.Contains(types, e.Type) {
			return nil, errorf(ErrArgument, "record %d: an entity has a type that the model does not know; teach it first", rec.Number)
		}
		if e.Field < 0 || e.Field >= len(rec.Fields) {
			return nil, errorf(ErrArgument, "record %d has no field %d", rec.Number, e.Field)
		}
		field := &rec.Fields[e.Field]
		if e.Start < 0 || e.Start >= e.End || e.End > len(field.Text) || !utf8.ValidString(field.Text[e.Start:e.End]) {
			return nil, errorf(ErrArgument, "record %d: bytes %d to %d are not whole characters of field %d", rec.Number, e.Start, e.End, e.Field)
		}
		if i > 0 && entities[i-1].Field == e.Field && entities[i-1].End > e.Start {
			return nil, errorf(ErrArgument, "record %d: two entities overlap in field %d", rec.Number, e.Field)
		}
		// EDI's binary data is cut out together with its length, so it has no parts.
		if field.Type == entity.Attachment && e.End-e.Start < len(field.Text) {
			return nil, errorf(ErrArgument, "record %d: field %d is an attachment, which can only be marked whole", rec.Number, e.Field)
		}
		if start, end, _ := rec.Cut(*e, ""); start == end {
			return nil, errorf(ErrArgument, "record %d: an entity of field %d is nothing but signs or blanks", rec.Number, e.Field)
		}
		e.Text, e.Path = field.Text[e.Start:e.End], field.Path
	}
	return entities, nil
}
