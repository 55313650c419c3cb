package rules

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// What the patterns find is tested through the resolver, in package model.

func TestEveryRuleCanBeReached(t *testing.T) {
	g := builtin()
	require.LessOrEqual(t, len(g.rules), 64, "a rule needs a bit in byToken")
	require.LessOrEqual(t, len(g.cues), 64)
	for _, r := range g.rules {
		assert.NotEmpty(t, r.first, r.typ)
	}
}

// A check must notice any one wrong digit.
func TestCheckDigits(t *testing.T) {
	for value, passes := range map[string]func([]byte) bool{
		"5555555555554444":       passesLuhn,
		"4006381333931":          passesGS1,
		"GB82WEST12345698765432": passesIBAN,
		"5493001KJTIIGC8Y1R12":   passesLEI,
		"11010519491231002X":     passesResidentID,
		"91350100M000100Y43":     passesCreditCode,
		"CSQU3054383":            passesContainer,
	} {
		assert.True(t, passes([]byte(value)), value)
		for i := range value {
			if wrong := []byte(value); digit.has(wrong[i]) {
				wrong[i] = '0' + (wrong[i]-'0'+1)%10
				assert.False(t, passes(wrong), "%s", wrong)
			}
		}
	}
}

func checkMatches(t *testing.T, text, label string) {
	for _, m := range Find(nil, text, label) {
		require.True(t, 0 <= m.Start && m.Start < m.End && m.End <= len(text), "%+v in %q", m, text)
		if utf8.ValidString(text) {
			require.True(t, utf8.ValidString(text[m.Start:m.End]), "%+v in %q", m, text)
		}
	}
}

func TestMatchesLieInsideTheText(t *testing.T) {
	parts := strings.Split("1|20|2026|0044|4111|.|,|-|/|:|(|)|+|@| | |\n|$|€|元|年|月|日|号|一|十|"+
		"１|－|é|\u200b|\xff|tel|no|invoice|DE89|AB|March|kg|password|http://|%", "|")
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var text strings.Builder
		for range 1 + rng.IntN(12) {
			text.WriteString(parts[rng.IntN(len(parts))])
		}
		checkMatches(t, text.String(), parts[rng.IntN(len(parts))])
	}
}

const (
	englishSample = `Dear Ms Okafor, thank you for order PO-88213 of 14 July 2027. We will ship 1,200 pcs on 12 pallets from our plant, and the
carrier will confirm the booking once the goods have been inspected and cleared. The total of EUR 9.876,50 is due within 30 days to IBAN
DE89 3704 0044 0532 0130 00. If anything in the enclosed terms is unclear, please call +44 20 7946 0555 or write to sales@example.org.
`
	chineseSample = `根据双方签订的采购合同（合同编号：HT-2026-001），我公司将于2026年3月1日前发货500箱，货款合计人民币12.5万元。` +
		`请贵公司在收到货物后及时验收，如有质量问题，应当在十个工作日内以书面形式提出，逾期视为验收合格。联系电话：13900139000。`
)

func FuzzFind(f *testing.F) {
	f.Add(englishSample, "")
	f.Add(chineseSample, "备注")
	f.Fuzz(checkMatches)
}

func BenchmarkFind(b *testing.B) {
	for name, sample := range map[string]string{"english": englishSample, "chinese": chineseSample, "numbers": "12 3.50 2026-03-01 77012 "} {
		b.Run(name, func(b *testing.B) {
			text := strings.Repeat(sample, 50)
			b.SetBytes(int64(len(text)))
			var found []Match
			for b.Loop() {
				found = Find(found[:0], text, "")
			}
		})
	}
}

// The grammar is built before the first result of every command.
func BenchmarkGrammar(b *testing.B) {
	for b.Loop() {
		newGrammar()
	}
}
