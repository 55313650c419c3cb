package grammar

import (
	"math/rand/v2"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func parse(text string) (*Grammar, error) {
	return Parse(fstest.MapFS{"en/rules.txt": {Data: []byte(text)}})
}

func TestExpand(t *testing.T) {
	const rules = "@@name PERSON\nada_quill\n@firm ORGANIZATION\n{name} Ltd\n@halves\n{x|x}{y|y}\n@text\n"
	for template, want := range map[string][]Piece{
		`{name}`:            {{"ada quill", "PERSON"}},
		`{firm}`:            {{"ada quill Ltd", "ORGANIZATION"}},
		`{^en.name}`:        {{"ADA QUILL", "PERSON"}},
		`{~halves}`:         {{"Xy", ""}},
		`{MONEY:{07-07}.5}`: {{"07.5", "MONEY"}},
		`{name*2-2}`:        {{"ada quill", "PERSON"}, {"ada quill", "PERSON"}},
		`{0*no|a\pb\n}`:     {{"a|b\n", ""}},
	} {
		g, err := parse(rules + template)
		require.NoError(t, err, template)
		assert.Equal(t, want, g.Expand("en.text", rand.New(rand.NewPCG(1, 1))), template)
	}
}

func TestWeights(t *testing.T) {
	g, err := parse("@@text\n3*a")
	require.NoError(t, err)
	g.Add("en.text", "b", 1)
	assert.Equal(t, []string{"a", "b"}, g.Literals("en.text"))
	rng, counts := rand.New(rand.NewPCG(1, 1)), map[string]int{}
	for range 4000 {
		counts[Text(g.Expand("en.text", rng))]++
	}
	assert.InDelta(t, 3000, counts["a"], 100)
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"hello":    "en/rules.txt:1: text before the first rule",
		"@a\n{b":   "en/rules.txt:2: unclosed brace",
		"@a\n\nb}": "en/rules.txt:3: unopened brace",
		"@a\n{}":   "en/rules.txt:2: empty braces",
	} {
		_, err := parse(text)
		assert.ErrorContains(t, err, want)
	}
	g, err := parse("@a\n{b}{zh.c}")
	require.NoError(t, err)
	assert.EqualError(t, g.Check(), "undefined rules: en.b, zh.c")
}
