package ner

import (
	"context"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"sealbook/model/corpus"
)

// marked reads an example written as "Ship to [PERSON Ann Lee]".
func marked(text string) corpus.Example {
	var e corpus.Example
	for {
		before, rest, found := strings.Cut(text, "[")
		if e.Text += before; !found {
			return e
		}
		inner, after, _ := strings.Cut(rest, "]")
		label, value, _ := strings.Cut(inner, " ")
		e.Entities = append(e.Entities, corpus.Span{Start: len(e.Text), End: len(e.Text) + len(value), Label: label})
		e.Text, text = e.Text+value, after
	}
}

// orders makes n lines of orders in both languages, with made-up names.
func orders(n int, seed uint64) []corpus.Example {
	rng := rand.New(rand.NewPCG(seed, 0))
	pick := func(choices string) string {
		words := strings.Fields(choices)
		return words[rng.IntN(len(words))]
	}
	name := func() string {
		return pick("Ba Ko Mi Ter Val Zu Dor Fen") + pick("ra lin dos ven mar tu") + pick("a o el is")
	}
	given := func() string { return pick("明 华 林 芳 杰 宁 远 安") }
	line := func() string {
		switch rng.IntN(4) {
		case 0:
			return "Ship to [PERSON " + name() + " " + name() + "] by Friday."
		case 1:
			return "Goods from [ORGANIZATION " + name() + " Ltd] were signed for by [PERSON " + name() + "]."
		case 2:
			return "请联系[PERSON " + pick("王 李 张 陈") + given() + "]收货。"
		}
		return "货物由[ORGANIZATION " + given() + given() + "公司]发出。"
	}
	examples := make([]corpus.Example, n)
	for i := range examples {
		examples[i] = marked(line() + "\n" + line())
	}
	return examples
}

func smallConfig() Config {
	c := DefaultConfig()
	c.Embedding, c.Hidden, c.Layers, c.Metric = 16, 16, 1, 8
	return c
}

func smallOptions(examples []corpus.Example) Options {
	return Options{Examples: Fixed(examples), Dev: orders(30, 2), Epochs: 4, Rate: 0.02, Workers: 2}
}

func newModel(t testing.TB, c Config, s Sources) *Model {
	t.Helper()
	m, err := New(c, s)
	require.NoError(t, err)
	return m
}

func trainOn(t testing.TB, c Config, s Sources) *Model {
	t.Helper()
	m := newModel(t, c, s)
	_, err := m.Train(t.Context(), smallOptions(s.Examples))
	require.NoError(t, err)
	return m
}

// shared is a trained model, with a lexicon, for the tests that do not change it.
var shared = sync.OnceValue(func() *Model {
	examples := orders(150, 1)
	m, err := New(smallConfig(), Sources{Examples: examples, Lexicon: &Lexicon{
		Entries: []Entry{{Text: "Ltd", Row: 0, Classes: 1}, {Text: "公司", Row: 1, Classes: 1, Cost: 5}},
		Vectors: [][]float32{{1, 0, 1}, {0, 1, 1}},
	}})
	if err == nil {
		_, err = m.Train(context.Background(), smallOptions(examples))
	}
	if err != nil {
		panic(err)
	}
	return m
})
