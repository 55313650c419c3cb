package server

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"sealbook/client"
	"sealbook/internal/document/fields"
	"sealbook/model"
)

// A correction is a record as detect gives it, with the entities that are to be sealed.
type correction struct {
	Record   *int              `json:"record"`
	Entities []correctedEntity `json:"entities"`
}

// A correctedEntity lies at code points of the field that Field numbers. Its Text is optional.
type correctedEntity struct {
	Type  string `json:"type"`
	Text  string `json:"text"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Field int    `json:"field"`
}

// correct makes a submission take the request's corrections in place of what the detector finds in those records.
func (s *Server) correct(c *call, opts *client.SubmitOptions) error {
	given, err := parseCorrections(c.options.Get("corrections"))
	if err != nil || len(given) == 0 {
		return err
	}
	corrected, err := placeCorrections(c, given)
	if err != nil {
		return err
	}
	opts.FindID = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, corrected)))
	opts.Find = func(record int, fields []model.Field) []model.Entity {
		if entities, ok := corrected[record]; ok {
			return entities
		}
		return s.detector.DetectRecords([][]model.Field{fields})[0]
	}
	return nil
}

func parseCorrections(text string) (map[int][]correctedEntity, error) {
	if text == "" {
		return nil, nil
	}
	var records []correction
	if json.Unmarshal([]byte(text), &records) != nil {
		return nil, badRequest("corrections must be a JSON array of records, as /v1/detect gives them")
	}
	given := map[int][]correctedEntity{}
	for _, r := range records {
		if r.Record == nil || r.Entities == nil || given[*r.Record] != nil {
			return nil, badRequest("each correction must have a record of its own, and all of that record's entities")
		}
		given[*r.Record] = r.Entities
	}
	return given, nil
}

// placeCorrections reads the document as far as its last corrected record, so
// that a correction which does not fit is refused before anything is anchored.
func placeCorrections(c *call, given map[int][]correctedEntity) (map[int][]model.Entity, error) {
	doc, err := c.wholeDocument()
	if err != nil {
		return nil, err
	}
	placed := map[int][]model.Entity{}
	for d, err := range c.client.Detect(c.context(), doc) {
		if err != nil {
			return nil, err
		}
		if entities, ok := given[d.Record]; ok {
			if placed[d.Record], err = inBytes(d, entities); err != nil {
				return nil, err
			}
			if err := checkNames(d, placed[d.Record]); err != nil {
				return nil, err
			}
		}
		if len(placed) == len(given) {
			return placed, nil
		}
	}
	return nil, badRequest("a correction names a record that the document lacks")
}

// checkNames refuses the marks on keys and headers that sealing would not hide.
func checkNames(d client.Detected, entities []model.Entity) error {
	for _, e := range entities {
		if staysInPaths(d, e.Field) {
			return badRequest("record %d: field %d is a key or header, which readers would still see in its values' paths; "+
				"rename it, or teach it to the detector", d.Record, e.Field)
		}
	}
	return nil
}

// staysInPaths reports whether a field is a name that paths spell out. They are
// settled as the document is read, where only the detector can take a name out of them.
func staysInPaths(d client.Detected, field int) bool {
	f := d.Fields[field]
	isName := strings.HasSuffix(f.Path, "#key") || strings.Contains(f.Path, "header, column ")
	return isName && fields.Recognise(strings.TrimSpace(f.Text)) == fields.Plausible &&
		!slices.ContainsFunc(d.Entities, func(e model.Entity) bool { return e.Field == field })
}

// inBytes is the reverse of [model.InCodePoints].
func inBytes(d client.Detected, given []correctedEntity) ([]model.Entity, error) {
	offsets := make([][]int, len(d.Fields))
	entities := make([]model.Entity, len(given))
	for i, e := range given {
		if e.Field < 0 || e.Field >= len(d.Fields) {
			return nil, badRequest("record %d has no field %d", d.Record, e.Field)
		}
		text := d.Fields[e.Field].Text
		if offsets[e.Field] == nil {
			for offset := range text + " " {
				offsets[e.Field] = append(offsets[e.Field], offset)
			}
		}
		at := offsets[e.Field]
		// A text that differs shows a client that counts in bytes or UTF-16, and would seal the wrong stretch.
		if e.Start < 0 || e.Start >= e.End || e.End >= len(at) || e.Text != "" && e.Text != text[at[e.Start]:at[e.End]] {
			return nil, badRequest("record %d: field %d does not have that entity at code points %d to %d", d.Record, e.Field, e.Start, e.End)
		}
		entities[i] = model.Entity{Type: e.Type, Field: e.Field, Start: at[e.Start], End: at[e.End]}
	}
	return entities, nil
}
