package document

import (
	"errors"
	"strconv"
	"strings"

	"sealbook/internal/document/pdftext"
)

// pageBreak follows each page of a PDF's text but the last.
const pageBreak = "\n\f"

// newPDFParser reads a PDF as one record with a field a page.
func newPDFParser(b *builder) (parser, error) {
	pages, err := pdftext.Pages(b.raw)
	switch {
	case errors.Is(err, pdftext.ErrDamaged):
		return nil, b.fail(ErrMalformed, "%v", err)
	case errors.Is(err, pdftext.ErrLimit):
		return nil, b.fail(ErrLimit, "%v", err)
	case err != nil:
		return nil, b.fail(ErrUnsupported, "%v", err)
	}
	b.render(strings.Join(pages, pageBreak) + "\n")
	return &wholeParser{b, func() error {
		at := 0
		for i, page := range pages {
			b.addValue(b.verbatim(at, at+len(page), plainForm), nil, "page "+strconv.Itoa(i+1), "")
			at += len(page) + len(pageBreak)
		}
		return nil
	}}, nil
}
