package client

import (
	"context"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Find returns a value for each record of a sealed file that mentions a text,
// such as a person's name: the entity that does, or one of type [Body] if the
// text stands between entities. Case, spacing and character width do not count,
// and part of a word does not match.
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
		if v, ok := r.mention(wanted); ok {
			found = append(found, v)
		}
	}
	return found, nil
}

func (r *Record) mention(wanted string) (Value, bool) {
	values := r.Values()
	for _, v := range values {
		if mentions(searchable(v.Text), wanted) {
			return v, true
		}
	}
	if mentions(searchable(r.Text()), wanted) {
		return Value{Record: r.Number, Type: Body, Text: wanted}, true
	}
	// A table or a form may keep the parts of a name in neighbouring fields.
	for i := 1; i < len(values); i++ {
		a, b := values[i-1], values[i]
		if a.Type == b.Type && (searchable(a.Text+" "+b.Text) == wanted || searchable(b.Text+" "+a.Text) == wanted) {
			a.Text += " " + b.Text
			return a, true
		}
	}
	return Value{}, false
}

func searchable(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(text))), " ")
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
