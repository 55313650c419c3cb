package corpus

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"strings"
)

// columnExtensions name the files of CoNLL columns, which nothing else tells from plain text.
var columnExtensions = []string{".conll", ".bio", ".bioes", ".bmes"}

// ReadTexts reads text whose labels, if any, do not matter. A file of JSON
// Lines or one named like CoNLL columns gives its examples' texts, and any
// other its lines. It may be compressed with gzip, and "-" is standard input.
func ReadTexts(path string) ([]string, error) {
	examples, err := readLines(path, func() format { return new(plainLines) })
	return Texts(examples), err
}

// readLines is [Read] with another format for a file that is neither JSON Lines nor named like columns.
func readLines(path string, other func() format) ([]Example, error) {
	columns := slices.Contains(columnExtensions, filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")))
	return read(path, func(line []byte) format {
		f := formatOf(line)
		if _, guessed := f.(*conll); guessed && !columns {
			return other()
		}
		return f
	})
}

type plainLines struct{ examples []Example }

func (p *plainLines) finish() []Example { return p.examples }

func (p *plainLines) add(line []byte) error {
	text, err := plainText(line)
	if text != "" {
		p.examples = append(p.examples, Example{Text: text})
	}
	return err
}

// plainText trims a line. It refuses a labelled record, whose labels would pass for text.
func plainText(line []byte) (string, error) {
	if line = bytes.TrimSpace(line); bytes.HasPrefix(line, []byte("{")) {
		if _, err := ParseLine(line); err == nil {
			return "", errors.New("this line is a JSON record, but the file does not start with one; remove what stands before the records")
		}
	}
	return string(line), nil
}
