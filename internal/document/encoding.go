package document

import (
	"bytes"
	"sort"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

// lookUpEncoding finds an encoding by any of its usual names; UTF-8 is nil.
// Encodings with shift states are refused: a record could not be cut out of them.
func lookUpEncoding(name string) (enc encoding.Encoding, ok bool) {
	name = strings.ToLower(name)
	enc, err := htmlindex.Get(name)
	if err != nil {
		if enc, err = htmlindex.Get(strings.NewReplacer("latin-", "latin", "utf16", "utf-16", "cp936", "gbk").Replace(name)); err != nil {
			return nil, false
		}
	}
	switch canonical, _ := htmlindex.Name(enc); canonical {
	case "utf-8":
		return nil, true
	case "iso-2022-jp", "replacement":
		return nil, false
	}
	return enc, true
}

func encodingName(enc encoding.Encoding) string {
	if enc == nil {
		return "utf-8"
	}
	name, _ := htmlindex.Name(enc) // it came from that index
	return name
}

// utf8Or starts the label of a file whose records are UTF-8 where that is valid, and else in the encoding that follows.
const utf8Or = "utf-8,"

// Decode gives a record's bytes as UTF-8, without a byte-order mark. The
// label is one that [Reader.Encoding] reported.
func Decode(label string, record []byte) string { return Decoder(label, record)(record) }

// Decoder returns what does [Decode] for parts of the record.
func Decoder(label string, record []byte) func(part []byte) string {
	var enc encoding.Encoding
	if name, either := strings.CutPrefix(label, utf8Or); !either || !utf8.Valid(record) {
		enc, _ = lookUpEncoding(name)
	}
	return func(part []byte) string {
		if enc != nil {
			part, _ = enc.NewDecoder().Bytes(part) // bad bytes become U+FFFD, not errors
		}
		return strings.TrimPrefix(strings.ToValidUTF8(string(part), "\ufffd"), byteOrderMark)
	}
}

// chooseEncoding goes by the byte-order mark, then the caller's word, then the
// document's own declaration.
func (s *source) chooseEncoding(option string) error {
	given, ok := lookUpEncoding(option)
	if !ok && option != "" {
		return s.fail(ErrOption, "unknown encoding %q; try gb18030, windows-1252 or utf-16le", option)
	}
	switch head := string(s.raw[:min(len(s.raw), 256)]); {
	case strings.HasPrefix(head, byteOrderMark):
	case strings.HasPrefix(head, "\xff\xfe"), strings.HasPrefix(head, "<\x00?\x00"):
		s.encoding = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case strings.HasPrefix(head, "\xfe\xff"), strings.HasPrefix(head, "\x00<\x00?"):
		s.encoding = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case option != "":
		s.encoding = given
	default:
		if err := s.declaredEncoding(head); err != nil {
			return err
		}
	}
	s.decode()
	if s.label = encodingName(s.encoding); s.undecided() && !s.eof {
		s.label = utf8Or + encodingName(s.fallback)
	}
	// UTF-16 without its mark can be valid UTF-8, in which nothing would be found.
	if head := s.text[:min(len(s.text), 1024)]; strings.Count(head, "\x00") > max(1, len(head)/16) {
		return s.errorAt(0, ErrEncoding, "binary data, or UTF-16 without a byte-order mark; for that, pass --encoding utf-16le")
	}
	return nil
}

// undecided reports whether the bytes of the next window choose between UTF-8 and the fallback.
func (s *source) undecided() bool { return s.fallback != nil && (s.encoding == nil || s.straysOnly) }

func (s *source) decode() {
	if s.undecided() {
		s.encoding = nil
		bad := invalidUTF8(string(s.raw))
		if bad >= 0 && (s.eof || bad < len(s.raw)-utf8.UTFMax) && !(s.straysOnly && hasRunOfHighBytes(s.raw)) {
			s.encoding = s.fallback
		}
	}
	if s.encoding == nil {
		s.text = string(s.raw)
		return
	}
	// No byte grows to more than three. The only possible error is a character
	// cut by the window's end, and that is decoded after the next read.
	text := make([]byte, 3*len(s.raw))
	n, _, _ := s.encoding.NewDecoder().Transform(text, s.raw, s.eof)
	s.text = string(text[:n])
}

func (s *source) encodingError(offset int) error {
	if s.encoding == nil {
		return s.errorAt(offset, ErrEncoding, "not UTF-8; name the file's encoding with --encoding, such as gb18030 or windows-1252")
	}
	return s.errorAt(offset, ErrEncoding, "bytes that are not %s; name the file's encoding with --encoding", encodingName(s.encoding))
}

// invalidUTF8 gives the offset of the first invalid byte, or -1.
func invalidUTF8(text string) int {
	if utf8.ValidString(text) {
		return -1
	}
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			return i
		}
	}
	return -1
}

// undecodable gives the offset in rec.text of the first character that was not
// valid in the file's encoding, or -1.
func (rec *Record) undecodable() int {
	if rec.encoding == nil {
		return invalidUTF8(rec.text)
	}
	// Decoders put U+FFFD for bad bytes, but the file may also really hold one.
	bad := strings.IndexRune(rec.text, utf8.RuneError)
	if bad >= 0 && bytes.Equal(rec.encode(rec.text), rec.Raw) {
		return -1
	}
	return bad
}

// encodingMark is the length in rec.text of a byte-order mark without which the file is unreadable.
func (rec *Record) encodingMark() int {
	if rec.encoding != nil && strings.HasPrefix(rec.text, byteOrderMark) {
		return len(byteOrderMark)
	}
	return 0
}

func (rec *Record) encode(text string) []byte {
	if rec.encoding == nil {
		return []byte(text)
	}
	encoded, err := rec.encoding.NewEncoder().Bytes([]byte(text))
	if err != nil { // a custom type's name in a script that the encoding lacks
		return rec.encode(strings.Map(func(r rune) rune {
			if r >= utf8.RuneSelf {
				return '_'
			}
			return r
		}, text))
	}
	return encoded
}

// A checkpoint pairs an offset into decoded text with the one into its bytes.
type checkpoint struct{ text, raw int32 }

const checkpointBytes = 256

// align finds how many bytes of raw decode to text, with checkpoints on the
// way. A decoder stops when its output is full, which gives the pairing.
func align(enc encoding.Encoding, raw []byte, text string) (points []checkpoint, size int) {
	var scratch [checkpointBytes]byte
	decoder := enc.NewDecoder()
	for at := 0; at < len(text); {
		points = append(points, checkpoint{int32(at), int32(size)})
		wrote, read, _ := decoder.Transform(scratch[:min(len(scratch), len(text)-at)], raw[size:], true)
		if wrote == 0 {
			break
		}
		at, size = at+wrote, size+read
	}
	return points, size
}

// rawOffset turns an offset into rec.text into one into rec.Raw.
func (rec *Record) rawOffset(offset int) int {
	if len(rec.checkpoints) == 0 {
		return offset
	}
	from := rec.checkpoints[sort.Search(len(rec.checkpoints), func(i int) bool { return int(rec.checkpoints[i].text) > offset })-1]
	_, size := align(rec.encoding, rec.Raw[from.raw:], rec.text[from.text:offset])
	return int(from.raw) + size
}
