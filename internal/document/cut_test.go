package document

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/htmlindex"
)

func encodeAs(encoding, text string) string {
	enc, _ := htmlindex.Get(encoding)
	encoded, err := enc.NewEncoder().String(text)
	if err != nil {
		panic(err)
	}
	return encoded
}

func utf16File(text string) string { return encodeAs("utf-16le", byteOrderMark+text) }

func TestRedactionKeepsTheSyntax(t *testing.T) {
	for _, c := range []struct {
		name, content, want string
		values              []string
	}{
		{"a.txt", "\ufeffAnn met Bob", "\ufeff[X_1] met [X_2]", []string{"Ann", "Bob"}},
		{"a.json", `["\t\u0041nn\n", "Ann"]`, `["\t[X_1]\n", "[X_1]"]`, []string{"Ann"}},
		{"a.json", `[-12.5, 412.57]`, `["[X_1]", 499.97]`, []string{"12.5"}},
		{"a.csv", "note,size\n\"a \"\"Ann\"\" b\",-12 kg\n", "note,size\n\"a \"\"[X_1]\"\" b\",[X_2]\n", []string{"Ann", "12 kg"}},
		{"a.json", `[-12]`, `["[X_2]"]`, []string{"-", "12"}},
		{"a.csv", "note,size\nx,-12\n", "note,size\nx,[X_2]\n", []string{"-", "12"}},
		{"a.xml", `<a b="&lt;A&#110;n&gt;">x<![CDATA[Ann]]></a>`, `<a b="&lt;[X_1]&gt;">x<![CDATA[[X_1]]]></a>`, []string{"Ann"}},
		{"a.xml", `<a>A<![CDATA[nn<Bo]]>b</a>`, `<a>[X_1]<![CDATA[<[X_2]]]></a>`, []string{"Ann", "Bob"}},
		{"a.xml", `<a><![CDATA[Ann]>]]></a>`, `<a><![CDATA[[X_1] ]>]]></a>`, []string{"Ann"}},
		{"a.xml", "<?by Ann?><a>1\r\nAnn<!--Ann--></a>", "<?by [X_1]?><a>1\r\n[X_1]<!--[X_1]--></a>", []string{"Ann"}},
		{"a.edi", "UNH+1'FTX+AAI+++?+O?'Ne\r\nill?:'UNT+3+1'", "UNH+1'FTX+AAI+++?+[X_1]?:'UNT+3+1'", []string{"O'Neill"}},
		{"a.edi", "UNA_|.\\ ~UNH|1~FTX|AAI|||Ann~UNT|3|1~", "UNA_|.\\ ~UNH|1~FTX|AAI|||[X 1]~UNT|3|1~", []string{"Ann"}},
	} {
		r, records := read(t, c.name, c.content, Options{})
		assert.Equal(t, c.want, redact(t, r, records, finding(c.values...)))
	}
}

func TestEncodings(t *testing.T) {
	const chinese, western = "供应商,备注\n宁波海通,请联系𠀀张三\n", "Supplier;Note\nMüller;5 € for Zoë\n"
	const declared = `<?xml version="1.0" encoding="GBK"?><a>请联系张三</a>`
	for _, c := range []struct{ name, text, encoding, option, value string }{
		{"a.csv", byteOrderMark + chinese, "utf-16le", "", "张三"},
		{"a.csv", byteOrderMark + chinese, "utf-16be", "gb18030", "张三"},
		{"a.csv", chinese, "gb18030", "GB18030", "张三"},
		{"a.csv", western, "windows-1252", "cp1252", "Zoë"},
		{"a.json", `{"note": "乗 张三"}`, "gbk", "gbk", "张三"}, // 乗 ends in a backslash's byte
		{"a.xml", declared, "gbk", "", "张三"},
		{"a.edi", "UNB+UNOE:3'UNH+1'FTX+AAI+++для Ольги'UNT+3+1'", "iso-8859-5", "", "Ольги"},
		{"a.edi", "UNB+UNOW:4'UNH+1'FTX+AAI+++it’s Zoë 'UNT+3+1'", "windows-1252", "", "Zoë"},
	} {
		clean, records := read(t, c.name, byteOrderMark+Decode("utf-8", []byte(c.text)), Options{})
		want := Decode("utf-8", []byte(redact(t, clean, records, finding(c.value))))
		require.Contains(t, want, "[X_1]")

		r, records := read(t, c.name, encodeAs(c.encoding, c.text), Options{Encoding: c.option})
		assert.Equal(t, c.encoding, r.Encoding())
		assert.Equal(t, want, Decode(r.Encoding(), []byte(redact(t, r, records, finding(c.value)))))
	}
}
