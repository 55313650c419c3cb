package client

import (
	"context"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"sealbook/internal/document"
	"sealbook/internal/entity"
)

// Find returns a value for each record of a sealed file that mentions a text,
// such as a person's name: the entity that does, or one of type [Body] if the
// text stands between entities. Case, spacing, character width and the format's
// escapes do not count, nor does the order of a name's parts. Part of a word does not match.
//
// No index is kept, as that would be plaintext at rest. Find opens the file,
// and the grant that is logged does not say what was looked for.
func (c *Client) Find(ctx context.Context, sealed io.ReadSeeker, text string) ([]Value, error) {
	wanted := searchable(text)
	if wanted == "" {
		return nil, errorf(ErrArgument, "there is no text to find")
	}
	o, err := c.Open(ctx, sealed, OpenOptions{Purpose: "search"})
	if err != nil {
		return nil, err
	}
	var found []Value
	for r, err := range o.Records(ctx) {
		if err != nil {
			return nil, err
		}
		if !o.HasBody() || r.Sealed() > 0 {
			return nil, errorf(ErrDenied, "%s may not see all of document %s, so cannot search it", c.Identity(), o.Document)
		}
		if v, ok := r.mention(wanted, o.Format); ok {
			found = append(found, v)
		}
	}
	return found, nil
}

func (r *Record) mention(wanted, format string) (Value, bool) {
	values := r.Values()
	for _, v := range values {
		if text := searchable(v.Text); mentions(text, wanted) || v.Type == entity.Person && sameWords(text, wanted) {
			return v, true
		}
	}
	if text := r.Text(); mentions(searchable(text), wanted) || mentions(searchable(unescaped(text, format)), wanted) {
		return Value{Record: r.Number, Type: Body, Text: wanted}, true
	}
	// A table or a form may keep the parts of a name in neighbouring fields.
	for i := 1; i < len(values); i++ {
		a, b := values[i-1], values[i]
		if a.Type != b.Type {
			continue
		}
		for _, joint := range []string{" ", ""} {
			if searchable(a.Text+joint+b.Text) == wanted || searchable(b.Text+joint+a.Text) == wanted {
				a.Text += " " + b.Text
				return a, true
			}
		}
	}
	return Value{}, false
}

// unescaped returns the fields of a JSON or XML record as they read, or nothing if they are written just so.
func unescaped(text, format string) string {
	selfContained := format == document.JSON || format == document.JSONLines || format == document.XML
	if !selfContained || !strings.ContainsAny(text, `\&`) {
		return ""
	}
	var fields strings.Builder
	// The record was parsed before it was sealed, so this cannot fail.
	if r, err := document.NewReader(strings.NewReader(text), "", document.Options{Format: format, Encoding: "utf-8"}); err == nil {
		for record, err := r.Next(); err == nil; record, err = r.Next() {
			for _, f := range record.Fields {
				fields.WriteString(f.Text + "|")
			}
		}
	}
	return fields.String()
}

func searchable(text string) string {
	text = strings.ReplaceAll(strings.ToLower(norm.NFKC.String(text)), "’", "'")
	return strings.Join(strings.Fields(text), " ")
}

// sameWords reports whether two names differ only in order, as "Quill, Mara" and "Mara Quill" do.
func sameWords(a, b string) bool {
	words := func(name string) []string {
		return slices.Sorted(strings.FieldsFuncSeq(name, func(r rune) bool { return r == ' ' || r == ',' }))
	}
	return slices.Equal(words(a), words(b))
}

// mentions reports whether wanted occurs in text other than as part of a longer word.
func mentions(text, wanted string) bool {
	for from := 0; ; from++ {
		at := strings.Index(text[from:], wanted)
		if at < 0 {
			return false
		}
		from += at
		if end := from + len(wanted); !oneWord(text[:from], wanted) && !oneWord(wanted, text[end:]) {
			return true
		}
	}
}

// oneWord reports whether a word runs from the end of left into right. Chinese does not show where words end.
func oneWord(left, right string) bool {
	inWord := func(r rune, _ int) bool {
		return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !unicode.Is(unicode.Han, r)
	}
	return inWord(utf8.DecodeLastRuneInString(left)) && inWord(utf8.DecodeRuneInString(right))
}
