package document

import (
	"encoding/json/jsontext"
	"path/filepath"
	"strings"
)

var extensions = map[string]string{
	".txt": Text, ".text": Text, ".md": Text, ".log": Text, ".eml": Text, ".html": Text, ".htm": Text,
	".json": JSON, ".jsonld": JSON, ".jsonl": JSONLines, ".ndjson": JSONLines,
	".csv": CSV, ".tsv": TSV, ".tab": TSV,
	".xlsx": XLSX, ".xlsm": XLSX, ".pdf": PDF, ".xml": XML, ".ubl": XML, ".x12": X12, ".edifact": EDIFACT,
}

func (s *source) formatByName() string { return extensions[strings.ToLower(filepath.Ext(s.name))] }

// foreignFiles are the starts of files that people may mistake for readable ones.
var foreignFiles = []struct{ magic, cause string }{
	{"\xd0\xcf\x11\xe0", "an old or password-protected Office file; save it as .xlsx without a password"},
	{"\x1f\x8b", "a gzip file; unpack it first"},
	{"\x89PNG", "an image; run OCR on it first"},
	{"\xff\xd8\xff", "an image; run OCR on it first"},
	{"II*\x00", "an image; run OCR on it first"},
	{"MM\x00*", "an image; run OCR on it first"},
	{`{\rtf`, "an RTF file; save it as text or PDF"},
}

// recogniseBinary gives the format of a file that is not text, and else "".
func recogniseBinary(s *source) (string, error) {
	head := string(s.raw[:min(len(s.raw), 64)])
	for _, file := range foreignFiles {
		if strings.HasPrefix(head, file.magic) {
			return "", s.fail(ErrUnsupported, "cannot read %s", file.cause)
		}
	}
	switch named := s.formatByName(); {
	case strings.HasPrefix(head, "PK\x03\x04"):
		return XLSX, nil
	case strings.HasPrefix(strings.TrimLeft(head, byteOrderMark+" \t\r\n"), "%PDF-"):
		return PDF, nil
	case named == XLSX || named == PDF:
		return named, nil
	}
	return "", nil
}

// recogniseText goes by content where that is unmistakable, and then by name.
// A file whose name promises a format is held to it, so that a broken one is
// reported and not quietly read as prose.
func recogniseText(s *source) (string, error) {
	named := s.formatByName()
	head := strings.TrimSpace(s.text[s.bodyStart():])
	switch edi := recogniseEDI(head); {
	case edi != "":
		return edi, nil
	case strings.HasPrefix(head, "<?xml") || named == XML || named != JSON && startsAsXML(head, named):
		return XML, nil
	case named == CSV || named == TSV || named == X12 || named == EDIFACT:
		return named, nil
	case strings.EqualFold(filepath.Ext(s.name), ".edi"):
		return "", s.errorAt(0, ErrMalformed, "an EDI file must start with an ISA, UNA or UNB segment")
	case named == JSONLines && strings.Trim(head[:lineEnd(head, 0)], " [{") != "":
		return named, nil
	case named == JSON || named == JSONLines || startsAsJSON(head):
		return recogniseJSON(s, named)
	}
	if named == "" || strings.EqualFold(filepath.Ext(s.name), ".txt") {
		if format := recogniseTable(s, named == Text); format != "" {
			return format, nil
		}
	}
	return Text, nil
}

// startsAsXML looks for a root element that declares a namespace or is closed
// at the end. HTML is rarely well formed, so it stays text.
func startsAsXML(head, named string) bool {
	for strings.HasPrefix(head, "<!--") {
		_, head, _ = strings.Cut(head, "-->")
		head = strings.TrimSpace(head)
	}
	tag, _, closed := strings.Cut(head, ">")
	words := strings.Fields(tag[:min(len(tag), 256)])
	if !closed || len(words) == 0 || words[0][0] != '<' || strings.Contains(strings.ToLower(tag), "html") {
		return false
	}
	isWhole := strings.HasSuffix(head, "</"+words[0][1:]+">") && strings.Count(head, words[0]+">") <= 1
	return strings.Contains(tag, "xmlns") || named == "" && (words[0] == "<!DOCTYPE" || isWhole || len(head) > chunkBytes/2)
}

func startsAsJSON(head string) bool {
	inner := strings.TrimLeft(head, "[ \t\r\n")
	if rest, isObject := strings.CutPrefix(inner, "{"); isObject {
		rest = strings.TrimSpace(rest)
		return strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "}")
	}
	// "[1] See the annex" is prose.
	return inner != head && (isJSON(head) || isJSON(head[:lineEnd(head, 0)]) && strings.HasPrefix(inner, `"`))
}

func isJSON(text string) bool {
	return jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// recogniseJSON tells JSON Lines from JSON: its first line is a whole value,
// and more follows.
func recogniseJSON(s *source, named string) (string, error) {
	for {
		head := strings.TrimSpace(s.text[s.bodyStart():])
		if end := lineEnd(head, 0); end < len(head) && isJSON(head[:end]) {
			return JSONLines, nil
		} else if end < len(head) || s.eof || len(s.raw) > maxRecordBytes {
			break
		}
		if err := s.grow("a line"); err != nil {
			return "", err
		}
	}
	if named == Text && s.eof && !isJSON(s.text[s.bodyStart():]) {
		return Text, nil
	}
	return JSON, nil
}

// lineEnd is the offset of the first line end at or after from, or len(text).
func lineEnd(text string, from int) int {
	// In steps, so that a file without one kind of line end is not searched to its end each time.
	for from < len(text) {
		part := text[from:min(from+1024, len(text))]
		feed := strings.IndexByte(part, '\n')
		if feed >= 0 {
			part = part[:feed]
		}
		if i := strings.IndexByte(part, '\r'); i >= 0 {
			return from + i
		}
		if from += len(part); feed >= 0 {
			break
		}
	}
	return from
}
