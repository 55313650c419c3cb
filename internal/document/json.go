package document

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"

	"sealbook/internal/document/fields"
	"sealbook/internal/entity"
)

// A jsonWalker turns the values of a JSON text into fields.
type jsonWalker struct {
	*builder
	decoder jsontext.Decoder
	input   bytes.Buffer
	tree    *fields.Tree
	base    int // of the JSON text in the source's text
	path    path
}

func newJSONWalker(b *builder) *jsonWalker {
	b.reserved = `"\`
	return &jsonWalker{builder: b, tree: fields.NewTree()}
}

func newJSONParser(b *builder) (parser, error) {
	return &wholeParser{b, func() error {
		w := newJSONWalker(b)
		defer w.tree.Release()
		return w.walk(b.bodyStart(), len(b.text))
	}}, nil
}

type jsonLinesParser struct{ *jsonWalker }

func newJSONLinesParser(b *builder) (parser, error) { return jsonLinesParser{newJSONWalker(b)}, nil }

func (p jsonLinesParser) next() (*Record, error) {
	for !p.done() {
		start := skipSpace(p.text, p.bodyStart())
		end := lineEnd(p.text, start)
		if following := skipSpace(p.text, end); following < len(p.text) || p.eof {
			if err := p.walk(start, end); err != nil {
				return nil, err
			}
			return p.finish(following)
		}
		if err := p.grow("a line"); err != nil {
			return nil, err
		}
	}
	return nil, io.EOF
}

func skipSpace(text string, i int) int {
	for i < len(text) && (text[i] == ' ' || text[i] == '\n' || text[i] == '\t' || text[i] == '\r') {
		i++
	}
	return i
}

// walk reads the one JSON value in text[start:end].
func (w *jsonWalker) walk(start, end int) error {
	return w.gather(mayOverflow(w.text[start:end], ",", ":"), func() error { return w.root(start, end) })
}

func (w *jsonWalker) root(start, end int) error {
	w.base, w.path = start, w.path[:0]
	if w.encoding == nil {
		w.input = *bytes.NewBuffer(w.raw[start:end:end])
	} else {
		w.input = *bytes.NewBufferString(w.text[start:end])
	}
	// The source checks the encoding, and lone surrogates are met in real exports.
	w.decoder.Reset(&w.input, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if _, err := w.value(w.tree.Root(fields.ForJSON(w.text[start:end]))); err != nil {
		return w.explain(err, end)
	}
	if rest := skipSpace(w.text[:end], w.offset()); rest < end {
		return w.malformed(rest, "invalid JSON: more text after the end of the value")
	}
	return nil
}

func (w *jsonWalker) offset() int { return w.base + int(w.decoder.InputOffset()) }

// explain rewords the decoder's errors, which quote the input.
func (w *jsonWalker) explain(err error, end int) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.As(err, new(*Error)):
		return err
	case !ok || errors.Is(err, io.ErrUnexpectedEOF):
		return w.malformed(len(strings.TrimRight(w.text[:end], " \t\r\n")), "invalid JSON: it ends before a string, object or array is closed")
	}
	at := min(w.base+int(syntax.ByteOffset), end)
	cause, rest := "a character that does not belong there, or a missing comma, colon or quote", w.text[at:end]
	switch after := strings.TrimLeft(rest, ", \t\r\n"); {
	case strings.HasPrefix(rest, "/"):
		cause = "a comment, which JSON does not allow"
	case strings.HasPrefix(rest, `\`):
		cause = "a wrong escape in a string"
	case strings.HasPrefix(rest, "NaN"), strings.HasPrefix(rest, "Infinity"):
		cause = "a number that is not finite, which JSON does not allow"
	case rest != "" && rest[0] < ' ':
		cause = "a line break or control character inside a string"
	case strings.IndexAny(after, "]}") == 0 && (rest[0] == ',' || strings.HasSuffix(strings.TrimSpace(w.text[:at]), ",")):
		cause = "a comma before a closing bracket"
	}
	return w.malformed(at, "invalid JSON: %s", cause)
}

// value reads the next value, and returns its text if that is a string.
func (w *jsonWalker) value(node *fields.Node) (string, error) {
	kind := w.decoder.PeekKind()
	if kind == '{' || kind == '[' {
		if w.decoder.StackDepth() >= maxDepth {
			return "", w.errorAt(w.offset(), ErrLimit, "nested deeper than the limit of %d levels", maxDepth)
		}
		if _, err := w.decoder.ReadToken(); err != nil {
			return "", err
		}
		members := w.object
		if kind == '[' {
			members = w.array
		}
		if err := members(node); err != nil {
			return "", err
		}
		_, err := w.decoder.ReadToken()
		return "", err
	}
	v, err := w.scalar()
	if err != nil || kind != '"' && kind != '0' && w.textField == "" {
		return "", err
	}
	if f, ok := w.classify(v, node.Rule); ok {
		f.Path, f.Label = w.path.name(len(w.fields)), node.Label
		w.add(f, v)
	}
	return v.text, nil
}

func (w *jsonWalker) scalar() (value, error) {
	raw, err := w.decoder.ReadValue()
	if err != nil {
		return value{}, err
	}
	end := w.offset()
	if raw[0] == '"' {
		return w.unescape(end-len(raw)+1, end-1, plainForm, `\`, unescapeJSON), nil
	}
	return w.verbatim(end-len(raw), end, numberForm), nil
}

func (w *jsonWalker) array(node *fields.Node) error {
	parent := len(w.path)
	for i := 0; w.decoder.PeekKind() != ']' && !w.overflow; i++ {
		w.path = w.path[:parent].index(i)
		if _, err := w.value(node); err != nil {
			return err
		}
	}
	return w.tooManyFields()
}

func (w *jsonWalker) object(node *fields.Node) error {
	parent := len(w.path)
	// In {"name": "iban", "value": "..."} one member says what another holds.
	var pairName string
	pairValue := -1
	for i := 0; w.decoder.PeekKind() != '}' && !w.overflow; i++ {
		key, err := w.scalar()
		if err != nil {
			return err
		}
		child := node.Child(node.Standard, key.text)
		w.enter(parent, i, key, child)
		before := len(w.fields)
		text, err := w.value(child)
		if err != nil {
			return err
		}
		if child.NamesPair {
			pairName = text
		} else if child.HoldsPair && text != "" && len(w.fields) == before+1 {
			pairValue = before
		}
	}
	if pairName != "" && pairValue >= 0 && w.textField == "" {
		f := &w.fields[pairValue]
		if kind, typ := node.Pair(pairName).Rule.Resolve(f.Text); kind == entity.Typed || kind == entity.Name {
			f.Kind, f.Type = kind, typ
		}
	}
	return w.tooManyFields()
}

// enter extends the path by the ith key of an object. A key that may be data is
// a field itself, and paths, which more readers see, give only its position.
func (w *jsonWalker) enter(parent, i int, key value, child *fields.Node) {
	if w.path = w.path[:parent]; parent > 0 {
		w.path = append(w.path, '.')
	}
	if child.Familiarity == fields.Known || w.textField != "" {
		w.path = append(w.path, key.text...)
		return
	}
	n := w.naming(key.text, child.Familiarity)
	if n.isField {
		w.addValue(key, n.rule, append(w.path.position(i), keyMark...).name(len(w.fields)), "")
	}
	if n.inPaths {
		w.path = append(w.path, key.text...)
	} else {
		w.path = w.path.position(i)
	}
}

// unescapeJSON decodes an escape that the decoder has already found valid.
func unescapeJSON(s string) (string, int) {
	if i := strings.IndexByte("bfnrt", s[1]); i >= 0 {
		return "\b\f\n\r\t"[i : i+1], 2
	}
	if s[1] != 'u' {
		return s[1:2], 2
	}
	unit, _ := strconv.ParseUint(s[2:6], 16, 16)
	if utf16.IsSurrogate(rune(unit)) && strings.HasPrefix(s[6:], `\u`) {
		low, _ := strconv.ParseUint(s[8:12], 16, 16)
		if r := utf16.DecodeRune(rune(unit), rune(low)); r > 0xffff {
			return string(r), 12
		}
	}
	return string(rune(unit)), 6
}
