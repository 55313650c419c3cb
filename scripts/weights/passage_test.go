package main

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/model/corpus"
)

func testJudge(t *testing.T) *nameJudge {
	g, err := parseTemplates()
	require.NoError(t, err)
	words := strings.Fields("service fee pay a b c d e f Service Fee Pay Zorvex")
	return newNameJudge(newEnglish(&vectorTable{words: words, rows: make([]int, len(words))}), g)
}

func TestEditsKeepLabelsInPlace(t *testing.T) {
	p := split(corpus.Example{Text: "to Ana Roe, 12", Entities: []corpus.Span{
		{Start: 3, End: 6, Label: "INNER"}, {Start: 3, End: 10, Label: "PERSON"},
	}})
	w := writer{rng: rand.New(rand.NewPCG(1, 1))}
	example := w.swapRunes(p, map[rune]rune{'o': 'ö'}, 1).example()
	assert.Equal(t, corpus.Example{Text: "tö Ana Röe, 12", Entities: []corpus.Span{{Start: 4, End: 12, Label: "PERSON"}}}, example)
}

func TestPlainTextIsLabelledOnlyWhereItIsClear(t *testing.T) {
	text := passage{{Text: "The Buyer owes Zorvex Labs, Inc. in Delaware a Service Fee of $40 through Zorvex."}}
	assert.Equal(t,
		"The Buyer owes [Zorvex Labs, Inc|ORGANIZATION]. in [Delaware|LOCATION] a Service Fee of [$40|?] through [Zorvex|?].",
		testJudge(t).markNames(text.mark(englishValue, unsure), nil).String())
}

func TestConventionsAreReconciled(t *testing.T) {
	judge := testJudge(t)
	for want, pieces := range map[string]passage{
		"Mr. [Roe|PERSON]":           {{Text: "Mr. Roe", Label: "PERSON"}},
		"Borrower":                   {{Text: "Borrower", Label: "PERSON"}},
		"[Ana Roe|PERSON]":           {{Text: "Ana", Label: "PERSON"}, {Text: " "}, {Text: "Roe", Label: "PERSON"}},
		"@[roe|?]":                   {{Text: "@"}, {Text: "roe", Label: "PERSON"}},
		"[浙江省义乌市|ADDRESS]":           {{Text: "浙江省", Label: "ADDRESS"}, {Text: "义乌市", Label: "ADDRESS"}},
		"the [Netherlands|LOCATION]": {{Text: "the Netherlands", Label: "LOCATION"}},
	} {
		var got passage
		for _, piece := range pieces {
			got = labelledSet{partial: true}.reconcile(got, piece.Text, piece.Label, judge)
		}
		assert.Equal(t, want, got.String())
	}
}
