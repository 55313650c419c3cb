package corpus

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLine bounds one line of a labelled file.
const maxLine = 64 << 20

// Read reads the labelled file at path, or standard input for "-". See [Parse].
func Read(path string) ([]Example, error) { return read(path, formatOf) }

func read(path string, formatOf func(line []byte) format) ([]Example, error) {
	if path == "-" {
		return parse(os.Stdin, "stdin", formatOf)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return parse(file, path, formatOf)
}

// A format gathers examples from the lines of a file.
type format interface {
	add(line []byte) error
	finish() []Example
}

// Parse reads JSON Lines or CoNLL columns, plain or compressed with gzip. An
// error gives name, the line and the cause, and none of the text.
func Parse(r io.Reader, name string) ([]Example, error) { return parse(r, name, formatOf) }

func parse(r io.Reader, name string, formatOf func(line []byte) format) ([]Example, error) {
	r, err := decompress(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLine)
	lines.Split(scanLines)
	var f format
	number := 0
	for lines.Scan() {
		number++
		if f == nil {
			if f = formatOf(lines.Bytes()); f == nil {
				continue
			}
		}
		err := errEncoding
		if utf8.Valid(lines.Bytes()) {
			err = f.add(lines.Bytes())
		}
		if err != nil {
			// The last line of a damaged archive is cut short, which is not the cause.
			if lines.Err() != nil {
				break
			}
			return nil, fmt.Errorf("%s:%d: %w", name, number, err)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("%s:%d: the line is longer than %d MB", name, number+1, maxLine>>20)
	} else if lines.Err() != nil {
		return nil, fmt.Errorf("%s: %w", name, lines.Err())
	}
	var examples []Example
	if f != nil {
		examples = f.finish()
	}
	if len(examples) == 0 {
		return nil, fmt.Errorf("%s: there are no examples in it", name)
	}
	return examples, nil
}

// scanLines is [bufio.ScanLines] for lines that may also end in a bare CR.
func scanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	advance, line, err = bufio.ScanLines(data, atEOF)
	if advance == 0 {
		line = data
	}
	// A CR at the end may be the first half of a CRLF, or a stray one before it.
	if i := bytes.IndexByte(bytes.TrimRight(line, "\r"), '\r'); i >= 0 {
		return i + 1, line[:i], nil
	} else if advance == 0 {
		return 0, nil, nil
	}
	return advance, bytes.TrimRight(line, "\r"), err
}

func decompress(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		return gzip.NewReader(buffered)
	}
	return buffered, nil
}

// jsonStart tells JSON from a CoNLL row whose token is a bracket.
var jsonStart = regexp.MustCompile(`^(\{\s*"|\[\s*\{|[{\[]$)`)

// formatOf returns the format that a file's first line shows, or nil for a blank line.
func formatOf(line []byte) format {
	line = bytes.TrimSpace(line)
	switch {
	case len(line) == 0:
		return nil
	case jsonStart.Match(line):
		return new(jsonLines)
	}
	return new(conll)
}
