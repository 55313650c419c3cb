package model

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/internal/document"
	"sealbook/internal/entity"
)

// annotateRecord detects one record, and returns its fields with their entities in place.
func annotateRecord(d *Detector, fields ...Field) []string {
	byField := make([][]Entity, len(fields))
	for _, e := range d.DetectRecords([][]Field{fields})[0] {
		byField[e.Field] = append(byField[e.Field], e)
	}
	texts := make([]string, len(fields))
	for i, f := range fields {
		texts[i] = annotate(f.Text, byField[i])
	}
	return texts
}

func TestKindsOfField(t *testing.T) {
	assert.Equal(t, []string{" ⟦MONEY 12⟧\n", " ", "a@example.org", "⟦EMAIL_ADDRESS a@example.org⟧"}, annotateRecord(new(Detector),
		Field{Text: " 12\n", Kind: entity.Typed, Type: entity.Money},
		Field{Text: " ", Kind: entity.Typed, Type: entity.Money},
		Field{Text: "a@example.org", Kind: entity.Structure},
		Field{Text: "a@example.org"},
	))
}

func TestValuesAreFoundWhereTheyRecur(t *testing.T) {
	typed := func(typ, text string) Field { return Field{Text: text, Kind: entity.Typed, Type: typ} }
	got := annotateRecord(new(Detector),
		Field{Text: "via OKAPI FREIGHT, not Okapi Freighters; an apple; 远帆发货; 77120, 771205, 77120.5; 12 of them"},
		typed(entity.Organization, "Okapi Freight"), typed(entity.Organization, "Apple"), typed(entity.Organization, "远帆"),
		typed(entity.DocumentNumber, "77120"), typed(entity.Quantity, "12"),
	)
	assert.Equal(t, "via ⟦ORGANIZATION OKAPI FREIGHT⟧, not Okapi Freighters; an apple; ⟦ORGANIZATION 远帆⟧发货; "+
		"⟦DOCUMENT_NUMBER 77120⟧, 771205, 77120.5; 12 of them", got[0])

	found := new(Detector).DetectRecords([][]Field{{typed(entity.Organization, "Okapi")}, {{Text: "Okapi"}}})
	assert.Empty(t, found[1], "records are independent")
}

func TestSureSpanLeavesTheRestOfAWeakOne(t *testing.T) {
	text := "7 Quay Road, a@example.org, Leith"
	spans := resolve(text, []span{
		{entity.Address, 0, len(text), 0.9, learned},
		{entity.EmailAddress, 13, 26, 1, matched},
		{entity.Quantity, 0, 6, 0.7, guessed},
	})
	assert.Equal(t, []span{
		{entity.Address, 0, 11, 0.9, learned},
		{entity.EmailAddress, 13, 26, 1, matched},
		{entity.Address, 28, 33, 0.9, learned},
	}, spans)
}

func TestLongTextIsReadAcrossItsPieces(t *testing.T) {
	for _, line := range []string{"tel 555 0147 and so on ", "电话62345678请回电"} {
		copies := 5 * pieceSize / len(line)
		found := new(Detector).Detect(strings.Repeat(line, copies))
		require.Len(t, found, copies)
		for _, e := range found {
			require.Equal(t, found[0].Text, e.Text)
		}
	}
}

func TestEntitiesAreWellFormed(t *testing.T) {
	d, err := Default()
	require.NoError(t, err)
	parts := strings.Split("Mara|Quill|Ltd|Road|北京市|有限公司|张伟|路|12|2026|号|年|$|.|,| | |\n|(|)|tel|March|é|\u200b|１|🚚|a@example.org", "|")
	rng := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		fields := make([]Field, 1+rng.IntN(3))
		for i := range fields {
			fields[i] = Field{Path: fmt.Sprint(i), Kind: entity.Kind(rng.IntN(6) % 3), Type: entity.Person}
			for range rng.IntN(20) {
				fields[i].Text += parts[rng.IntN(len(parts))]
			}
		}
		var last Entity
		found := d.DetectRecords([][]Field{fields})[0]
		for _, e := range found {
			require.True(t, e.Field > last.Field || e.Field == last.Field && e.Start >= last.End, "%+v after %+v", e, last)
			require.Equal(t, fields[e.Field].Text[e.Start:e.End], e.Text)
			require.True(t, e.Text != "" && utf8.ValidString(e.Text), "%+v", e)
			require.Contains(t, d.Types(), e.Type)
			last = e
		}
		require.Equal(t, found, d.DetectRecords([][]Field{fields})[0], "the cache changes nothing")
	}
}

func TestInCodePoints(t *testing.T) {
	fields := []Field{{Text: "致a@example.org和b@example.org"}, {Text: "é c@example.org"}}
	var offsets []int
	for _, e := range InCodePoints(fields, new(Detector).DetectRecords([][]Field{fields})[0]) {
		offsets = append(offsets, e.Start, e.End)
	}
	assert.Equal(t, []int{1, 14, 15, 28, 2, 15}, offsets)
}

func TestScanKeepsOrderAndEndsAtAFault(t *testing.T) {
	const lines = 5000
	var file strings.Builder
	for i := range lines {
		fmt.Fprintf(&file, "{\"note\": \"to u%d@example.org\"}\n", i+1)
	}
	r, err := document.NewReader(strings.NewReader(file.String()+"{\n"), "a.jsonl", document.Options{})
	require.NoError(t, err)
	seen := 0
	for s, fault := range new(Detector).Scan(context.Background(), r) {
		if err = fault; err == nil {
			seen++
			require.Equal(t, fmt.Sprintf("u%d@example.org", seen), s.Entities[0].Text)
		}
	}
	assert.Equal(t, lines, seen)
	assert.ErrorIs(t, err, document.ErrMalformed)
}
