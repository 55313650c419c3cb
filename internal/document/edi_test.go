package document

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func wrap(text string, width int) string {
	var out strings.Builder
	for ; len(text) > width; text = text[width:] {
		out.WriteString(text[:width] + "\r\n")
	}
	return out.String() + text
}

func TestEDIAsPartnersSendIt(t *testing.T) {
	x12File := strings.Replace(sample(t, "x12-810.edi"), "BIN*7*a*b~c>d~\n", "", 1)
	edifactFile := strings.Replace(sample(t, "edifact-invoic.edi"), "UNO+P1+1:list+13:text+5'a'b+cUNP+5+P1'\n", "", 1)
	for clean, changes := range map[string][][]string{
		x12File: {
			{"\n", ""}, {"~", ""}, {"~\n", "\r"}, {"~\n", "\r\n"}, {"\n", "\r\n\t"}, {"*", "|", "~", "\x1c"}, {"~\n", "…"},
			{"          ", "", "        *", "*"}, {"P*>~", "P*~"}, {"7731~", "7731"},
		},
		edifactFile: {{"\n", ""}, {"UNA:+,? '\n", ""}, {"? '\nUNB", "?'\nUNB"}, {"\n", " \r\n"}, {"?'", "'", "'\n", "~"}},
	} {
		_, records := read(t, "", clean, Options{})
		want := found(records)
		for _, change := range changes {
			_, records := read(t, "", strings.NewReplacer(change...).Replace(clean), Options{})
			assert.Equal(t, want, found(records), "%q", change)
			assert.Len(t, records, 2)
		}
		for width := 60; width <= 132; width++ {
			_, records := read(t, "", wrap(strings.ReplaceAll(clean, "\n", ""), width), Options{})
			assert.Equal(t, want, found(records), "wrapped at %d", width)
		}
	}
}

func TestRedactedISAKeepsItsWidth(t *testing.T) {
	r, records := read(t, "", sample(t, "x12-810.edi"), Options{})
	assert.Equal(t, 105, strings.Index(redact(t, r, records, typed), "~"))
	assert.Contains(t, redact(t, r, records, finding("HAITONG", "   ")), "*ZZ*[X_1]          *ZZ*")
}
