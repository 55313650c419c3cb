package presidio_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/internal/server/presidio"
)

const (
	text = "😀 李明 Ann Lee 0123"
	key  = "sixteen byte key"
)

// anonymize takes spans written as "TYPE start end score, ...".
func anonymize(t *testing.T, spans, operators string) (*presidio.Rewrite, error) {
	var results []string
	for span := range strings.SplitSeq(spans, ",") {
		f := strings.Fields(span)
		results = append(results, fmt.Sprintf(`{"entity_type": %q, "start": %s, "end": %s, "score": %s}`, f[0], f[1], f[2], f[3]))
	}
	body := fmt.Sprintf(`{"text": %q, "analyzer_results": [%s], "anonymizers": {%s}}`, text, strings.Join(results, ","), operators)
	return presidio.Anonymize(parse[presidio.AnonymizeRequest](t, body))
}

func TestAnonymize(t *testing.T) {
	for _, c := range []struct{ spans, operators, want string }{
		{"P 2 4 1, N 13 17 1", ``, "😀 <P> Ann Lee <N>"},
		{"P 2 4 1, N 13 17 1", `"P": {"type": "keep"}, "DEFAULT": {"type": "redact"}`, "😀 李明 Ann Lee "},
		{"P 2 4 1", `"P": {"type": "replace", "new_value": "某人甲"}`, "😀 某人甲 Ann Lee 0123"},
		{"P 2 4 1", `"P": {"type": "mask", "masking_char": "＊", "chars_to_mask": 1, "from_end": true}`, "😀 李＊ Ann Lee 0123"},
		{"N 13 17 1", `"N": {"type": "mask", "masking_char": "*", "chars_to_mask": 99}`, "😀 李明 Ann Lee ****"},
		{"P 5 8 1, P 9 12 1", ``, "😀 李明 <P> 0123"},
		{"P 5 10 1, P 7 12 1", ``, "😀 李明 <P> 0123"},
		{"P 5 12 0.1, L 9 12 1", ``, "😀 李明 <P> 0123"},
		{"L 5 12 0.9, P 5 12 0.5", ``, "😀 李明 <L> 0123"},
		{"P 5 8 1, L 5 12 1, P 7 12 1", ``, "😀 李明 <P> 0123"},
		{"P 5 12 1, N 9 17 1", ``, "😀 李明 <P><N>"},
		{"P 2 3 1, P 3 4 1", ``, "😀 <P><P> Ann Lee 0123"},
	} {
		got, err := anonymize(t, c.spans, c.operators)
		require.NoError(t, err)
		assert.Equal(t, c.want, got.Text, c.spans)
		for _, item := range got.Items {
			assert.Equal(t, item.Text, string([]rune(got.Text)[item.Start:item.End]))
		}
	}
}

func TestHashIsSalted(t *testing.T) {
	hash := func(options string) string {
		got, err := anonymize(t, "N 13 17 1", `"N": {"type": "hash"`+options+`}`)
		require.NoError(t, err)
		return got.Items[0].Text
	}
	assert.NotEqual(t, hash(""), hash(""))
	assert.Len(t, hash(`, "hash_type": "sha512"`), 128)
	assert.Equal(t, "316fa4a1559654a97ef0960f5617066c9479175370e71270c0615ce9573133bb", hash(`, "salt": "`+key+`"`))
}

func TestDecrypt(t *testing.T) {
	decrypt := func(text, results, key string) (*presidio.Rewrite, error) {
		body := fmt.Sprintf(`{"text": %q, "anonymizer_results": %s, "deanonymizers": {"DEFAULT": {"type": "decrypt", "key": %q}}}`, text, results, key)
		return presidio.Deanonymize(parse[presidio.DeanonymizeRequest](t, body))
	}
	encrypted, err := anonymize(t, "P 2 4 1, N 13 17 1", `"DEFAULT": {"type": "encrypt", "key": "`+key+`"}`)
	require.NoError(t, err)
	assert.NotContains(t, encrypted.Text, "李明")
	items, err := json.Marshal(encrypted.Items)
	require.NoError(t, err)
	got, err := decrypt(encrypted.Text, string(items), key)
	require.NoError(t, err)
	assert.Equal(t, text, got.Text)

	// Presidio 2.2.366 encrypted this one.
	const theirs, whole = "n2gV7YvDDdzTFIC7aLX6XaLhFDyXP6v8Ds8kUP9e_gQ=", `[{"entity_type": "P", "start": 0, "end": 44}]`
	got, err = decrypt(theirs, whole, key)
	require.NoError(t, err)
	assert.Equal(t, "李明", got.Text)
	_, err = decrypt(theirs, whole, "another 16 bytes")
	assert.ErrorContains(t, err, "not encrypted with this key")
}

func TestAnonymizeRefuses(t *testing.T) {
	for _, c := range []struct{ spans, operator, want string }{
		{"P 2 18 1", `"type": "keep"`, "text length is only 17"},
		{"P 4 2 1", `"type": "keep"`, "must be smaller than end"},
		{"P -1 2 1", `"type": "keep"`, "must be positive"},
		{"P null 2 1", `"type": "keep"`, "must contain start"},
		{"P 2 4 null", `"type": "keep"`, "must contain score"},
		{"P 2 4 1", `"type": "custom"`, "Invalid operator class 'custom'"},
		{"P 2 4 1", `"type": "mask", "masking_char": "**", "chars_to_mask": 1`, "must be a character"},
		{"P 2 4 1", `"type": "mask", "masking_char": "*"`, "Expected parameter chars_to_mask"},
		{"P 2 4 1", `"type": "hash", "hash_type": "md5"`, "not in range"},
		{"P 2 4 1", `"type": "hash", "salt": "short"`, "at least 16 bytes"},
		{"P 2 4 1", `"type": "encrypt", "key": "short"`, "128, 192 or 256 bits"},
	} {
		_, err := anonymize(t, c.spans, `"P": {`+c.operator+`}`)
		assert.ErrorContains(t, err, c.want)
	}
}
