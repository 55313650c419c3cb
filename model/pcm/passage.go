package pcm

import (
	"slices"
	"strings"
	"unicode/utf8"

	"sealbook/internal/wordpiece"
	"sealbook/internal/wordstat"
)

// leastWords is the length below which a passage has no order worth learning.
const leastWords = 4

// passages cuts the texts into sequences of up to length tokens, each two
// segments that follow one another (equation 1). Short texts share a sequence.
func (e *Encoder) passages(texts []string, length int) []passage {
	var passages []passage
	var words [][]int32
	var sentenceEnds []int
	tokens, room := 0, length-3
	flush := func() {
		if len(words) >= leastWords {
			passages = append(passages, e.pair(words, sentenceEnds))
		}
		words, sentenceEnds, tokens = words[:0], sentenceEnds[:0], 0
	}
	for _, text := range e.wholeWords(texts) {
		for i, word := range text {
			word = word[:min(len(word), room)]
			if tokens+len(word) > room {
				flush()
			}
			words, tokens = append(words, word), tokens+len(word)
			if i == len(text)-1 || strings.Contains(".!?。！？；", e.tokenizer.Vocabulary[word[0]]) {
				sentenceEnds = append(sentenceEnds, len(words))
			}
		}
	}
	flush()
	return passages
}

// pair makes a passage whose second segment starts at the middle one of the sentences' ends.
func (e *Encoder) pair(words [][]int32, sentenceEnds []int) passage {
	second := 0
	if len(sentenceEnds) > 0 && e.config.Segments > 1 {
		second = sentenceEnds[(len(sentenceEnds)-1)/2]
	}
	p := passage{ids: []int32{int32(e.tokenizer.Classify)}}
	for i, word := range words {
		if i > 0 && i == second {
			p.ids = append(p.ids, int32(e.tokenizer.Separate))
			p.second = len(p.ids)
		}
		p.words, p.ids = append(p.words, [2]int{len(p.ids), len(p.ids) + len(word)}), append(p.ids, word...)
	}
	p.ids = append(p.ids, int32(e.tokenizer.Separate))
	return p
}

// wholeWords returns each text as words of token ids. WordPiece knows where the
// words of spaced scripts end; Chinese words are found from the texts' statistics.
func (e *Encoder) wholeWords(texts []string) [][][]int32 {
	// So many characters show the common words, and bound the memory for counting.
	const sample = 2 << 20
	ids, continues, runs := make([][]int32, len(texts)), make([][]bool, len(texts)), make([][]run, len(texts))
	var counted [][]uint64
	var tokens []wordpiece.Token
	size := 0
	for i, text := range texts {
		tokens = e.tokenizer.Tokenize(tokens[:0], text)
		for _, token := range tokens {
			ids[i], continues[i] = append(ids[i], int32(token.ID)), append(continues[i], token.Continues)
		}
		runs[i] = chineseRuns(text, tokens)
		for _, r := range runs[i] {
			if size += len(r.characters); size < sample {
				counted = append(counted, r.characters)
			}
		}
	}
	stats := wordstat.Count(counted)
	words := make([][][]int32, len(texts))
	for i := range texts {
		for _, r := range runs[i] {
			r.join(continues[i], stats)
		}
		for start, end := 0, 0; start < len(ids[i]); start = end {
			for end = start + 1; end < len(ids[i]) && continues[i][end]; {
				end++
			}
			words[i] = append(words[i], slices.Clip(ids[i][start:end]))
		}
	}
	return words
}

// A run is Chinese characters in a row, from the token first on.
type run struct {
	first      int
	characters []uint64
}

func chineseRuns(text string, tokens []wordpiece.Token) (runs []run) {
	for i, token := range tokens {
		r, _ := utf8.DecodeRuneInString(text[token.Start:])
		if !wordpiece.IsIdeograph(r) {
			continue
		}
		if n := len(runs); n == 0 || runs[n-1].first+len(runs[n-1].characters) < i {
			runs = append(runs, run{first: i})
		}
		last := &runs[len(runs)-1]
		last.characters = append(last.characters, uint64(r))
	}
	return runs
}

// join marks the characters that continue a word.
func (r run) join(continues []bool, stats map[uint64]wordstat.Stat) {
	for at, length := 0, 0; at < len(r.characters); at += length {
		rest := r.characters[at:]
		length = wordstat.Fine.WordAt(len(rest), func(n int) bool { return stats[wordstat.Key(rest[:n])].Word })
		for i := 1; i < length; i++ {
			continues[r.first+at+i] = true
		}
	}
}
