package document

import (
	"cmp"
	"strconv"
	"strings"

	"sealbook/internal/document/fields"
)

// binary reads X12's binary data, whose length is the element before it.
func (p *ediParser) binary(at int, position fields.Position) (int, error) {
	return p.counted(at, position, p.items[len(p.items)-1].value, func(rest string) bool { return rest == "" || p.syntax.ends(rest) })
}

// object reads the bytes between EDIFACT's UNO and UNP segments.
func (p *ediParser) object(at int) (int, error) {
	length := cmp.Or(p.element(4), p.items[len(p.items)-1].value)
	return p.counted(at, fields.Position{Element: 99, Component: 1}, length, func(rest string) bool {
		return strings.HasPrefix(strings.TrimLeft(rest[:min(len(rest), 8)], "\r\n"), "UNP")
	})
}

// counted reads data that may hold any separator. A change of encoding or line
// ends makes its stated length wrong, so it runs on until what follows is right.
func (p *ediParser) counted(at int, position fields.Position, length value, follows func(string) bool) (int, error) {
	n, err := strconv.Atoi(length.text)
	if err != nil || n < 0 || n > maxRecordBytes {
		return 0, p.malformed(at, "binary data has no usable length")
	}
	end := at + n
	for end < len(p.text) && !follows(p.text[end:]) {
		end++
	}
	if !p.eof && end+headerBytes > len(p.text) {
		return 0, errShort
	}
	if end >= len(p.text) {
		return 0, p.malformed(at, "binary data is shorter than its stated length")
	}
	v := p.verbatim(at, end, countedForm)
	v.start, v.firstAnchor, p.decoded = length.start, int32(len(p.anchors)), p.decoded[:0]
	p.anchor(at)
	v.endAnchor = int32(len(p.anchors))
	// The length is cut with the data, so nothing between them may be a field.
	for p.items[len(p.items)-1].start >= length.start {
		p.items = p.items[:len(p.items)-1]
	}
	p.items = append(p.items, item{position, v})
	return end, nil
}
