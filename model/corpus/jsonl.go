package corpus

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"sealbook/internal/entity"
)

var (
	errEncoding = errors.New("the line is not UTF-8")
	errLabel    = errors.New("a label must be 1 to 64 letters, digits and the marks _ . / -, and not " + entity.Body)
)

// jsonRecord is one line. Its offsets count code points.
type jsonRecord struct {
	Text     *string      `json:"text"`
	Entities []jsonEntity `json:"entities"`
	Unknown  []string     `json:"unknown"`
	Weight   *float32     `json:"weight"`
}

type jsonEntity struct {
	// Data frames write whole numbers as 3.0.
	Start *float64 `json:"start"`
	End   *float64 `json:"end"`
	Label string   `json:"label"`
	// Type is the label's name in the output of detect.
	Type string `json:"type"`
	// Text, if it is there, shows offsets that count another way or were not kept up with an edit.
	Text string `json:"text"`
}

// span locates the entity in a text. offsets holds where each code point starts, and the text's end.
func (e jsonEntity) span(text string, offsets []int) (Span, error) {
	if e.Start == nil || e.End == nil || *e.Start != math.Trunc(*e.Start) || *e.End != math.Trunc(*e.End) {
		return Span{}, errors.New(`needs "start" and "end", as whole numbers`)
	}
	if *e.Start < 0 || *e.End <= *e.Start || *e.End >= float64(len(offsets)) {
		return Span{}, fmt.Errorf("spans %.0f to %.0f, which is not a part of a text of %d characters", *e.Start, *e.End, len(offsets)-1)
	}
	start, end := offsets[int(*e.Start)], offsets[int(*e.End)]
	if e.Text != "" && strings.TrimSpace(e.Text) != strings.TrimSpace(text[start:end]) {
		return Span{}, errors.New(`has a "text" that is not what stands from "start" to "end", which count code points`)
	}
	label, err := parseLabel(cmp.Or(e.Label, e.Type))
	if err != nil {
		return Span{}, fmt.Errorf("has a wrong label: %w", err)
	}
	return Span{start, end, label}, nil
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
		span, err := e.span(example.Text, offsets)
		if err != nil {
			return Example{}, fmt.Errorf("entity %d %w", i+1, err)
		}
		example.Entities = append(example.Entities, span)
	}
	return example, nil
}

// parseLabel composes accents, which macOS may write apart from their letters.
func parseLabel(written string) (string, error) {
	label := norm.NFC.String(strings.TrimSpace(written))
	for _, name := range (Span{Label: label}).Types() {
		if !entity.ValidType(name) {
			return "", errLabel
		}
	}
	return label, nil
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
