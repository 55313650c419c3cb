package main

import (
	"math/rand/v2"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"sealbook/internal/entity"
	"sealbook/scripts/weights/grammar"
)

// A writer makes training text: new, or real and varied.
type writer struct {
	grammar *grammar.Grammar
	chinese *chinese
	rng     *rand.Rand
}

func (w *writer) chance(p float64) bool { return w.rng.Float64() < p }

func (w *writer) expand(rule string) passage { return passage{}.join(w.grammar.Expand(rule, w.rng)) }

// replaceNames swaps each name for another of its type with probability p, so
// that the network learns from the context and not the name.
func (w *writer) replaceNames(text passage, language string, p float64) passage {
	var out passage
	for _, piece := range text {
		rule := map[string]string{entity.Person: "P", entity.Organization: "O", entity.Location: "L"}[piece.Label]
		if rule == "P" && language == "en" && !strings.Contains(piece.Text, " ") {
			rule = []string{"PF", "PL"}[w.rng.IntN(2)]
		}
		if rule != "" && w.chance(p) {
			out = out.join(w.expand(language + "." + rule))
		} else {
			out = out.with(piece.Text, piece.Label)
		}
	}
	return out
}

// replaceWords swaps ordinary Chinese words for others of the same part of
// speech, which stretches a few thousand sentences over the whole dictionary.
func (w *writer) replaceWords(text passage, p float64) passage {
	var out passage
	for _, piece := range text {
		if piece.Label != "" {
			out = out.with(piece.Text, piece.Label)
			continue
		}
		var changed strings.Builder
		for rest := []rune(piece.Text); len(rest) > 0; {
			n := min(4, len(rest))
			for n > 1 && w.chinese.tags[string(rest[:n])] == "" {
				n--
			}
			word := string(rest[:n])
			if rule := templatedTags[w.chinese.tags[word]]; n > 1 && rule != "" && w.chance(p) {
				word = grammar.Text(w.grammar.Expand("zh."+rule, w.rng))
			}
			changed.WriteString(word)
			rest = rest[n:]
		}
		out = out.with(changed.String(), "")
	}
	return out
}

var misread = map[rune]rune{'O': '0', '0': 'O', 'I': '1', 'l': '1', '1': 'l', 'S': '5', 'B': '8', 'e': 'c', ',': '.', 'N': 'M', 'D': 'O'}

// roughenEnglish now and then changes the case, wraps the lines or misreads letters as OCR does.
func (w *writer) roughenEnglish(text passage) passage {
	switch roll := w.rng.Float64(); {
	case roll < 0.04:
		return text.edit(strings.ToUpper)
	case roll < 0.07:
		return text.edit(strings.ToLower)
	case roll < 0.12:
		return w.swapRunes(text, map[rune]rune{' ': '\n'}, 0.1)
	case roll < 0.15:
		return w.swapRunes(text, misread, 0.06)
	}
	return text
}

var narrowPunctuation = map[rune]rune{'，': ',', '：': ':', '（': '(', '）': ')', '；': ';', '“': '"', '”': '"'}

// roughenChinese now and then changes the script, or the width of digits or punctuation.
func (w *writer) roughenChinese(text passage) passage {
	switch roll := w.rng.Float64(); {
	case roll < 0.07:
		return w.swapRunes(text, w.chinese.traditional, 1)
	case roll < 0.13:
		return w.swapRunes(text, narrowPunctuation, 1)
	case roll < 0.16:
		return w.swapRunes(text, map[rune]rune{'，': ' ', '。': ' '}, 1)
	case roll < 0.20 && !strings.ContainsFunc(grammar.Text(text), unicode.IsSpace):
		return text.edit(width.Widen.String)
	}
	return text
}

func (w *writer) swapRunes(text passage, swaps map[rune]rune, p float64) passage {
	return text.edit(func(s string) string {
		return strings.Map(func(r rune) rune {
			if other, found := swaps[r]; found && w.chance(p) {
				return other
			}
			return r
		}, s)
	})
}
