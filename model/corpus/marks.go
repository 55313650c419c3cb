package corpus

import (
	"errors"
	"regexp"
	"strings"
)

// ReadMarked is [Read] for examples that a person may have typed: a file that
// is neither JSON Lines nor named like CoNLL columns holds an example a line,
// with marks such as [Blue Heron](PROJECT).
func ReadMarked(path string) ([]Example, error) {
	return readLines(path, func() format { return new(markedLines) })
}

// mark accepts the brackets that a Chinese keyboard gives. A link, whose target has a colon, is no mark.
var (
	mark       = regexp.MustCompile(`[\[【［]([^\[\]【】［］]*)[\]】］][(（]([^:()（）]*)[)）]`)
	brokenMark = regexp.MustCompile(`[\]】］][(（][^:()（）]*([)）]|$)|[\]】］]\s+[(（][A-Z_]{3,}[)）]`)
)

type markedLines struct{ plainLines }

func (m *markedLines) add(line []byte) error {
	text, err := plainText(line)
	if text == "" {
		return err
	}
	example, err := parseMarks(text)
	m.examples = append(m.examples, example)
	return err
}

func parseMarks(line string) (Example, error) {
	var e Example
	done := 0
	for _, at := range mark.FindAllStringSubmatchIndex(line, -1) {
		e.Text += line[done:at[0]]
		value := strings.TrimSpace(line[at[2]:at[3]])
		if value == "" {
			return Example{}, errors.New("a mark is empty")
		}
		label, err := parseLabel(line[at[4]:at[5]])
		if err != nil {
			return Example{}, err
		}
		span := Span{len(e.Text), len(e.Text) + len(value), label}
		e.Text, e.Entities, done = e.Text+value, append(e.Entities, span), at[1]
	}
	if e.Text += line[done:]; brokenMark.MatchString(e.Text) {
		return Example{}, errors.New("a mark is not closed, has a space in the middle or lies inside another: write [value](TYPE)")
	}
	return e, nil
}
