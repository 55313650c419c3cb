package wordpiece

import (
	"maps"
	"slices"
	"sort"
	"strings"
)

// longestPiece bounds a learned piece, in characters.
const longestPiece = 16

// Learn returns a tokeniser for the texts. Its vocabulary holds every character
// that occurs twice, and as many longer pieces as fit in size.
func Learn(texts []string, size int, options Options) *Tokenizer {
	words := map[string]int{}
	for _, text := range texts {
		for w := range options.words(text) {
			if w.characters <= longestWord {
				words[string(w.text)]++
			}
		}
	}
	counts := countPieces(words)
	vocabulary := []string{"[PAD]", "[UNK]", "[CLS]", "[SEP]"}
	for _, piece := range slices.Sorted(maps.Keys(counts[1])) {
		if counts[1][piece] > 1 {
			vocabulary = append(vocabulary, piece)
		}
	}
	const lowest = 3
	threshold := lowest + sort.Search(1<<20, func(extra int) bool {
		return len(vocabulary)+len(frequentPieces(counts, lowest+extra)) <= size
	})
	t, _ := New(append(vocabulary, frequentPieces(counts, threshold)...), options) // it has the special pieces
	return t
}

// pieceCounts holds how often each piece occurs, by its length in characters.
type pieceCounts [longestPiece + 1]map[string]int

func countPieces(words map[string]int) *pieceCounts {
	var counts pieceCounts
	for length := range counts {
		counts[length] = map[string]int{}
	}
	for word, count := range words {
		runes := []rune(word)
		for start := range runes {
			for end := start + 1; end <= min(len(runes), start+longestPiece); end++ {
				counts[end-start][spell(runes[start:end], start > 0)] += count
			}
		}
	}
	return &counts
}

func spell(runes []rune, continues bool) string {
	if continues {
		return continuation + string(runes)
	}
	return string(runes)
}

// frequentPieces picks pieces from the longest down. A picked piece takes its
// occurrences from all of its parts, so those stay only if they occur elsewhere.
func frequentPieces(counts *pieceCounts, threshold int) []string {
	var picked []string
	taken := map[string]int{}
	for length := longestPiece; length > 1; length-- {
		for piece, count := range counts[length] {
			if count < threshold || count-taken[piece] < threshold {
				continue
			}
			picked = append(picked, piece)
			body, continues := strings.CutPrefix(piece, continuation)
			runes, own := []rune(body), count-taken[piece]
			for start := range runes {
				for end := start + 2; end <= len(runes) && end-start < length; end++ {
					taken[spell(runes[start:end], continues || start > 0)] += own
				}
			}
		}
	}
	slices.Sort(picked)
	return picked
}
