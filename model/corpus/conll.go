package corpus

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var errTag = errors.New("expected JSON Lines, or a token and last a tag such as O, B-PER, I-PER, M-PER, E-PER or S-PER")

// A row is a token with its tag, whose position is one of B, I, O, E and S.
type row struct {
	token    string
	position byte
	label    string
}

// conll reads a token a line, with the tag in the last column and a blank line after each sentence.
type conll struct {
	sentence []row
	examples []Example
}

func (c *conll) add(line []byte) error {
	text := string(line)
	columns := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '\t' })
	if len(columns) == 0 || columns[0] == "-DOCSTART-" {
		c.finish()
		return nil
	}
	r, ok := parseTag(columns[len(columns)-1])
	switch {
	case !ok && text[0] == '#' && len(c.sentence) == 0:
		return nil
	case !ok:
		return errTag
	case len(columns) > 1:
		r.token = columns[0]
		// Between tabs, a token may hold spaces.
		if first, _, ok := strings.Cut(strings.Trim(text, " \t"), "\t"); ok {
			r.token = strings.TrimRight(first, " ")
		}
	case text[0] == ' ' || text[0] == '\t':
		// Files of one character a line give a space a row too.
		r.token = " "
	default:
		return errTag
	}
	if r.position != 'O' {
		var err error
		if r.label, err = parseLabel(r.label); err != nil {
			return err
		}
	}
	c.sentence = append(c.sentence, r)
	return nil
}

// parseTag reads a tag of the BIO, BIOES, BMES or BILOU scheme.
func parseTag(tag string) (row, bool) {
	if strings.EqualFold(tag, "O") {
		return row{position: 'O'}, true
	}
	if len(tag) < 3 || tag[1] != '-' && tag[1] != '_' {
		return row{}, false
	}
	i := strings.Index("BIMELSU", strings.ToUpper(tag[:1]))
	if i < 0 {
		return row{}, false
	}
	return row{position: "BIIEESS"[i], label: tag[2:]}, true
}

func (c *conll) finish() []Example {
	if len(c.sentence) > 0 {
		c.examples = append(c.examples, join(c.sentence))
		c.sentence = c.sentence[:0]
	}
	return c.examples
}

// join makes a text of the rows. Tags become spans as in conlleval and
// seqeval: a tag that cannot continue the entity before it opens a new one.
func join(rows []row) Example {
	byCharacter := slices.ContainsFunc(rows, func(r row) bool { return strings.ContainsFunc(r.token, unspaced) }) &&
		!slices.ContainsFunc(rows, func(r row) bool { return utf8.RuneCountInString(r.token) > 1 })
	var text strings.Builder
	var spans []Span
	before := row{position: 'O'}
	for i, r := range rows {
		last, _ := utf8.DecodeLastRuneInString(before.token)
		first, _ := utf8.DecodeRuneInString(r.token)
		if i > 0 && !byCharacter && !unspaced(last) && !unspaced(first) {
			text.WriteByte(' ')
		}
		start := text.Len()
		text.WriteString(r.token)
		open := (before.position == 'B' || before.position == 'I') && before.label == r.label
		if open && (r.position == 'I' || r.position == 'E') {
			spans[len(spans)-1].End = text.Len()
		} else if r.position != 'O' {
			spans = append(spans, Span{Start: start, End: text.Len(), Label: r.label})
		}
		before = r
	}
	return Example{Text: text.String(), Entities: spans}
}

// unspaced reports whether r is a Chinese character or full-width mark, which no space surrounds.
func unspaced(r rune) bool {
	return unicode.Is(unicode.Han, r) || 0x3000 <= r && r <= 0x303f || 0xff00 <= r && r <= 0xffef
}
