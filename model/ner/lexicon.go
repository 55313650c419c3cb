package ner

import (
	"errors"
	"fmt"
	"math"

	"sealbook/internal/nn"
)

// A Lexicon is what a model knows of words before it is trained. It is stored
// with the model, as hashes, and training does not change it.
//
// Each token gets two of its vectors. One is the token's own. The other is
// that of its lower-case form or, for a Han character, of the word that covers
// it in the cheapest segmentation.
type Lexicon struct {
	Entries []Entry
	// Vectors are pretrained, and all of one size. Entries may share them.
	Vectors [][]float32
}

// An Entry is a word or phrase. Entries with the same text add up.
type Entry struct {
	// Text matches whatever its case, width and spacing, except that a single
	// word has a vector for each of lower, Title, UPPER and mIxed case.
	Text string
	// Row is the index of the entry's vector, or −1.
	Row int32
	// Classes has a bit for each of up to ten lists that hold the entry, such as surnames or cities.
	Classes uint16
	// Cost is −log of a Chinese word's frequency, or zero for what is no word.
	Cost float32
}

// lexeme is an entry as the table holds it. From the lowest bit: one more than
// its row, its classes, its cost, and whether a longer entry starts with it.
type lexeme uint64

const (
	rowBits, classBits, costBits = 19, 10, 4

	extends lexeme = 1 << (rowBits + classBits + costBits)

	costStep     = 1.5
	unlistedCost = 1<<costBits - 1 // of a character that is no word
	maxPhrase    = 12              // tokens
)

func (l lexeme) row() int32      { return int32(l&(1<<rowBits-1)) - 1 }
func (l lexeme) classes() uint16 { return uint16(l >> rowBits & (1<<classBits - 1)) }
func (l lexeme) cost() int32     { return int32(l >> (rowBits + classBits) & (1<<costBits - 1)) }

// lexicon is a [Lexicon] ready for use.
type lexicon struct {
	table   table
	vectors *nn.Param
}

func newVectors(rows, cols int) *nn.Param {
	p := nn.NewParam("lexicon.vectors", rows, cols, 0, nil)
	p.Frozen = true
	return p
}

func (l *Lexicon) compile() (*lexicon, error) {
	if len(l.Vectors) >= 1<<rowBits {
		return nil, fmt.Errorf("a lexicon holds fewer than %d vectors", 1<<rowBits)
	}
	vectors := newVectors(len(l.Vectors), 0)
	for i, vector := range l.Vectors {
		if vectors.Cols = len(vector); len(vector) != len(l.Vectors[0]) || len(vector) == 0 {
			return nil, fmt.Errorf("vector %d of the lexicon is empty or differs in size from the first", i)
		}
		vectors.Data = append(vectors.Data, vector...)
	}
	vectors.Quantize()

	entries := map[uint64]uint64{}
	var tokens []Token
	for _, e := range l.Entries {
		if int(e.Row) >= len(l.Vectors) || e.Classes >= 1<<classBits {
			return nil, errors.New("an entry of the lexicon has a row or class out of range")
		}
		var more bool
		if tokens, more = appendTokens(tokens[:0], e.Text, 0, maxPhrase); len(tokens) > 0 && !more {
			e.addTo(entries, tokens)
		}
	}
	return &lexicon{newTable(entries), vectors}, nil
}

func (e Entry) addTo(entries map[uint64]uint64, tokens []Token) {
	key := tokens[0].hash
	for _, t := range tokens[1:] {
		entries[key] |= uint64(extends)
		key = mix(key, t.hash)
	}
	value := uint64(e.Classes) << rowBits
	if e.Cost > 0 && lexeme(entries[key]).cost() == 0 {
		value |= uint64(min(math.Ceil(float64(e.Cost/costStep)), unlistedCost)) << (rowBits + classBits)
	}
	if value != 0 {
		entries[key] |= value
	}
	if len(tokens) == 1 {
		key = casedKey(key, tokens[0].letterCase)
	}
	if e.Row >= 0 && lexeme(entries[key]).row() < 0 {
		entries[key] |= uint64(e.Row + 1)
	}
}

func casedKey(hash uint64, c letterCase) uint64 {
	if c == lower {
		return hash
	}
	return mix(hash, uint64(c))
}

// A match is what the lexicon says of one token.
type match struct {
	own, word int32 // rows of vectors, or −1
	// classes has a bit for each class and each position that the token has in a phrase of it.
	classes uint64
	// position is a Han character's place in its word.
	position nn.Position

	// The cheapest segmentation of the tokens up to this one: its cost, and its last word.
	cost, lastLength, lastRow int32
}

// match fills one match for each token.
func (l *lexicon) match(matches []match, tokens []Token) {
	for i := range matches {
		matches[i] = match{cost: math.MaxInt32}
	}
	var before int32
	for i := range tokens {
		m, key := &matches[i], tokens[i].hash
		entry := lexeme(l.table.get(key))
		m.own, m.word = l.ownRow(&tokens[i], entry), entry.row()
		if m.word < 0 {
			m.word = m.own
		}
		chinese := true
		for j := i; ; {
			chinese = chinese && tokens[j].kind == han
			cost := entry.cost()
			if j == i && cost == 0 {
				cost = unlistedCost
			}
			if last := &matches[j]; cost > 0 && (chinese || j == i) && before+cost < last.cost {
				last.cost, last.lastLength, last.lastRow = before+cost, int32(j-i+1), entry.row()
			}
			if classes := uint64(entry.classes()); classes != 0 {
				for k := i; k <= j; k++ {
					matches[k].classes |= classes << (classBits * (nn.PositionIn(k, i, j+1) - nn.Begin))
				}
			}
			if j++; entry&extends == 0 || j == len(tokens) {
				break
			}
			key = mix(key, tokens[j].hash)
			entry = lexeme(l.table.get(key))
		}
		before = m.cost
	}
	segment(matches, tokens)
}

// segment follows the cheapest segmentation back from the end, and gives each Han character its word.
func segment(matches []match, tokens []Token) {
	for end := len(matches); end > 0; {
		start, row := end-int(matches[end-1].lastLength), matches[end-1].lastRow
		for i := start; i < end && tokens[i].kind == han; i++ {
			matches[i].word, matches[i].position = row, nn.PositionIn(i, start, end)
		}
		end = start
	}
}

// ownRow finds a token's vector in its own case, or else in another.
func (l *lexicon) ownRow(t *Token, folded lexeme) int32 {
	if t.kind != letters || t.letterCase == lower && folded.row() >= 0 {
		return folded.row()
	}
	for i, c := range [...]letterCase{t.letterCase, title, lower, upper} {
		entry := folded
		if i > 0 && c == t.letterCase {
			continue
		} else if c != lower {
			entry = lexeme(l.table.get(casedKey(t.hash, c)))
		}
		if entry.row() >= 0 {
			return entry.row()
		}
	}
	return -1
}
