package main

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"sealbook/model/corpus"
	"sealbook/scripts/weights/grammar"
)

// A passage is labelled text in pieces, which can be edited without moving offsets.
type passage []grammar.Piece

// split cuts an example into pieces. Of spans that overlap, the first and longest stays.
func split(example corpus.Example) passage {
	spans := slices.SortedFunc(slices.Values(example.Entities), func(a, b corpus.Span) int {
		return cmp.Or(a.Start-b.Start, b.End-a.End)
	})
	var p passage
	done := 0
	for _, span := range spans {
		if span.Start >= done {
			p = p.with(example.Text[done:span.Start], "").with(example.Text[span.Start:span.End], span.Label)
			done = span.End
		}
	}
	return p.with(example.Text[done:], "")
}

// with appends a piece, joining it to the last if neither is an entity.
func (p passage) with(text, label string) passage {
	if n := len(p); n > 0 && label == "" && p[n-1].Label == "" {
		p[n-1].Text += text
		return p
	}
	if text == "" {
		return p
	}
	return append(p, grammar.Piece{Text: text, Label: label})
}

func (p passage) example() corpus.Example {
	example := corpus.Example{Text: grammar.Text(p)}
	start := 0
	for _, piece := range p {
		end := start + len(piece.Text)
		if piece.Label != "" && end > start {
			example.Entities = append(example.Entities, corpus.Span{Start: start, End: end, Label: piece.Label})
		}
		start = end
	}
	return example
}

// mark labels the pattern's matches outside entities.
func (p passage) mark(pattern *regexp.Regexp, label string) passage {
	return p.markWith(pattern, func(match string) passage { return passage{{Text: match, Label: label}} })
}

// markWith replaces the pattern's matches outside entities by what judge makes of them.
func (p passage) markWith(pattern *regexp.Regexp, judge func(match string) passage) passage {
	var out passage
	for _, piece := range p {
		done := 0
		if piece.Label == "" {
			for _, at := range pattern.FindAllStringIndex(piece.Text, -1) {
				out = out.with(piece.Text[done:at[0]], "").join(judge(piece.Text[at[0]:at[1]]))
				done = at[1]
			}
		}
		out = out.with(piece.Text[done:], piece.Label)
	}
	return out
}

func (p passage) join(other passage) passage {
	for _, piece := range other {
		p = p.with(piece.Text, piece.Label)
	}
	return p
}

// edit returns a copy with the text of every piece changed.
func (p passage) edit(change func(string) string) passage {
	out := slices.Clone(p)
	for i := range out {
		out[i].Text = change(out[i].Text)
	}
	return out
}

// String shows the labels in place.
func (p passage) String() string {
	var text strings.Builder
	for _, piece := range p {
		if piece.Label != "" {
			piece.Text = "[" + piece.Text + "|" + piece.Label + "]"
		}
		text.WriteString(piece.Text)
	}
	return text.String()
}
