package corpus

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"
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
	brokenMark = regexp.MustCompile(`[\]】］][(（][^:()（）]*([)）]|$)`)
)

type markedLines struct{ plainLines }

func (m *markedLines) add(line []byte) error {
	first := len(m.examples)
	err := m.plainLines.add(line)
	for i := first; i < len(m.examples) && err == nil; i++ {
		m.examples[i], err = parseMarks(m.examples[i].Text)
	}
	return err
}

func parseMarks(line string) (Example, error) {
	var e Example
	done := 0
	for _, at := range mark.FindAllStringSubmatchIndex(line, -1) {
		e.Text += line[done:at[0]]
		value := strings.TrimSpace(line[at[2]:at[3]])
		span := Span{len(e.Text), len(e.Text) + len(value), strings.TrimSpace(line[at[4]:at[5]])}
		if value == "" {
			return Example{}, errors.New("a mark is empty")
		} else if err := checkLabel(span); err != nil {
			return Example{}, err
		}
		e.Text, e.Entities, done = e.Text+value, append(e.Entities, span), at[1]
	}
	if e.Text += line[done:]; brokenMark.MatchString(e.Text) {
		return Example{}, errors.New("a mark is not closed, or lies inside another: write [value](TYPE)")
	}
	return e, nil
}

// oneLine keeps a text from breaking the form that [ReadMarked] reads.
var oneLine = strings.NewReplacer("\r", " ", "\n", " ", "[", "(", "]", ")", "【", "（", "】", "）", "［", "（", "］", "）")

// WriteMarked writes an example a line, with inline marks. Its entities must be in order.
// Line breaks in a text become blanks, and square brackets round ones.
func WriteMarked(w io.Writer, examples []Example) error {
	var b strings.Builder
	for _, e := range examples {
		done := 0
		for _, s := range e.Entities {
			b.WriteString(oneLine.Replace(e.Text[done:s.Start]) + "[" + oneLine.Replace(e.Text[s.Start:s.End]) + "](" + s.Label + ")")
			done = s.End
		}
		b.WriteString(oneLine.Replace(e.Text[done:]) + "\n")
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// Write writes examples as JSON Lines. Each entity also shows its text, for whoever checks it.
func Write(w io.Writer, examples []Example) error {
	type span struct {
		Start int    `json:"start"`
		End   int    `json:"end"`
		Label string `json:"label"`
		Text  string `json:"text"`
	}
	type record struct {
		Text     string   `json:"text"`
		Entities []span   `json:"entities"`
		Unknown  []string `json:"unknown,omitempty"`
		Weight   float32  `json:"weight,omitempty"`
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, e := range examples {
		r := record{e.Text, []span{}, e.Unknown, e.Weight}
		for _, s := range e.Entities {
			start, value := utf8.RuneCountInString(e.Text[:s.Start]), e.Text[s.Start:s.End]
			r.Entities = append(r.Entities, span{start, start + utf8.RuneCountInString(value), s.Label, value})
		}
		if err := encoder.Encode(r); err != nil {
			return err
		}
	}
	return nil
}
