package document

import (
	"slices"
	"strconv"
)

// A Mender writes the records that an erasure has left of an EDI file so that
// their envelopes are whole again: it corrects the trailers' counts, and writes
// the trailers that went with an erased message. It passes on unchanged what it
// cannot parse, and messages whose envelope's header is gone.
type Mender struct {
	parser *ediParser
	open   []envelope // the outermost first
	gap    int        // records erased since the last one written
}

// An envelope is an interchange or a group whose trailer is still to come.
type envelope struct {
	level int // an index into the dialect's openers and closers
	// reference is the control number that the trailer repeats.
	reference, separator, terminator string
	count                            int
	// lost says that a record in it was erased. After two in a row it is in doubt,
	// because they may have ended it and started another sender's.
	lost, inDoubt bool
}

// NewMender returns nil for a format without envelopes.
func NewMender(format string) *Mender {
	d := map[string]*dialect{X12: x12, EDIFACT: edifact}[format]
	if d == nil {
		return nil
	}
	return &Mender{parser: d.newParser(&builder{checkOnly: true})}
}

// Skip notes that the next record is erased.
func (m *Mender) Skip() {
	m.gap++
	for i := range m.open {
		m.open[i].lost = true
	}
}

// Append appends the next record to out.
func (m *Mender) Append(out, record []byte) []byte {
	p := m.parser
	p.source = &source{text: string(record), eof: true}
	copied := 0
	for at := p.skipFiller(0); at < len(p.text); {
		tag := tagAt(p.text[at:])
		p.reset()
		end, err := p.segment(at, tag)
		if err != nil {
			break
		}
		next := p.skipFiller(end)
		if level := slices.Index(p.openers, tag); level >= 0 {
			out, copied = m.closeUpTo(append(out, record[copied:at]...), level), at
			m.start(level, p.text[end:next])
		} else if count, n := m.end(slices.Index(p.closers, tag)); n != "" {
			out, copied = append(append(out, record[copied:count.start]...), n...), int(count.end)
		}
		at, m.gap = next, 0
	}
	return append(out, record[copied:]...)
}

// Close appends the trailers that went with the last record.
func (m *Mender) Close(out []byte) []byte { return m.closeUpTo(out, interchangeLevel) }

// closeUpTo ends the envelopes that a header of the given level cannot stand in.
// Those that the sender left open stay so.
func (m *Mender) closeUpTo(out []byte, level int) []byte {
	for last := len(m.open) - 1; last >= 0 && m.open[last].level <= level; last-- {
		if e := m.open[last]; m.gap > 0 && !e.inDoubt {
			out = append(out, m.parser.closers[e.level]+e.separator+strconv.Itoa(e.count)+e.separator+e.reference+e.terminator...)
		}
		m.open = m.open[:last]
	}
	return out
}

// start counts the message or envelope whose header has just been parsed.
func (m *Mender) start(level int, terminator string) {
	for i := range m.open {
		m.open[i].inDoubt = m.open[i].inDoubt || m.gap > 1
	}
	if len(m.open) > 0 {
		m.open[len(m.open)-1].count++
	}
	if p := m.parser; level == groupLevel || level == interchangeLevel {
		reference := p.element(p.references[level])
		m.open = append(m.open, envelope{level: level, reference: p.text[reference.start:reference.end],
			separator: string(p.syntax.element), terminator: terminator})
	}
}

// end takes the segment that has just been parsed as a trailer of the given
// level. If its count is no longer true, it gives that element and the new count.
func (m *Mender) end(level int) (count value, n string) {
	i := slices.IndexFunc(m.open, func(e envelope) bool { return e.level == level })
	if i < 0 {
		return value{}, ""
	}
	p, e := m.parser, m.open[i]
	m.open = m.open[:i]
	count, reference := p.element(1), p.element(2)
	if !e.lost || count.text == "" || p.text[reference.start:reference.end] != e.reference {
		return value{}, ""
	}
	return count, strconv.Itoa(e.count)
}
