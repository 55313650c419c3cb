package model

import (
	"context"
	"runtime"
	"strings"
	"unicode/utf8"

	"sealbook/internal/entity"
	"sealbook/internal/ordered"
	"sealbook/model/rules"
)

// A cell is a field and its spans. They may be shared with the cache, and are never changed in place.
type cell struct {
	Field
	spans []span
}

func (d *Detector) newCells(records [][]Field) []cell {
	n := 0
	for _, fields := range records {
		n += len(fields)
	}
	cells := make([]cell, 0, n)
	for _, fields := range records {
		for _, f := range fields {
			cells = append(cells, cell{Field: d.custom.retype(f)})
		}
	}
	return cells
}

// A piece is the part of a cell that one goroutine reads, and the candidates that start in it.
type piece struct {
	*cell
	start, end int
	candidates []span
	// cues are the words that name a value, which the network may take for a name.
	cues []span
}

const (
	// pieceSize is the most text that is read as one piece, and about what a goroutine takes at a time.
	pieceSize = 32 << 10
	// Patterns see this much around a piece, for a cue before it and the end of a long key after it.
	lookBehind, lookAhead = 256, 8 << 10
)

// fill gives each cell the spans that it has by itself.
func (d *Detector) fill(ctx context.Context, cells []cell) error {
	var pieces []piece
	for i := range cells {
		c := &cells[i]
		if c.Kind == entity.Structure {
			continue
		}
		var known bool
		if c.spans, known = d.cache.get(c.Field); known {
			continue
		}
		for start := 0; start < len(c.Text); {
			end := len(c.Text)
			if c.Kind == entity.Free {
				end = start + cut(c.Text[start:])
			}
			pieces = append(pieces, piece{cell: c, start: start, end: end})
			start = end
		}
	}
	if err := d.readAll(ctx, pieces); err != nil {
		return err
	}
	for i := 0; i < len(pieces); {
		c, candidates := pieces[i].cell, pieces[i].candidates
		for i++; i < len(pieces) && pieces[i].cell == c; i++ {
			candidates = append(candidates, pieces[i].candidates...)
		}
		c.spans = resolve(c.Text, candidates)
		d.cache.put(c.Field, c.spans)
	}
	return nil
}

// cut returns the length of the first piece of a text: it ends at the strongest break near its limit.
func cut(text string) int {
	if len(text) <= pieceSize {
		return len(text)
	}
	const earliest = pieceSize * 3 / 4
	for _, mark := range []string{"\n\n", "\n\r\n", ".\n", "。", "\n", ". ", "，", " "} {
		if i := strings.LastIndex(text[earliest:pieceSize], mark); i >= 0 {
			return earliest + i + len(mark)
		}
	}
	return runeStart(text, pieceSize)
}

// runeStart moves an offset back to the start of its character.
func runeStart(text string, i int) int {
	for back := 1; back < utf8.UTFMax && i > 0 && i < len(text) && !utf8.RuneStart(text[i]); back++ {
		i--
	}
	return i
}

// readAll finds the candidates of the pieces, on all cores if there is much to read.
func (d *Detector) readAll(ctx context.Context, pieces []piece) error {
	var shares [][]piece
	for start, size, i := 0, 0, 0; i < len(pieces); i++ {
		if size += pieces[i].end - pieces[i].start; size >= pieceSize/2 || i == len(pieces)-1 {
			shares = append(shares, pieces[start:i+1])
			start, size = i+1, 0
		}
	}
	if len(shares) <= 1 {
		d.read(pieces)
		return nil
	}
	read := func(_ context.Context, share []piece) (struct{}, error) {
		d.read(share)
		return struct{}{}, nil
	}
	for _, err := range ordered.Map(ctx, width(), ordered.Values(shares), read) {
		if err != nil {
			return err
		}
	}
	return nil
}

// width is how many jobs are kept under way, so that no core waits for a slow one that is ahead in the order.
func width() int { return 4 * runtime.GOMAXPROCS(0) }

// cores admits one reader for each core, since more would add only their memory.
var cores = make(chan struct{}, runtime.GOMAXPROCS(0))

// read asks each source for the candidates of some pieces.
func (d *Detector) read(pieces []piece) {
	cores <- struct{}{}
	defer func() { <-cores }()
	var matches []rules.Match
	for i := range pieces {
		p := &pieces[i]
		from, label := runeStart(p.Text, max(p.start-lookBehind, 0)), p.Label
		if from > 0 {
			label = ""
		}
		window := p.Text[from:runeStart(p.Text, min(p.end+lookAhead, len(p.Text)))]
		if p.Kind == entity.Free {
			matches = rules.Find(matches[:0], window, label)
			p.add(matches, from, rules.Sure, matched)
		} else {
			p.candidates = append(p.candidates, span{p.Type, 0, len(p.Text), 1, typed})
		}
		if p.Type == entity.Attachment {
			continue // it has no parts
		}
		matches = d.custom.find(matches[:0], window, p.Label)
		p.add(matches, from, sureCustom, declared)
	}
	d.predict(pieces)
}

// add takes the matches that start in the piece, from a window at an offset. Those that score at least sure get the rank.
func (p *piece) add(matches []rules.Match, offset int, sure float32, rank rank) {
	for _, m := range matches {
		s := span{m.Type, offset + m.Start, offset + m.End, m.Score, guessed}
		if m.Score >= sure {
			s.rank = rank
		}
		switch {
		case s.start < p.start || s.start >= p.end:
		case s.typ == rules.Cue:
			p.cues = append(p.cues, s)
		default:
			p.candidates = append(p.candidates, s)
		}
	}
}
