package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"sealbook/model"
	"sealbook/model/corpus"
)

func TestHalfANameIsHalfALeak(t *testing.T) {
	r := compare(
		set{Labels: map[string]string{"PER": "PERSON"}}, map[string][]string{"PERSON": {"PERSON"}},
		[]corpus.Example{{Text: "Ana Roe, Bo, $5", Entities: []corpus.Span{{Start: 0, End: 8, Label: "PER"}}}},
		[][]model.Entity{{
			{Type: "PERSON", Text: "Ana", Start: 0, End: 3},
			{Type: "PERSON", Text: "Bo", Start: 9, End: 11},
			{Type: "MONEY", Text: "$5", Start: 13, End: 15},
		}},
	)
	assert.Equal(t, counts{right: 3, wanted: 6, given: 5}, r.total)
	assert.Equal(t, []string{`PERSON "Ana Roe, [Bo], $5"`}, r.extra)
}
