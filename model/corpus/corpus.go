// Package corpus reads labelled text and scores predictions against it.
package corpus

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// AnyLabel marks a span of which nothing is known: training accepts any entities in it, or none.
const AnyLabel = "?"

// maxLine bounds one line of a labelled file.
const maxLine = 64 << 20

// A Span is a labelled part of a text. Start and End are byte offsets.
type Span struct {
	Start, End int
	// Label is an entity type. For training it may also be [AnyLabel], or
	// several types joined by "|" when the span is one of them.
	Label string
}

// Types lists the types that the span may have. It is empty for [AnyLabel].
func (s Span) Types() []string {
	if s.Label == AnyLabel {
		return nil
	}
	return strings.Split(s.Label, "|")
}

// An Example is a text with its entities.
type Example struct {
	Text     string
	Entities []Span
	// Unknown lists the types that nobody labelled in this text, so that
	// training does not take their absence as evidence.
	Unknown []string
	// Weight scales the example's loss. Zero stands for one.
	Weight float32
}

// Types lists the entity types of the examples, sorted.
func Types(examples []Example) []string {
	seen := map[string]bool{}
	for _, example := range examples {
		for _, span := range example.Entities {
			for _, name := range span.Types() {
				seen[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

// Texts returns the text of each example.
func Texts(examples []Example) []string {
	texts := make([]string, len(examples))
	for i, example := range examples {
		texts[i] = example.Text
	}
	return texts
}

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
	var f format
	number := 0
	for lines.Scan() {
		number++
		if f == nil {
			if f = formatOf(lines.Bytes()); f == nil {
				continue
			}
		}
		if err := f.add(lines.Bytes()); err != nil {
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
