// Package grammar writes labelled text from templates.
//
// A template file holds rules. A rule is a header and its alternatives:
//
//	@greeting              one alternative a line
//	Dear {name},
//	3*{Hi|Hello} {name}    three times as likely; a choice in place
//	@@name PERSON          a word list, with _ for a space; it marks what it writes
//	Ada Jean_Paul
//
// Braces also take a number, {01-12}; a repeated rule, {line*2-5}; a label,
// {MONEY:{1-99}.00}; and a rule in upper, lower or title case: {^name}, {_name},
// {~name}. The outermost label wins. \n, \t, \s, \p, \( and \) stand for a line
// break, a tab, a space, a bar and braces. A header may be repeated to add
// alternatives, and a line that starts with "// " is a comment.
package grammar

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// A Piece is a stretch of text with its label, which is empty outside entities.
type Piece struct{ Text, Label string }

// A Grammar is a set of named rules.
type Grammar struct{ rules map[string]*rule }

// Add gives the named rule one more alternative, taken literally.
func (g *Grammar) Add(name, text string, weight float64) {
	g.rule(name).add(literal(text), weight)
}

// Check reports the rules that are used but have no alternative.
func (g *Grammar) Check() error {
	var missing []string
	for name, r := range g.rules {
		if len(r.choices) == 0 {
			missing = append(missing, name)
		}
	}
	if missing == nil {
		return nil
	}
	slices.Sort(missing)
	return fmt.Errorf("undefined rules: %s", strings.Join(missing, ", "))
}

// Literals lists the plain alternatives of the named rule.
func (g *Grammar) Literals(name string) []string {
	var texts []string
	for _, choice := range g.rules[name].choices {
		if parts, ok := choice.(sequence); ok && len(parts) == 1 {
			choice = parts[0]
		}
		if text, ok := choice.(literal); ok {
			texts = append(texts, string(text))
		}
	}
	return texts
}

// Expand writes one text from the named rule, which must exist.
func (g *Grammar) Expand(name string, rng *rand.Rand) []Piece {
	return g.rules[name].expand(nil, rng)
}

// Text joins the pieces.
func Text(pieces []Piece) string {
	var text strings.Builder
	for _, piece := range pieces {
		text.WriteString(piece.Text)
	}
	return text.String()
}

// Title capitalises each word and puts the rest in lower case.
func Title(text string) string { return cases.Title(language.English).String(text) }

func (g *Grammar) rule(name string) *rule {
	if g.rules[name] == nil {
		g.rules[name] = &rule{}
	}
	return g.rules[name]
}

// A node appends its text to out.
type node interface {
	expand(out []Piece, rng *rand.Rand) []Piece
}

type rule struct {
	label      string
	choices    []node
	cumulative []float64
}

func (r *rule) add(choice node, weight float64) {
	if n := len(r.cumulative); n > 0 {
		weight += r.cumulative[n-1]
	}
	r.choices, r.cumulative = append(r.choices, choice), append(r.cumulative, weight)
}

func (r *rule) expand(out []Piece, rng *rand.Rand) []Piece {
	i, _ := slices.BinarySearch(r.cumulative, rng.Float64()*r.cumulative[len(r.cumulative)-1])
	start := len(out)
	out = r.choices[i].expand(out, rng)
	if r.label == "" {
		return out
	}
	return append(out[:start], Piece{Text(out[start:]), r.label})
}

type literal string

func (l literal) expand(out []Piece, _ *rand.Rand) []Piece {
	return append(out, Piece{Text: string(l)})
}

type sequence []node

func (s sequence) expand(out []Piece, rng *rand.Rand) []Piece {
	for _, part := range s {
		out = part.expand(out, rng)
	}
	return out
}

type number struct{ low, high, width int }

func (n number) expand(out []Piece, rng *rand.Rand) []Piece {
	return append(out, Piece{Text: fmt.Sprintf("%0*d", n.width, n.low+rng.IntN(n.high-n.low+1))})
}

type repeat struct {
	inner     node
	low, high int
}

func (r repeat) expand(out []Piece, rng *rand.Rand) []Piece {
	for range r.low + rng.IntN(r.high-r.low+1) {
		out = r.inner.expand(out, rng)
	}
	return out
}

var casings = map[byte]func(string) string{'^': strings.ToUpper, '_': strings.ToLower, '~': Title}

type recased struct {
	inner   node
	convert func(string) string
}

func (c recased) expand(out []Piece, rng *rand.Rand) []Piece {
	start := len(out)
	for _, piece := range c.inner.expand(nil, rng) {
		// A word may come in several pieces, and must be converted whole.
		if n := len(out); n > start && piece.Label == "" && out[n-1].Label == "" {
			out[n-1].Text += piece.Text
		} else {
			out = append(out, piece)
		}
	}
	for i := start; i < len(out); i++ {
		out[i].Text = c.convert(out[i].Text)
	}
	return out
}
