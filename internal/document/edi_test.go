package document

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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

// longEDI has a message with each note, and more than a window of plain messages between them.
func longEDI(charset string, notes ...string) string {
	message := func(note string) string { return "UNH+1'FTX+AAI+++" + note + "'UNT+3+1'\n" }
	var messages []string
	for _, note := range notes {
		messages = append(messages, message(note))
	}
	return "UNB+" + charset + ":3'" + strings.Join(messages, strings.Repeat(message(strings.Repeat("plain ", 100)), 2*chunkBytes/600))
}

func TestLongEDIDecodesByTheEncodingGivenAtItsStart(t *testing.T) {
	for _, c := range []struct{ charset, first, last, label, want string }{
		{"UNOC", "plain", "M\xfcller", "utf-8,windows-1252", "Müller"},
		{"UNOC", "plain", "Müller", "utf-8,windows-1252", "Müller"},
		{"UNOD", "plain", "\xa3\xf3d\xbc", "utf-8,iso-8859-2", "Łódź"},
		{"UNOD", "\xa3\xf3d\xbc", "SP\xd3\xa3KA", "iso-8859-2", "SPÓŁKA"}, // also valid as UTF-8
		{"UNOA", "plain", "Zo\xeb", "utf-8,windows-1252", "Zoë"},
		{"UNOA", "Zo\xeb", "张三", "utf-8,windows-1252", "张三"},
	} {
		text := longEDI(c.charset, c.first, c.last)
		r, err := NewReader(strings.NewReader(text), "a.edi", Options{})
		require.NoError(t, err)
		assert.Equal(t, c.label, r.Encoding())
		_, records := read(t, "a.edi", text, Options{})
		last := records[len(records)-1]
		assert.Contains(t, last.text, c.want)
		assert.Equal(t, last.text, Decode(r.Encoding(), last.Raw))
	}
}

func TestUndeclaredScriptLateInEDIIsRefused(t *testing.T) {
	for _, first := range []string{"plain", "Zo\xeb"} {
		r, err := NewReader(strings.NewReader(longEDI("UNOA", first, encodeAs("gbk", "张三"))), "a.edi", Options{})
		for err == nil {
			_, err = r.Next()
		}
		assert.ErrorIs(t, err, ErrEncoding)
		assert.ErrorContains(t, err, "--encoding")
	}
}
