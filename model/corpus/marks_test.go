package corpus

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func readMarkedText(t *testing.T, text string) ([]Example, error) {
	path := filepath.Join(t.TempDir(), "examples.txt")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return ReadMarked(path)
}

func TestMarksAndTheirRoundTrips(t *testing.T) {
	examples, err := readMarkedText(t, "\ufeffnothing here\r\n\r\n[Blue Heron](PROJECT) is [ late ]( STATE )\r启动【青鸟】（项目）\n")
	require.NoError(t, err)
	assert.Equal(t, []Example{
		{Text: "nothing here"},
		{Text: "Blue Heron is late", Entities: []Span{{0, 10, "PROJECT"}, {14, 18, "STATE"}}},
		{Text: "启动青鸟", Entities: []Span{{6, 12, "项目"}}},
	}, examples)

	for _, write := range []func(io.Writer, []Example) error{Write, WriteMarked} {
		var file bytes.Buffer
		require.NoError(t, write(&file, examples))
		again, err := readMarkedText(t, file.String())
		require.NoError(t, err)
		assert.Equal(t, examples, again)
	}
}

func TestBadMarks(t *testing.T) {
	for text, cause := range map[string]string{
		"ok\n[a](TWO WORDS)":         ":2: a label must be",
		"[](A)":                      "empty",
		"[a] (TYPE)":                 "space in the middle",
		"```json\n{\"text\": \"a\"}": ":2: this line is a JSON record",
		"a](A)":                      "not closed",
		"[a](A":                      "not closed",
		"[a [b](B)](A)":              "inside another",
	} {
		_, err := readMarkedText(t, text)
		assert.ErrorContains(t, err, cause, text)
	}
	_, err := readMarkedText(t, "see [this](https://example.org)")
	assert.NoError(t, err)
}
