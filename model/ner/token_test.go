package ner

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/internal/nn"
)

func TestTokenize(t *testing.T) {
	for text, want := range map[string]string{
		"PO-2024x  O'Neil & Müller":    "PO|-|2024|x|O|'|Neil|&|Müller",
		"向ABC公司付１２０元。":                 "向|ABC|公|司|付|１２０|元|。",
		"\ufeffJose\u0301\u00a0€5\xff": "Jose\u0301|€|5|\xff",
		" \r\n":                        "",
	} {
		var got []string
		for _, token := range Tokenize(text) {
			got = append(got, text[token.Start:token.End])
		}
		assert.Equal(t, want, strings.Join(got, "|"))
	}
}

func TestTokensKnowTheirCaseAndGaps(t *testing.T) {
	tokens := Tokenize("acme Acme\tＡＣＭＥ\r\naCme.")
	for i, want := range []letterCase{lower, title, upper, mixed} {
		assert.Equal(t, tokens[0].hash, tokens[i].hash)
		assert.Equal(t, want, tokens[i].letterCase)
		assert.Equal(t, []gap{oneSpace, wideGap, lineBreak, noGap}[i], tokens[i].after)
		assert.Equal(t, tokens[i].after, tokens[i+1].before)
	}
}

func TestAccentsMayBeComposedOrNot(t *testing.T) {
	composed, decomposed := Tokenize("M\u00fcller")[0], Tokenize("Mu\u0308ller")[0]
	composed.End++
	assert.Equal(t, composed, decomposed)
}

func TestLexiconMatches(t *testing.T) {
	l, err := (&Lexicon{
		Vectors: [][]float32{{1}, {2}, {3}, {4}, {5}, {6}},
		Entries: []Entry{
			{Text: "Apple", Row: 0}, {Text: "apple", Row: 1}, {Text: "New York City", Row: -1, Classes: 2},
			{Text: "南京", Row: 2, Cost: 6}, {Text: "南京市", Row: 3, Cost: 7}, {Text: "市长", Row: 4, Cost: 6},
			{Text: "长江", Row: 5, Cost: 6}, {Text: "长江", Row: -1, Classes: 1},
		},
	}).compile()
	require.NoError(t, err)
	tokens := Tokenize("APPLE apple new york city 南京市长江 new york")
	matches := make([]match, len(tokens))
	l.match(matches, tokens)
	var own, word []int32
	var classes []uint64
	for _, m := range matches {
		own, word, classes = append(own, m.own), append(word, m.word), append(classes, m.classes)
	}
	assert.Equal(t, []int32{0, 1, -1}, own[:3])
	assert.Equal(t, []int32{1, 1, -1, -1, -1, 3, 3, 3, 5, 5, -1, -1}, word)
	assert.Equal(t, []uint64{0, 0, 2, 2 << 10, 2 << 20, 0, 0, 0, 1, 1 << 20, 0, 0}, classes)
	assert.Equal(t, []nn.Position{nn.End, nn.Begin}, []nn.Position{matches[7].position, matches[8].position})
}
