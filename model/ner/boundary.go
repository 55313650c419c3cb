package ner

import (
	"math"
	"slices"

	"sealbook/internal/nn"
	"sealbook/internal/wordstat"
	"sealbook/model/corpus"
)

// boundary is NEFTL-Boud's boundary module (its section 3.2) with the
// statistics that guide it. Those are stored by hash, and are not trained.
type boundary struct {
	*nn.Boundary
	phrases table
}

// A phrase is a [wordstat.Stat] as the table holds it. From the lowest bit: a
// byte each for log BI and the left and right entropy, and whether it is a word.
type phrase uint64

const (
	phraseUnit        = 32 // a byte counts 32nds of a nat
	isWord     phrase = 1 << 24
)

func newPhrase(s wordstat.Stat) (p phrase) {
	for i, nats := range []float64{math.Log(float64(s.Variety())), float64(s.Left.Entropy), float64(s.Right.Entropy)} {
		p |= phrase(min(math.Round(nats*phraseUnit), 255)) << (8 * i)
	}
	if s.Word {
		p |= isWord
	}
	return p
}

// level returns the i-th byte, scaled so that a clear boundary has about one half.
func (p phrase) level(i int) float32 { return float32(uint8(p>>(8*i))) / (6 * phraseUnit) }

// countPhrases gathers the statistics from the examples and the further texts, each text once.
func countPhrases(s Sources) table {
	texts := slices.Concat(corpus.Texts(s.Examples), s.Texts)
	slices.Sort(texts)
	var hashes [][]uint64
	var tokens []Token
	for _, text := range slices.Compact(texts) {
		tokens, _ = appendTokens(tokens[:0], text, 0, len(text))
		hashes = append(hashes, appendHashes(nil, tokens))
	}
	entries := map[uint64]uint64{}
	for key, stat := range wordstat.Count(hashes) {
		if p := newPhrase(stat); p != 0 {
			entries[key] = uint64(p)
		}
	}
	return newTable(entries)
}

func appendHashes(dst []uint64, tokens []Token) []uint64 {
	for i := range tokens {
		dst = append(dst, tokens[i].hash)
	}
	return dst
}

// clues holds a batch's clues for the gaps before and after each token.
type clues struct {
	before, after []float32

	hashes  []uint64
	phrases [][wordstat.Longest + 1]phrase // those that start at a token, by length
	gaps    []gapClues
}

// gapClues has the best evidence of the phrases that end in a gap, and of those that start there.
type gapClues struct {
	variety, entropy [2]float32
	cuts             float32 // CI of equation 10
}

// add appends the clues of one sequence.
func (c *clues) add(b *boundary, tokens []Token) {
	const ending, starting = 0, 1
	n := len(tokens)
	c.hashes, c.phrases, c.gaps = appendHashes(c.hashes[:0], tokens), slices.Grow(c.phrases[:0], n)[:n], slices.Grow(c.gaps[:0], n+1)[:n+1]
	clear(c.gaps)
	for i := range n {
		for length := 2; length <= min(wordstat.Longest, n-i); length++ {
			p := phrase(b.phrases.get(wordstat.Key(c.hashes[i : i+length])))
			c.phrases[i][length] = p
			c.gaps[i].raise(starting, p.level(0), p.level(1))
			c.gaps[i+length].raise(ending, p.level(0), p.level(2))
		}
	}
	for _, grain := range []wordstat.Grain{wordstat.Coarse, wordstat.Fine} {
		c.gaps[0].cuts++
		for i := 0; i < n; c.gaps[i].cuts++ {
			i += grain.WordAt(n-i, func(length int) bool { return c.phrases[i][length]&isWord != 0 })
		}
	}
	for i := range n {
		c.before, c.after = c.gaps[i].appendTo(c.before), c.gaps[i+1].appendTo(c.after)
	}
}

func (g *gapClues) raise(side int, variety, entropy float32) {
	g.variety[side], g.entropy[side] = max(g.variety[side], variety), max(g.entropy[side], entropy)
}

func (g *gapClues) appendTo(dst []float32) []float32 {
	return append(dst, g.variety[0]+g.variety[1], g.entropy[0]+g.entropy[1], g.cuts/2)
}

func (c *clues) reset() { c.before, c.after = c.before[:0], c.after[:0] }

// pool runs the module on a batch's features.
func (b *boundary) pool(t *nn.Tape, x *nn.Tensor, in *input) *nn.Tensor {
	tensor := func(data []float32) *nn.Tensor {
		return &nn.Tensor{Rows: x.Rows, Cols: nn.Clues, Data: data, Fixed: nn.Clues}
	}
	return b.Forward(t, x, in.batch, tensor(in.clues.before), tensor(in.clues.after))
}
