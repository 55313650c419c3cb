package wordpiece

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// spelled lists each token as its piece, "=" and the text that it covers.
func spelled(t *Tokenizer, text string) string {
	var parts []string
	for _, token := range t.Tokenize(nil, text) {
		parts = append(parts, t.Vocabulary[token.ID]+"="+text[token.Start:token.End])
	}
	return strings.Join(parts, " ")
}

func TestTokensKeepTheirPlace(t *testing.T) {
	vocabulary := strings.Fields("[UNK] [CLS] [SEP] ship ##ping ##p mu ##ller $ 5 . 上 海 a ##a [ ] sep")
	uncased, err := New(vocabulary, Options{Lowercase: true, StripAccents: true})
	require.NoError(t, err)
	for text, want := range map[string]string{
		"Shipping\tMüller":       "ship=Ship ##ping=ping mu=Mü ##ller=ller",
		"$5.上海a":                 "$=$ 5=5 .=. 上=上 海=海 a=a",
		"shipx ship":             "[UNK]=shipx ship=ship",
		"sh\u200bip\u00a0a\xff":  "ship=sh\u200bip a=a",
		"[SEP]":                  "[=[ sep=SEP ]=]",
		strings.Repeat("a", 101): "[UNK]=" + strings.Repeat("a", 101),
		" \n":                    "",
	} {
		require.Equal(t, want, spelled(uncased, text))
	}
	cased, err := New(vocabulary, Options{})
	require.NoError(t, err)
	require.Equal(t, "[UNK]=Ship ship=ship", spelled(cased, "Ship ship"))
}

func TestVocabularyNeedsTheSpecialPieces(t *testing.T) {
	_, err := New([]string{"[UNK]", "[CLS]"}, Options{})
	require.EqualError(t, err, "the vocabulary has no [SEP]")
}

func TestLearnKeepsFrequentWordsAndSharedEndings(t *testing.T) {
	texts := append(slices.Repeat([]string{"invoice 发票"}, 9), "packing loading sorting", "pals lapse pals spell")
	learned := Learn(texts, 100, Options{})
	require.Equal(t, "invoice=invoice 发=发 票=票 pa=pa ##ing=ing", spelled(learned, "invoice发票paing"))
	require.NotContains(t, learned.Vocabulary, "invoic")

	tight := Learn(texts, len(learned.Vocabulary)-1, Options{})
	require.Less(t, len(tight.Vocabulary), len(learned.Vocabulary))
	require.Contains(t, tight.Vocabulary, "invoice")
}
