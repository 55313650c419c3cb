package corpus

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"sealbook/internal/entity"
)

var (
	errEncoding = errors.New("the line is not UTF-8")
	errLabel    = errors.New("a label must be 1 to 64 letters, digits and the marks _ . / -, and not " + entity.Body)
)

// jsonRecord is one line. Its offsets count code points.
type jsonRecord struct {
	Text     *string `json:"text"`
	Entities []struct {
		Start *int   `json:"start"`
		End   *int   `json:"end"`
		Label string `json:"label"`
		// Type is the label's name in the output of detect.
		Type string `json:"type"`
	} `json:"entities"`
	Unknown []string `json:"unknown"`
	Weight  *float32 `json:"weight"`
}

type jsonLines struct{ examples []Example }

func (j *jsonLines) finish() []Example { return j.examples }

func (j *jsonLines) add(line []byte) error {
	if len(bytes.TrimSpace(line)) == 0 {
		return nil
	}
	example, err := ParseLine(line)
	j.examples = append(j.examples, example)
	return err
}

// ParseLine reads one line of labelled JSON Lines.
func ParseLine(line []byte) (Example, error) {
	if !utf8.Valid(line) {
		return Example{}, errEncoding
	}
	var record jsonRecord
	if err := json.Unmarshal(line, &record); err != nil {
		return Example{}, describeJSON(err)
	}
	if record.Text == nil {
		return Example{}, errors.New(`the record has no "text"`)
	}
	example := Example{Text: *record.Text, Unknown: record.Unknown}
	if record.Weight != nil {
		if example.Weight = *record.Weight; example.Weight <= 0 {
			return Example{}, errors.New(`"weight" must be above zero`)
		}
	}
	offsets := make([]int, 0, len(example.Text)+1)
	for i := range example.Text {
		offsets = append(offsets, i)
	}
	offsets = append(offsets, len(example.Text))
	for i, e := range record.Entities {
		if e.Start == nil || e.End == nil {
			return Example{}, fmt.Errorf(`entity %d needs "start" and "end"`, i+1)
		}
		if *e.Start < 0 || *e.End <= *e.Start || *e.End >= len(offsets) {
			return Example{}, fmt.Errorf("entity %d spans %d to %d, which is not a part of a text of %d characters",
				i+1, *e.Start, *e.End, len(offsets)-1)
		}
		span := Span{Start: offsets[*e.Start], End: offsets[*e.End], Label: strings.TrimSpace(cmp.Or(e.Label, e.Type))}
		if err := checkLabel(span); err != nil {
			return Example{}, fmt.Errorf("entity %d: %w", i+1, err)
		}
		example.Entities = append(example.Entities, span)
	}
	return example, nil
}

func checkLabel(span Span) error {
	for _, name := range span.Types() {
		if !entity.ValidType(name) {
			return errLabel
		}
	}
	return nil
}

// describeJSON rewords an error of encoding/json, whose own words quote the input.
func describeJSON(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fmt.Errorf("the field %q has the wrong kind of value", wrong.Field)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("not valid JSON at byte %d; each line must be one whole object", syntax.Offset)
	}
	return errors.New("each line must be one JSON object")
}
