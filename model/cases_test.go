package model

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/internal/entity"
)

var mark = regexp.MustCompile(`⟦([A-Z0-9_]+) (.*?)⟧`)

// annotate writes a text with its entities in place, as the files in testdata do.
func annotate(text string, entities []Entity) string {
	var b strings.Builder
	done := 0
	for _, e := range entities {
		b.WriteString(text[done:e.Start] + "⟦" + e.Type + " " + e.Text + "⟧")
		done = e.End
	}
	return b.String() + text[done:]
}

// checkCases detects each line of a file, less its marks, and expects the marks back. ⏎ is a line break.
func checkCases(t *testing.T, d *Detector, path string) {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	for line := range strings.Lines(string(data)) {
		want := strings.ReplaceAll(strings.TrimSpace(line), "⏎", "\n")
		if want == "" || strings.HasPrefix(want, "# ") {
			continue
		}
		text := strings.ReplaceAll(mark.ReplaceAllString(strings.TrimSpace(line), "$2"), "⏎", "\n")
		if got := annotate(text, d.Detect(text)); got != want {
			t.Errorf("\nwant %s\n got %s", want, got)
		}
	}
}

func TestPatterns(t *testing.T) { checkCases(t, new(Detector), "testdata/patterns.txt") }

func TestLabelIsContext(t *testing.T) {
	for _, c := range []struct{ label, text, want string }{
		{"invoiceNo", "77", "⟦DOCUMENT_NUMBER 77⟧"},
		{"CONTACT_PHONE", "5550147", "⟦PHONE_NUMBER 5550147⟧"},
		{"Unit price (EUR)", "12", "⟦MONEY 12⟧"},
		{"联系电话", "６２３４５６７８", "⟦PHONE_NUMBER ６２３４５６７８⟧"},
		{"order_date", "20260301", "⟦DATE_TIME 20260301⟧"},
		{"March 2026", "5550147", "5550147"},
		{"line", "2000", "2000"},
	} {
		found := new(Detector).DetectRecords([][]Field{{{Label: c.label, Text: c.text}}})
		assert.Equal(t, c.want, annotate(c.text, found[0]), c.label)
	}
}

func TestDefault(t *testing.T) {
	d, err := Default()
	require.NoError(t, err)
	checkCases(t, d, "testdata/default.txt")

	name := func(text string) Field { return Field{Text: text, Kind: entity.Name, Type: entity.Person} }
	assert.Equal(t, []string{"⟦ORGANIZATION Maria Gonzalez Ltd⟧", "⟦PERSON Maria Gonzalez⟧"},
		annotateRecord(d, name("Maria Gonzalez Ltd"), name("Maria Gonzalez")))

	found := d.Detect(strings.Repeat("the boxes were packed and sent. ", 4000) + "Signed by Anna Berg.")
	require.NotEmpty(t, found)
	assert.Equal(t, "Anna Berg", found[len(found)-1].Text)
}

func BenchmarkDetect(b *testing.B) {
	d, err := Default()
	require.NoError(b, err)
	texts, err := backgroundTexts()
	require.NoError(b, err)
	b.SetBytes(int64(len(strings.Join(texts, ""))))
	for b.Loop() {
		d.DetectTexts(texts)
	}
}
