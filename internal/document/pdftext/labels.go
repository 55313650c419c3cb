package pdftext

import (
	"strings"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/requests"
)

const (
	maxLabelBytes = 40
	// maxFormLines keeps the search for values, which is quadratic, to pages that can be forms.
	maxFormLines = 1000
)

// A line is a run of text with its box, in points from the bottom left.
type line struct {
	text                     string
	left, right, bottom, top float64
}

func isLabel(text string) bool {
	text = strings.TrimSpace(text)
	return len(text) <= maxLabelBytes && (strings.HasSuffix(text, ":") || strings.HasSuffix(text, "："))
}

// joinLabels moves each value behind the label that stands to its left. Forms
// often draw all labels and then all values, which leaves "Total:" far from its
// amount. All other lines keep their order, and so addresses stay whole.
func joinLabels(lines []line) string {
	for i := range lines {
		if label := &lines[i]; isLabel(label.text) {
			if value := rightOf(*label, lines); value != nil && !strings.ContainsAny(value.text, ":：") {
				label.text, label.right, value.text = label.text+" "+value.text, value.right, ""
			}
		}
	}
	var texts []string
	for _, l := range lines {
		if l.text != "" {
			texts = append(texts, l.text)
		}
	}
	return strings.Join(texts, "\n")
}

func rightOf(label line, lines []line) (nearest *line) {
	for i, l := range lines {
		middle := (l.bottom + l.top) / 2
		if l.text != "" && l.left >= label.right && label.bottom < middle && middle < label.top && (nearest == nil || l.left < nearest.left) {
			nearest = &lines[i]
		}
	}
	return nearest
}

// arrange applies joinLabels to the page's text, if its lines can be located.
func (p page) arrange(text string) (string, error) {
	texts := strings.Split(text, "\r\n")
	if len(texts) > maxFormLines || !strings.ContainsAny(text, ":：") {
		return text, nil
	}
	loaded, err := p.engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: p.ref})
	if err != nil {
		return "", err
	}
	// An error here is the engine's, and the next call reports it too.
	defer p.engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage})

	lines, index := make([]line, len(texts)), 0
	for i, t := range texts {
		lines[i].text = t
		if trimmed := strings.TrimRight(t, " "); trimmed != "" {
			indent := len(t) - len(strings.TrimLeft(t, " "))
			first, err := p.engine.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: loaded.TextPage, Index: index + indent})
			if err != nil {
				return text, nil
			}
			last, err := p.engine.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: loaded.TextPage, Index: index + units(trimmed) - 1})
			if err != nil {
				return text, nil
			}
			lines[i] = line{t, float64(first.Rect.Left), float64(last.Rect.Right), float64(first.Rect.Bottom), float64(first.Rect.Top)}
		}
		index += units(t) + len("\r\n")
	}
	return joinLabels(lines), nil
}

// units is the length of s as PDFium counts it.
func units(s string) int { return len(utf16.Encode([]rune(s))) }
