package corpus

import (
	"encoding/json"
	"io"
	"strings"
	"unicode/utf8"
)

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
