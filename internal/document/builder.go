package document

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"sealbook/internal/document/fields"
	"sealbook/internal/entity"
)

// A builder gathers the fields of the record that a parser is reading.
type builder struct {
	*source
	textField string // see Options.TextField
	reserved  string // see Record.reserved
	screen    screen
	checkOnly bool // gather no fields
	counting  bool // only count them, in counted
	counted   int

	fields   []entity.Field
	places   []place
	anchors  []anchor
	decoded  []byte // of the value being unescaped
	inCDATA  bool
	preamble int // see Record.Preamble; an offset into text
	// sawTextField is set even if that field was blank.
	sawTextField bool
	overflow     bool
}

// A value is a field's text with its place in the source's text.
type value struct {
	text string
	place
}

// verbatim is the value that is written as it reads.
func (b *builder) verbatim(start, end int, f form) value {
	return value{b.text[start:end], place{start: int32(start), end: int32(end), form: f}}
}

// An unescaper decodes the escape at the start of s into out, which may be
// empty, and says how many bytes it took.
type unescaper func(s string) (out string, size int)

// unescape decodes a value in which each escape starts with a byte of marks.
func (b *builder) unescape(start, end int, f form, marks string, next unescaper) value {
	v := b.verbatim(start, end, f)
	i := strings.IndexAny(v.text, marks)
	if i < 0 {
		return v
	}
	v.firstAnchor, b.decoded = int32(len(b.anchors)), b.decoded[:0]
	for ; i >= 0; i = strings.IndexAny(b.text[start:end], marks) {
		b.decoded = append(b.decoded, b.text[start:start+i]...)
		start += i
		before := anchor{int32(len(b.decoded)), int32(start), b.inCDATA}
		out, size := next(b.text[start:end])
		if out == "" {
			b.anchors = append(b.anchors, before)
		}
		b.decoded = append(b.decoded, out...)
		start += size
		if len(out) != size {
			b.anchor(start)
		}
	}
	v.text, v.endAnchor = string(append(b.decoded, b.text[start:end]...)), int32(len(b.anchors))
	return v
}

// anchor ties the end of the text decoded so far to an offset in the source.
func (b *builder) anchor(offset int) {
	b.anchors = append(b.anchors, anchor{int32(len(b.decoded)), int32(offset), b.inCDATA})
}

// classify applies a rule, and says whether the value makes a field at all.
// Parsers call it before add so as to build no path in vain.
func (b *builder) classify(v value, rule fields.Rule) (f entity.Field, ok bool) {
	f.Text = v.text
	if b.textField != "" {
		return f, true
	}
	if b.checkOnly || isBlank(v.text) {
		return f, false
	}
	f.Kind, f.Type = rule.Resolve(v.text)
	if b.counting && f.Kind != entity.Structure {
		b.counted++
		b.overflow, b.anchors = b.counted > maxFields, b.anchors[:0]
	}
	return f, f.Kind != entity.Structure && !b.counting
}

func isBlank(s string) bool {
	return s == "" || (s[0] <= ' ' || s[0] >= utf8.RuneSelf) && strings.TrimSpace(s) == ""
}

func (b *builder) add(f entity.Field, v value) {
	if b.textField != "" {
		if f.Path != b.textField {
			return
		}
		f.Label, b.sawTextField = "", true
	}
	if b.overflow = len(b.fields) == maxFields; !b.overflow {
		if n := len(b.fields); n == cap(b.fields) {
			// append grows large slices by a quarter, and so copies them five times over.
			n = min(max(n, min(len(b.text)/24+1, 64)), maxFields-n)
			b.fields, b.places = slices.Grow(b.fields, n), slices.Grow(b.places, n)
		}
		b.fields, b.places = append(b.fields, f), append(b.places, v.place)
	}
}

// addValue classifies and adds a value whose path is at hand.
func (b *builder) addValue(v value, rule fields.Rule, path, label string) {
	if f, ok := b.classify(v, rule); ok {
		f.Path, f.Label = path, label
		b.add(f, v)
	}
}

// gather calls parse to add a record's fields. If they may be too many it first
// counts them, so that a refusal costs no memory.
func (b *builder) gather(mayOverflow bool, parse func() error) error {
	if mayOverflow && b.textField == "" {
		b.counting, b.counted = true, 0
		err := cmp.Or(parse(), b.tooManyFields())
		b.counting = false
		if b.reset(); err != nil {
			return err
		}
	}
	return parse()
}

// mayOverflow is a quick test of a text in which each value comes with one of two marks.
func mayOverflow(text, mark, other string) bool {
	return len(text) > maxFields && strings.Count(text, mark)+strings.Count(text, other) >= maxFields
}

func (b *builder) tooManyFields() error {
	if b.overflow {
		return b.errorAt(0, ErrLimit, "a record has more values than the limit of %d", maxFields)
	}
	return nil
}

// reset forgets the fields gathered so far.
func (b *builder) reset() {
	b.fields, b.places, b.anchors, b.sawTextField = b.fields[:0], b.places[:0], b.anchors[:0], false
}

// finish makes a record of the first n bytes of text and the gathered fields.
func (b *builder) finish(n int) (*Record, error) {
	if err := b.tooManyFields(); err != nil {
		return nil, err
	}
	if b.textField != "" && !b.sawTextField {
		return nil, b.errorAt(0, ErrMalformed, "no field %q, which --text-field names", b.textField)
	}
	rec := &Record{Number: 1, Fields: b.fields, places: b.places, anchors: b.anchors, reserved: b.reserved}
	if err := b.take(n, rec); err != nil {
		return nil, err
	}
	if b.done() {
		b.fields, b.places, b.anchors = nil, nil, nil
	} else {
		rec.Fields, rec.places, rec.anchors = slices.Clone(b.fields), slices.Clone(b.places), slices.Clone(b.anchors)
	}
	b.reset()
	return rec, nil
}
