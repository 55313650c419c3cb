package document

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"sealbook/internal/document/fields"
)

// An ediParser reads X12 or EDIFACT, a record a message. The envelope segments
// before a message go with it, and so do the trailers after it.
type ediParser struct {
	*builder
	*dialect
	syntax ediSyntax

	items  []item // of the current segment
	counts map[string]int
	path   path
}

// An item is a data element, or a component of one.
type item struct {
	fields.Position
	value
}

func (d *dialect) newParser(b *builder) *ediParser {
	return &ediParser{builder: b, dialect: d, syntax: d.defaults, items: make([]item, 0, 20), counts: map[string]int{}}
}

func (p *ediParser) next() (*Record, error) {
	for !p.done() {
		syntax, end := p.syntax, 0
		// The window is this wide only for a message that has outgrown it several times.
		err := p.gather(len(p.text) > 4*chunkBytes, func() (err error) {
			p.syntax = syntax
			end, err = p.message()
			return err
		})
		if err == nil {
			return p.finish(end)
		}
		if err != errShort {
			return nil, err
		}
		p.syntax = syntax
		p.reset()
		if err := p.grow("a message"); err != nil {
			return nil, err
		}
	}
	return nil, io.EOF
}

// message reads segments up to the start of the next message or envelope.
func (p *ediParser) message() (end int, err error) {
	clear(p.counts)
	opened, group, closed, cut := -1, 0, false, false
	for at := 0; !p.overflow; {
		if at = p.skipFiller(at); !p.eof && len(p.text)-at < headerBytes {
			return 0, errShort
		}
		if at == len(p.text) {
			if opened >= 0 && (!closed || cut) {
				return 0, p.malformed(opened, "the message that starts here has no %s segment; the file is cut short", p.closers[messageLevel])
			}
			return at, nil
		}
		tag := tagAt(p.text[at:])
		opens, closes := slices.Index(p.openers, tag), slices.Index(p.closers, tag)
		// The preamble is the headers of the envelopes that stay open after this message.
		switch {
		case opens >= 0 && opened >= 0:
			return at, nil
		case opens == messageLevel:
			opened, p.preamble = at, at
		case opens == groupLevel:
			group = at
		case closes == groupLevel:
			p.preamble = group
		case closes == interchangeLevel:
			p.preamble = 0
		}
		closed = closed || opened >= 0 && closes >= 0
		if at, err = p.segment(at, tag); err != nil {
			return 0, err
		}
		cut = at == len(p.text) && closes < 0
	}
	return 0, p.tooManyFields()
}

// skipFiller passes what editors and transfers leave between segments.
func (p *ediParser) skipFiller(at int) int {
	for at < len(p.text) {
		switch rest := p.text[at:]; {
		case rest[0] <= ' ':
			at++
		case strings.HasPrefix(rest, p.syntax.terminator):
			at += len(p.syntax.terminator)
		case strings.HasPrefix(rest, byteOrderMark):
			at += len(byteOrderMark)
		default:
			return at
		}
	}
	return at
}

// tagAt reads the tag at the start of text, which may be wrapped over two lines.
func tagAt(text string) string {
	n := 0
	for n < min(len(text), 3) && (text[n]-'A' < 26 || n > 0 && text[n]-'0' < 10) {
		n++
	}
	if n > 0 && n < 3 && n < len(text) && (text[n] == '\r' || text[n] == '\n') {
		if rest := strings.TrimLeft(text[n:min(len(text), 8)], "\r\n"); rest != "" {
			return tagAt(text[:n] + rest)
		}
	}
	return text[:n]
}

// segment adds the fields of the segment at the given offset and returns its end.
func (p *ediParser) segment(at int, tag string) (end int, err error) {
	if p.syntax.special == nil && !slices.Contains(p.openers, tag) {
		return 0, p.malformed(at, "the file must start with a %s or %s segment", p.openers[interchangeLevel], p.openers[messageLevel])
	}
	if syntax, size, ok := p.readSyntax(p.text[at:], tag, p.syntax); !ok {
		return 0, p.malformed(at, "the %s segment does not give usable separators", tag)
	} else if p.syntax = syntax; size > 0 {
		return at + size, nil
	}
	if end, err = p.split(at, tag); err != nil {
		return 0, err
	}
	if len(tag) < 2 || strings.TrimSpace(p.items[0].text) != tag {
		return 0, p.malformed(at, "a segment starts with no tag; the value before it may hold an unescaped segment terminator")
	}
	p.reserved = p.syntax.reserved
	p.counts[tag]++
	rules, valueAt := p.directory().Segment(tag), p.valueAt
	for _, it := range p.items[1:] {
		if tag == "ISA" {
			it.form = fixedWidthForm
		}
		if f, ok := p.classify(it.value, rules.Rule(it.Position, valueAt)); ok {
			f.Path, f.Label = p.pathOf(tag, it.Position), tag
			p.add(f, it.value)
		}
	}
	return end, nil
}

// itemAt finds a qualifier or a control value, which are among a segment's first items.
func (p *ediParser) itemAt(at fields.Position) value {
	for _, it := range p.items[:min(len(p.items), 64)] {
		if it.Position == at {
			return it.value
		}
	}
	return value{}
}

// element gives the first component of an element of the current segment.
func (p *ediParser) element(n int32) value {
	return p.itemAt(fields.Position{Element: n, Component: 1})
}

func (p *ediParser) valueAt(at fields.Position) string { return strings.TrimSpace(p.itemAt(at).text) }

// pathOf gives NAD[2].4.1 for the first component of the second NAD's fourth element.
func (p *ediParser) pathOf(tag string, at fields.Position) string {
	p.path = append(p.path[:0], tag...).index(p.counts[tag])
	p.path = strconv.AppendInt(append(p.path, '.'), int64(at.Element), 10)
	if p.syntax.component != 0 {
		p.path = strconv.AppendInt(append(p.path, '.'), int64(at.Component), 10)
	}
	return string(p.path)
}

// split cuts a segment into p.items, of which the first is its tag.
func (p *ediParser) split(at int, tag string) (end int, err error) {
	text, s := p.text, p.syntax
	p.items = p.items[:0]
	startsLine := at > 0 && text[at-1] == '\n'
	position, escaped := fields.Position{Component: 1}, false
	for i := at; ; i++ {
		if i >= len(text) && !p.eof {
			return 0, errShort
		}
		var c byte
		if i < len(text) {
			if c = text[i]; !s.special[c] {
				continue
			}
		}
		isLast := i >= len(text) || s.ends(text[i:]) || startsLine && p.startsSegment(i)
		if !isLast && c != s.element && c != s.component {
			if escaped = true; c == s.release {
				i = skipLineBreaks(text, i+1)
			} else {
				i = max(i, skipLineBreaks(text, i)-1)
			}
			continue
		}
		if i = min(i, len(text)); i > at || len(p.items) == 0 {
			p.items = append(p.items, item{position, p.item(at, i, escaped)})
		}
		if len(p.items) > maxColumns {
			return 0, p.errorAt(at, ErrLimit, "a segment has more values than the limit of %d", maxColumns)
		}
		if isLast && tag == "UNO" {
			return p.object(min(i+len(s.terminator), len(text)))
		} else if isLast {
			return i, nil
		}
		if position.Component++; c == s.element {
			position = fields.Position{Element: position.Element + 1, Component: 1}
		}
		if at, escaped = i+1, false; tag == "BIN" && position.Element == 2 || tag == "BDS" && position.Element == 3 {
			return p.binary(at, position)
		}
	}
}

// startsSegment reports whether a line break at i is followed by a known tag,
// as it is where a file of one segment a line has lost a terminator.
func (p *ediParser) startsSegment(i int) bool {
	next := skipLineBreaks(p.text, i)
	tag := tagAt(p.text[next:])
	after := next + len(tag)
	return next > i && after < len(p.text) && p.text[after] == p.syntax.element && p.directory().Has(tag)
}

func skipLineBreaks(text string, i int) int {
	for i < len(text) && (text[i] == '\r' || text[i] == '\n') {
		i++
	}
	return i
}

// item decodes release characters, and drops the line breaks of a wrapped file.
func (p *ediParser) item(start, end int, escaped bool) value {
	if !escaped {
		return p.verbatim(start, end, plainForm)
	}
	return p.unescape(start, end, plainForm, p.syntax.escapes, func(s string) (string, int) {
		next := skipLineBreaks(s, 1)
		switch {
		case s[0] != p.syntax.release:
			return "", next
		case next < len(s) && s[next] < 0x80:
			return s[next : next+1], next + 1
		}
		return s[:1], 1 // it releases nothing that needs it
	})
}
