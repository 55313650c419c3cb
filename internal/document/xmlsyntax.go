package document

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	cdataStart    = "<![CDATA["
	cdataEnd      = "]]>"
	maxAttributes = 10_000
)

type attribute struct {
	at   int // where the name starts
	name string
	value
}

// skip passes the given text if it comes next.
func (p *xmlParser) skip(text string) bool {
	found := strings.HasPrefix(p.text[p.at:], text)
	if found {
		p.at += len(text)
	}
	return found
}

// through passes the next closer and returns where that starts.
func (p *xmlParser) through(closer, what string) (int, error) {
	i := strings.Index(p.text[p.at:], closer)
	if i < 0 {
		return 0, p.invalid(p.at, what+" is never closed")
	}
	p.at += i + len(closer)
	return p.at - len(closer), nil
}

func (p *xmlParser) name() string {
	text, start := p.text, p.at
	end := start
	for ; end < len(text); end++ {
		c := text[end]
		isLetter := c|0x20-'a' < 26 || c == '_' || c >= utf8.RuneSelf
		if !isLetter && (end == start || c-'0' > 9 && c != ':' && c != '-' && c != '.') {
			break
		}
	}
	p.at = end
	return text[start:end]
}

func splitName(name string) (prefix, local string) {
	if before, after, ok := strings.Cut(name, ":"); ok {
		return before, after
	}
	return "", name
}

// attributes reads the rest of a start tag into p.attrs and p.scopes.
func (p *xmlParser) attributes() (emptyElement bool, err error) {
	p.attrs = p.attrs[:0]
	for range maxAttributes {
		p.at = skipSpace(p.text, p.at)
		if emptyElement = p.skip("/>"); emptyElement || p.skip(">") {
			return emptyElement, nil
		}
		a := attribute{at: p.at}
		a.name = p.name()
		if p.at = skipSpace(p.text, p.at); a.name == "" || !p.skip("=") {
			return false, p.invalid(p.at, "a tag is not closed, or an attribute has no value")
		}
		p.at = skipSpace(p.text, p.at)
		start, end, err := p.quoted()
		if err != nil {
			return false, err
		}
		if strings.Contains(p.text[start:end], "<") {
			return false, p.invalid(start, `an attribute's value holds "<", or its quote is left open`)
		}
		if a.value, err = p.decode(start, end, plainForm); err != nil {
			return false, err
		}
		if prefix, local := splitName(a.name); prefix == "xmlns" {
			p.scopes.bind(local, a.text)
		} else if a.name == "xmlns" {
			p.scopes.bind("", a.text)
		} else {
			p.attrs = append(p.attrs, a)
		}
	}
	return false, p.errorAt(p.at, ErrLimit, "an element has more attributes than the limit of %d", maxAttributes)
}

func (p *xmlParser) quoted() (start, end int, err error) {
	if !p.skip(`"`) && !p.skip("'") {
		return 0, 0, p.invalid(p.at, "an attribute's value is not in quotes")
	}
	start = p.at
	end, err = p.through(p.text[start-1:start], "a quote")
	return start, end, err
}

// characterData reads up to the next markup that is not a CDATA section.
func (p *xmlParser) characterData() (value, error) {
	start := p.at
	for {
		if i := strings.IndexByte(p.text[p.at:], '<'); i >= 0 {
			p.at += i
		} else {
			p.at = len(p.text)
		}
		if !p.skip(cdataStart) {
			return p.decode(start, p.at, markupForm)
		}
		if _, err := p.through(cdataEnd, "a CDATA section"); err != nil {
			return value{}, err
		}
	}
}

// decode resolves references, CDATA sections and CRLF.
func (p *xmlParser) decode(start, end int, f form) (v value, err error) {
	v = p.unescape(start, end, f, "&<]\r", func(s string) (out string, size int) {
		switch {
		case strings.HasPrefix(s, "\r\n"):
			return "\n", 2
		case p.inCDATA && strings.HasPrefix(s, cdataEnd):
			p.inCDATA = false
			return "", len(cdataEnd)
		case !p.inCDATA && s[0] == '<':
			p.inCDATA = true
			return "", len(cdataStart)
		case !p.inCDATA && s[0] == '&':
			if out, size = reference(s); size > 0 {
				return out, size
			}
			if err == nil {
				err = p.invalid(end-len(s), `an "&" that starts no character reference; write it as &amp;`)
			}
		}
		return s[:1], 1
	})
	return v, err
}

// reference decodes a character reference or one of the five predefined entities.
func reference(s string) (out string, size int) {
	name, _, ok := strings.Cut(s[1:min(len(s), 16)], ";")
	if !ok {
		return "", 0
	}
	switch name {
	case "amp":
		out = "&"
	case "lt":
		out = "<"
	case "gt":
		out = ">"
	case "quot":
		out = `"`
	case "apos":
		out = "'"
	default:
		digits, isNumber := strings.CutPrefix(name, "#")
		base := 10
		if hex, isHex := strings.CutPrefix(digits, "x"); isHex {
			digits, base = hex, 16
		}
		code, err := strconv.ParseUint(digits, base, 21)
		if !isNumber || err != nil || !utf8.ValidRune(rune(code)) {
			return "", 0
		}
		out = string(rune(code))
	}
	return out, len(name) + 2
}

func (p *xmlParser) comment() error {
	p.at += len("<!--")
	start := p.at
	end, err := p.through("-->", "a comment")
	if err == nil {
		p.addAside("comment()", start, end, commentForm)
	}
	return err
}

func (p *xmlParser) instruction() error {
	p.at += len("<?")
	target := p.name()
	start := p.at
	if target == "" || skipSpace(p.text, start) == start && !strings.HasPrefix(p.text[start:], "?>") {
		return p.invalid(start, "a processing instruction does not start with a name")
	}
	end, err := p.through("?>", "a processing instruction")
	if err == nil && target != "xml" {
		p.addAside("processing-instruction()", skipSpace(p.text[:end], start), end, commentForm)
	}
	return err
}

// doctype passes a document type declaration. Nothing is fetched, and entities
// are refused: their values would be text that no field shows.
func (p *xmlParser) doctype() (err error) {
	declaration := p.at
	if !p.skip("<!DOCTYPE") || p.elements > 0 {
		return p.invalid(declaration, `"<!" starts no comment or CDATA section`)
	}
	for inSubset := false; p.at < len(p.text) && err == nil; {
		switch rest := p.text[p.at:]; {
		case strings.HasPrefix(rest, "<!ENTITY"):
			return p.errorAt(p.at, ErrUnsupported, "the DOCTYPE declares an entity; entities are never expanded, so remove it")
		case strings.HasPrefix(rest, "<!--"):
			err = p.comment()
		case strings.HasPrefix(rest, "<?"):
			err = p.instruction()
		case rest[0] == '"' || rest[0] == '\'':
			var start, end int
			if start, end, err = p.quoted(); err == nil && inSubset {
				p.addAside("doctype()", start, end, plainForm)
			}
		case rest[0] == '>' && !inSubset:
			p.at++
			return nil
		default:
			inSubset = rest[0] == '[' || inSubset && rest[0] != ']'
			p.at++
		}
	}
	if err != nil {
		return err
	}
	return p.invalid(declaration, "the DOCTYPE is never closed")
}
