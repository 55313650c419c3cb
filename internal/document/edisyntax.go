package document

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"sealbook/internal/document/fields"
)

// headerBytes is enough to hold an interchange's header and the segment after it.
const headerBytes = 512

// The levels of nesting in an EDI file.
const (
	messageLevel = iota
	groupLevel
	interchangeLevel
)

// A dialect is what differs between X12 and EDIFACT.
type dialect struct {
	directory func() *fields.Directory
	// openers are the tags that start a message or an envelope, and closers
	// those that show a message to be complete. They start with one for each level.
	openers, closers []string
	// references are the elements of the openers that hold their control numbers.
	references []int32
	defaults   ediSyntax
	// readSyntax gives the separators in force from a segment on. size is that
	// of a segment that does nothing but declare them.
	readSyntax func(text, tag string, current ediSyntax) (s ediSyntax, size int, ok bool)
}

var (
	x12 = &dialect{fields.X12, []string{"ST", "GS", "ISA"}, []string{"SE", "GE", "IEA"},
		[]int32{2, 6, 13}, ediSyntax{terminator: "~"}, readX12Syntax}
	edifact = &dialect{fields.EDIFACT, []string{"UNH", "UNG", "UNB", "UNA"}, []string{"UNT", "UNE", "UNZ", "UNS"},
		[]int32{1, 5, 5}, ediSyntax{terminator: "'"}, readEDIFACTSyntax}
)

type ediSyntax struct {
	element, component, release byte // 0 if there is none
	terminator                  string

	special  *[256]bool // bytes that may be any of those, and line breaks
	escapes  string     // bytes that start an escape
	reserved string
}

// newEDISyntax also takes other characters that a value may not hold.
func newEDISyntax(element, component, release byte, terminator, others string) (s ediSyntax, ok bool) {
	s = ediSyntax{element: element, component: component, release: release, terminator: terminator, special: new([256]bool)}
	separators := strings.ReplaceAll(string([]byte{element, component, release}), "\x00", "") + terminator[:1]
	for i := range len(separators) {
		c := separators[i]
		if s.special[c] || c == ' ' || c < utf8.RuneSelf && isAlphanumeric(rune(c)) || c >= utf8.RuneSelf && i < len(separators)-1 {
			return s, false
		}
		s.special[c] = true
	}
	s.special['\r'], s.special['\n'] = true, true
	s.escapes = "\r\n" + strings.Trim(string(rune(release)), "\x00")
	s.reserved = separators + terminator[1:] + others
	return s, element > 0 && element != '\r' && element != '\n'
}

// ends reports whether text starts with the segment terminator.
func (s ediSyntax) ends(text string) bool {
	return strings.HasPrefix(text, s.terminator) || s.terminator == "\n" && strings.HasPrefix(text, "\r")
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// readX12Syntax counts ISA's separators and not its columns, because editors
// trim its padding. X12's components are left whole: senders use that
// separator, often ":" or ">", freely in text.
func readX12Syntax(text, tag string, current ediSyntax) (ediSyntax, int, bool) {
	if tag != "ISA" && current.special != nil {
		return current, 0, true
	}
	text = text[:min(len(text), headerBytes)]
	if len(text) <= len(tag) {
		return current, 0, false
	}
	element := text[len(tag) : len(tag)+1]
	var tail string // from the last element to the next segment
	if parts := strings.SplitN(text, element, 17); tag != "ISA" {
		tail = strings.TrimLeftFunc(text, func(r rune) bool { return isAlphanumeric(r) || strings.ContainsRune(element+" -.[]_", r) })
	} else if len(parts) == 17 {
		tail = parts[16]
	}
	following := strings.TrimLeftFunc(tail, func(r rune) bool { return !isAlphanumeric(r) })
	marks := []rune(strings.Map(dropSpace, tail[:len(tail)-len(following)]))
	terminator := "\n"
	switch nextLine := strings.TrimSpace(following[:lineEnd(following, 0)]); {
	case tail == "":
		return current, 0, false
	case len(marks) >= 2 && tag == "ISA":
		terminator = string(marks[1])
	case len(marks) >= 1 && (tag != "ISA" || strings.Contains(nextLine, string(marks[0]))):
		terminator = string(marks[0])
	}
	s, ok := newEDISyntax(element[0], 0, 0, terminator, string(marks))
	return s, 0, ok
}

func dropSpace(r rune) rune {
	if r == ' ' || r == '\t' || r == '\r' || r == '\n' {
		return -1
	}
	return r
}

func readEDIFACTSyntax(text, tag string, current ediSyntax) (s ediSyntax, size int, ok bool) {
	switch {
	case tag == "UNA" && len(text) >= 9:
		release := text[6]
		if release == ' ' {
			release = 0
		}
		// Trimming can take the space that stands for "no repetition separator".
		size = 8
		if text[7] == '\'' {
			size = 7
		}
		_, n := utf8.DecodeRuneInString(text[size:])
		terminator := strings.Replace(text[size:size+n], "\r", "\n", 1)
		s, ok = newEDISyntax(text[4], text[3], release, terminator, strings.TrimSpace(text[7:size]))
		return s, size + n, ok
	case tag == "UNA":
		return current, 0, false
	case current.special != nil && (tag != "UNB" || len(text) > 3 && text[3] == current.element):
		return current, 0, true
	case strings.HasPrefix(text, "UNB\x1d"): // the control characters of syntax level B
		s, ok = newEDISyntax(0x1d, 0x1f, 0, "\x1c", "")
	default:
		terminator := "'"
		if head := text[:min(len(text), headerBytes)]; !strings.Contains(head[:lineEnd(head, 0)], "'") && !strings.Contains(head, "'UN") {
			terminator = "\n"
		}
		s, ok = newEDISyntax('+', ':', '?', terminator, "")
	}
	return s, 0, ok
}

// recogniseEDI gives the format of text that starts with an envelope, and else "".
func recogniseEDI(head string) string {
	head = head[:min(len(head), headerBytes)]
	if len(head) < 9 {
		return ""
	}
	isSeparator := func(c byte) bool { return c != ' ' && c != ',' && c != '\t' && c != ';' && !isAlphanumeric(rune(c)) }
	switch {
	case strings.HasPrefix(head, "ISA") && isSeparator(head[3]) && strings.Count(head, head[3:4]) >= 8,
		strings.HasPrefix(head, "GS*"), strings.HasPrefix(head, "ST*") && strings.Trim(head[3:6], "0123456789") == "":
		return X12
	case strings.HasPrefix(head, "UNA") && isSeparator(head[3]) && isSeparator(head[4]),
		strings.HasPrefix(head, "UNB+"), strings.HasPrefix(head, "UNB\x1d"), strings.HasPrefix(head, "UNH+"):
		return EDIFACT
	}
	return ""
}
