package document

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

const (
	chunkBytes    = 128 << 10
	byteOrderMark = "\ufeff"
)

// A source is a window on the input. Parsers look at its text, which is always
// UTF-8, and take records off the front.
type source struct {
	in   io.Reader
	name string
	size int64 // of the whole input, if it is a file

	raw  []byte // read but not yet taken
	text string // raw, decoded
	eof  bool
	line int // of the start of text

	encoding encoding.Encoding // nil for UTF-8
	// fallback is an encoding that the document declares but that is often
	// untrue, so it applies only once the bytes prove not to be UTF-8.
	fallback encoding.Encoding
	// straysOnly says that the fallback is not declared, and serves the stray accents and
	// quotes of published EDI. Several such bytes in a row are another script, and an error.
	straysOnly bool
	label      string // see [Reader.Encoding]
}

func newSource(in io.Reader, name string) *source {
	s := &source{in: in, name: name, line: 1, label: encodingName(nil)}
	if file, ok := in.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			s.size = info.Size()
		}
	} else if sized, ok := in.(interface{ Len() int }); ok {
		s.size = int64(sized.Len())
	}
	return s
}

// read appends up to n bytes to raw, in a new array because records keep the old one.
func (s *source) read(n int) error {
	if s.size > 0 {
		n = int(min(int64(n), s.size+1))
	}
	raw := make([]byte, len(s.raw)+n)
	have := copy(raw, s.raw)
	for have < len(raw) && !s.eof {
		// Not io.ReadFull, which makes a truncated stream look like a short one.
		got, err := s.in.Read(raw[have:])
		have += got
		if s.eof = errors.Is(err, io.EOF); err != nil && !s.eof {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	s.raw = raw[:have]
	return nil
}

// grow doubles the window, so a parser that starts its record again after each
// call still takes linear time. what names the record in an error.
func (s *source) grow(what string) error {
	if len(s.raw) > maxRecordBytes {
		return s.errorAt(0, ErrLimit, "%s is longer than the limit of %d MiB", what, maxRecordBytes>>20)
	}
	if err := s.read(min(max(chunkBytes, len(s.raw)), maxRecordBytes+1-len(s.raw))); err != nil {
		return err
	}
	s.decode()
	return nil
}

// readAll widens raw to the end of the input.
func (s *source) readAll() error {
	for !s.eof {
		if max(s.size, int64(len(s.raw))) > maxDocumentBytes {
			return s.fail(ErrLimit, "larger than the limit of %d MiB for this format", maxDocumentBytes>>20)
		}
		n := max(chunkBytes, 3*len(s.raw), int(s.size)+1-len(s.raw))
		if err := s.read(min(n, maxDocumentBytes+1-len(s.raw))); err != nil {
			return err
		}
	}
	return nil
}

// whole widens the window to the end of the input.
func (s *source) whole() error {
	if s.eof {
		return nil
	}
	if err := s.readAll(); err != nil {
		return err
	}
	s.decode()
	return nil
}

// render replaces the input by text made from it.
func (s *source) render(text string) { s.raw, s.text = []byte(text), text }

func (s *source) done() bool { return s.eof && len(s.raw) == 0 }

// bodyStart is the offset of the text after any byte-order mark.
func (s *source) bodyStart() int {
	return len(s.text) - len(strings.TrimPrefix(s.text, byteOrderMark))
}

// take moves the first n bytes of text into rec.
func (s *source) take(n int, rec *Record) error {
	rec.text, rec.encoding = s.text[:n], s.encoding
	size := n
	if s.encoding != nil {
		rec.checkpoints, size = align(s.encoding, s.raw, rec.text)
	}
	if s.eof && n == len(s.text) {
		size = len(s.raw)
	}
	rec.Raw = s.raw[:size:size]
	if bad := rec.undecodable(); bad >= 0 {
		return s.encodingError(bad)
	}
	rec.Line = s.line
	s.line += countLines(rec.text)
	s.raw, s.text = s.raw[size:], s.text[n:]
	return nil
}

// countLines counts line ends, which may be LF, CRLF or a bare CR.
func countLines(text string) int {
	n := strings.Count(text, "\n")
	if returns := strings.Count(text, "\r"); returns > 0 {
		n += returns - strings.Count(text, "\r\n")
	}
	return n
}

// fail reports a fault of the whole input.
func (s *source) fail(kind error, format string, args ...any) *Error {
	return &Error{Name: s.name, Kind: kind, Cause: fmt.Sprintf(format, args...)}
}

// errorAt reports a fault at an offset into text.
func (s *source) errorAt(offset int, kind error, format string, args ...any) error {
	err := s.fail(kind, format, args...)
	err.Line = s.line + countLines(s.text[:min(offset, len(s.text))])
	return err
}

// malformed reports bad syntax, unless the likelier cause is the encoding: the
// second byte of a GBK character can be a quote's escape or a separator.
func (s *source) malformed(offset int, format string, args ...any) error {
	if bad := invalidUTF8(s.text[:min(offset+utf8.UTFMax, len(s.text))]); bad >= 0 && bad <= offset {
		return s.encodingError(bad)
	}
	return s.errorAt(offset, ErrMalformed, format, args...)
}
