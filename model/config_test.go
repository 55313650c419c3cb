package model

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/internal/entity"
)

func readConfig(t *testing.T, text string) (Config, error) {
	path := filepath.Join(t.TempDir(), "config.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return ReadConfig(path)
}

func TestConfig(t *testing.T) {
	config, err := readConfig(t, `
patterns:
  - {type: PART, regex: 'P/N (?P<value>\d+)'}
  - {type: BADGE, regex: '\b\d{5}\b', context: [Badge]}
terms:
  - {type: PROJECT, values: [Blue Heron, 青鸟计划]}
  - {type: PROJECT, values: [MINT], match_case: true}
fields:
  - {name: '*margin', type: MARGIN}
  - {name: Public, ignore: true}
allow: [Info@Example.org]
allow_patterns: ['.*@example\.net']
`)
	require.NoError(t, err)
	base := new(Detector)
	d, err := base.With(config)
	require.NoError(t, err)
	assert.Equal(t, []string{
		"P/N ⟦PART 42⟧, 11111, badge ⟦BADGE 22222⟧",
		"⟦PROJECT blue  heron⟧, Blue Herons, 的⟦PROJECT 青鸟计划⟧, ⟦PROJECT MINT⟧ mint",
		"⟦MARGIN high⟧",
		"b@example.org",
		"info@example.org x@example.net ⟦EMAIL_ADDRESS a@example.org⟧",
		"⟦PROJECT Blue Heron⟧ ⟦ORGANIZATION Ltd⟧",
	}, annotateRecord(d,
		Field{Text: "P/N 42, 11111, badge 22222"},
		Field{Text: "blue  heron, Blue Herons, 的青鸟计划, MINT mint"},
		Field{Label: "Gross Margin", Text: "high"},
		Field{Label: "public", Text: "b@example.org"},
		Field{Text: "info@example.org x@example.net a@example.org"},
		Field{Text: "Blue Heron Ltd", Kind: entity.Typed, Type: entity.Organization},
	))
	assert.Subset(t, d.Types(), []string{"PART", "BADGE", "PROJECT", "MARGIN"})
	assert.NotEqual(t, base.ID(), d.ID())
	assert.Empty(t, base.Detect("P/N 42"), "the parent is unchanged")
}

func TestBadConfigs(t *testing.T) {
	for text, cause := range map[string]string{
		`patterns: [{type: A, regex: 'secret(?=x)'}]`: "patterns, entry 1: bad regular expression",
		`patterns: [{type: A}]`:                       "regex is missing",
		`patterns: [{type: BODY, regex: x}]`:          "a type is up to 64",
		`patterns: [{type: A, regex: x, score: 2}]`:   "score",
		`terms: [{type: A}]`:                          "values are missing",
		`fields: [{name: a, type: A, ignore: true}]`:  "either a type or ignore",
		`term: []`:                    "field term not found",
		`allow: secret`:               "line 1",
		"allow: [a]\n---\nallow: [b]": "more than one",
	} {
		config, err := readConfig(t, text)
		if err == nil {
			_, err = new(Detector).With(config)
		}
		require.ErrorContains(t, err, cause, text)
		assert.NotContains(t, err.Error(), "secret")
	}
}
