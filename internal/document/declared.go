package document

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

var (
	xmlEncoding = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([^"']*)["']`)
	})
	// edifactCharsets maps UNB's syntax identifiers (code list 0001) to encodings.
	edifactCharsets = map[string]string{
		"UNOC": "iso-8859-1", "UNOD": "iso-8859-2", "UNOE": "iso-8859-5", "UNOF": "iso-8859-7", "UNOG": "iso-8859-3",
		"UNOH": "iso-8859-4", "UNOI": "iso-8859-6", "UNOJ": "iso-8859-8", "UNOK": "iso-8859-9", "UNOQ": "iso-8859-15",
	}
)

// declaredEncoding applies what an XML declaration or an EDIFACT header says.
func (s *source) declaredEncoding(head string) error {
	head = strings.TrimSpace(head)
	if recogniseEDI(head) != "" {
		if _, rest, _ := strings.Cut(head, "UNB"); len(rest) >= 5 {
			s.fallback, _ = lookUpEncoding(edifactCharsets[rest[1:5]])
		}
		if s.fallback == nil {
			s.fallback, s.straysOnly = charmap.Windows1252, true
		}
		return nil
	}
	if !strings.HasPrefix(head, "<?xml") {
		return nil
	}
	match := xmlEncoding().FindStringSubmatch(head)
	// A declaration of UTF-16 that reads as ASCII is untrue; .NET often writes one.
	if match == nil || strings.HasPrefix(strings.ToLower(match[1]), "utf-16") {
		return nil
	}
	var ok bool
	if s.encoding, ok = lookUpEncoding(match[1]); !ok {
		return s.errorAt(0, ErrEncoding, "the XML declaration names an unknown encoding; name the right one with --encoding")
	}
	return nil
}

func hasRunOfHighBytes(raw []byte) bool {
	run := 0
	for _, c := range raw {
		if run++; c < utf8.RuneSelf {
			run = 0
		} else if run == 3 {
			return true
		}
	}
	return false
}
