package pdftext

import (
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"
	"golang.org/x/text/unicode/norm"
)

const (
	// stampLetters is as much text as a scanner stamps on a picture of a page.
	stampLetters = 50
	// outlineObjects is more shapes than a blank page has: its letters are drawn.
	outlineObjects = 100
)

type page struct {
	engine pdfium.Pdfium
	ref    requests.Page
}

// text fails with ErrNoText if the page shows what its text does not hold.
func (p page) text() (string, error) {
	body, err := p.engine.GetPageText(&requests.GetPageText{Page: p.ref})
	if err != nil {
		return "", err
	}
	legible, garbled := countLegible(body.Text), 0
	for _, r := range body.Text {
		if r == unicode.ReplacementChar || unicode.Is(unicode.Co, r) || unicode.IsControl(r) && !unicode.IsSpace(r) {
			garbled++
		}
	}
	if garbled > stampLetters && garbled > legible/2 { // fonts that do not map back to characters
		return "", ErrNoText
	}
	if legible < stampLetters {
		if err := p.refuseScan(legible); err != nil {
			return "", err
		}
	}
	text, err := p.arrange(body.Text)
	if err != nil {
		return "", err
	}
	notes, err := p.annotations()
	return strings.Map(tidy, strings.ReplaceAll(text+notes, "\r\n", "\n")), err
}

func countLegible(text string) int {
	n := 0
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			n++
		}
	}
	return n
}

// tidy undoes PDFium's marks for a hyphen at a line's end, and the radicals that
// some fonts give for the Chinese characters that look the same.
func tidy(r rune) rune {
	switch {
	case r == 0x02 || r == 0xfffe:
		return '-'
	case r == '\r':
		return '\n'
	case unicode.IsControl(r) && r != '\n' && r != '\t':
		return -1
	case 0x2e80 <= r && r <= 0x2fdf:
		return []rune(norm.NFKC.String(string(r)))[0]
	}
	return r
}

// refuseScan checks that a page with little text is not a picture of more.
func (p page) refuseScan(letters int) error {
	size, err := p.engine.GetPageSize(&requests.GetPageSize{Page: p.ref})
	if err != nil {
		return err
	}
	objects, err := p.engine.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: p.ref})
	if err != nil {
		return err
	}
	if letters == 0 && objects.Count > outlineObjects {
		return ErrNoText
	}
	pictured := 0.0
	for i := range objects.Count {
		area, err := p.pictureArea(i, letters == 0)
		if err != nil {
			return err
		}
		pictured += area / (size.Width * size.Height)
	}
	if pictured > 0.5 || letters == 0 && pictured > 0.1 {
		return ErrNoText
	}
	return nil
}

// pictureArea is the area of the ith object if that is an image, or a group of
// objects where those count too.
func (p page) pictureArea(i int, groups bool) (float64, error) {
	object, err := p.engine.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: p.ref, Index: i})
	if err != nil {
		return 0, err
	}
	kind, err := p.engine.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object.PageObject})
	if err != nil || kind.Type != enums.FPDF_PAGEOBJ_IMAGE && (!groups || kind.Type != enums.FPDF_PAGEOBJ_FORM) {
		return 0, err
	}
	box, err := p.engine.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object.PageObject})
	if err != nil {
		return 0, err
	}
	return float64((box.Right - box.Left) * (box.Top - box.Bottom)), nil
}

// annotations gives the values of form fields and the text of notes, a line each.
func (p page) annotations() (string, error) {
	count, err := p.engine.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: p.ref})
	if err != nil {
		return "", err
	}
	var lines strings.Builder
	for i := 0; i < count.Count && lines.Len() <= maxTextBytes; i++ {
		note, err := p.engine.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: p.ref, Index: i})
		if err != nil {
			continue // an entry that is no annotation
		}
		for _, key := range []string{"V", "Contents"} {
			s, err := p.engine.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: note.Annotation, Key: key})
			if err == nil && s.Value != "" {
				lines.WriteString("\n" + s.Value)
			}
		}
		if _, err := p.engine.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: note.Annotation}); err != nil {
			return "", err
		}
	}
	return lines.String(), nil
}
