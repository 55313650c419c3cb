package document

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// without gives what is left of an EDI file after the erasure of some messages.
func without(r *Reader, records []*Record, erased ...int) string {
	m := NewMender(r.Format())
	out := m.Append(nil, records[0].Raw[:records[0].Preamble])
	for _, rec := range records {
		if slices.Contains(erased, rec.Number) {
			m.Skip()
		} else {
			out = m.Append(out, rec.Raw[rec.Preamble:])
		}
	}
	return string(m.Close(out))
}

func erasing(t *testing.T, content string, erased ...int) string {
	r, records := read(t, "", content, Options{})
	return without(r, records, erased...)
}

func TestEnvelopesAreWholeAfterAnErasure(t *testing.T) {
	const (
		isa          = "ISA|00||00||ZZ|A|ZZ|B|260312|0915|U|00401|000000017|0|P|>~\r\nGS|IN|A|B|20260312|0915|7|X|004010~\r\n"
		st1, st2     = "ST|810|1~\r\nSE|2|1~\r\n", "ST|810|2~\r\nSE|2|2~\r\n"
		iea          = "IEA|1|000000017~\r\n"
		unb, other   = "UNA:|.! ~UNB|UNOC:3|A|B|260312:0915|R1~", "UNA:+.? 'UNB+UNOC:3+C+D+260312:0915+R2'"
		a, b, c, d   = "UNH|1|ORDERS~UNT|2|1~", "UNH|2|ORDERS~UNT|2|2~", "UNH+3+ORDERS'UNT+2+3'", "UNH+4+ORDERS'UNT+2+4'"
		interchanges = unb + a + b + "UNZ|2|R1~" + other + c + d + "UNZ+2+R2'"
	)
	x12File := isa + st1 + st2 + "GE|2|7~\r\n" + iea
	assert.Equal(t, x12File, erasing(t, x12File))
	assert.Equal(t, isa+st2+"GE|1|7~\r\n"+iea, erasing(t, x12File, 1))
	assert.Equal(t, isa+st1+"GE|1|7~\r\n"+iea, erasing(t, x12File, 2))

	assert.Equal(t, unb+b+"UNZ|1|R1~"+other+c+"UNZ+1+R2'", erasing(t, interchanges, 1, 4))
	assert.Equal(t, unb+a+"UNZ|1|R1~"+other+c+d+"UNZ+2+R2'", erasing(t, interchanges, 2))
	assert.Equal(t, unb+a+b+"UNZ|2|R1~"+d+"UNZ+2+R2'", erasing(t, interchanges, 3))
}

func TestNoMessageIsClosedIntoAnotherSendersEnvelope(t *testing.T) {
	const message = "UNH+1+ORDERS'UNT+2+1'"
	file := "UNB+UNOC:3+A+B+1:1+R1'" + strings.Repeat(message, 2) + "UNZ+2+R1'UNB+UNOC:3+C+D+1:1+R2'" + strings.Repeat(message, 3) + "UNZ+3+R2'"
	assert.NotContains(t, erasing(t, file, 2, 3, 5), "UNZ")
	assert.True(t, strings.HasSuffix(erasing(t, file, 2, 3), message+"UNZ+3+R2'"))
}

func TestPreambles(t *testing.T) {
	for content, want := range map[string]int{
		"UNB+UNOC:3'UNH+1'UNT+2+1'UNH+2'UNT+2+2'":                   len("UNB+UNOC:3'"),
		"UNB+UNOC:3'UNG+A'UNH+1'UNT+2+1'UNE+1'UNG+B'UNH+2'UNT+2+2'": len("UNB+UNOC:3'"),
		"UNB+UNOC:3'UNH+1'UNT+2+1'UNZ+1'UNB+UNOC:3'UNH+2'UNT+2+2'":  0,
		"UNB+UNOC:3'UNH+1'UNT+2+1'":                                 0, // no other message needs it
		utf16File("{\"a\":1}\n{\"a\":2}\n"):                         2,
		utf16File("vendor,total\nAcme,1\nHolm,2"):                   0, // the header holds it
	} {
		_, records := read(t, "", content, Options{})
		assert.Equal(t, want, records[0].Preamble, "%q", content)
		assert.Zero(t, records[len(records)-1].Preamble)
	}
}
