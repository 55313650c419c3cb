package document

import (
	"strings"

	"sealbook/internal/document/fields"
)

// An xmlParser reads XML in one pass. encoding/xml cannot say where an attribute
// or a character reference lies, which sealing and redaction need.
type xmlParser struct {
	*builder
	at       int
	open     []element // the document itself, then each open element
	path     path
	scopes   namespaces
	siblings map[sibling]int32
	elements int32
	attrs    []attribute
}

type element struct {
	name    string // with its prefix
	node    *fields.Node
	rule    fields.Rule
	hidden  fields.Rule // types the name, if that is an entity
	id      int32
	start   int
	pathLen int // of its parent's path
	scopes  int // namespace declarations in force before it
	texts   int32
	// repeats counts its children by name, for positions in paths.
	repeats repeats
}

func newXMLParser(b *builder) (parser, error) {
	b.reserved = `<>&"'?`
	parse := func() error { return (&xmlParser{builder: b}).document() }
	return &wholeParser{b, func() error { return b.gather(mayOverflow(b.text, "<", "="), parse) }}, nil
}

// checkXML checks the syntax and depth of a source that has been read whole.
func checkXML(s *source) error {
	p := &xmlParser{builder: &builder{source: s, checkOnly: true}}
	return p.document()
}

func (p *xmlParser) document() (err error) {
	tree := fields.NewTree()
	defer tree.Release()
	p.at, p.open = p.bodyStart(), append(make([]element, 0, 8), element{node: tree.Root(nil)})
	for p.at < len(p.text) && err == nil && !p.overflow {
		rest := p.text[p.at:]
		switch {
		case rest[0] != '<' || strings.HasPrefix(rest, cdataStart):
			err = p.characters()
		case strings.HasPrefix(rest, "</"):
			err = p.endTag()
		case strings.HasPrefix(rest, "<!--"):
			err = p.comment()
		case strings.HasPrefix(rest, "<?"):
			err = p.instruction()
		case strings.HasPrefix(rest, "<!"):
			err = p.doctype()
		default:
			err = p.startTag()
		}
	}
	switch {
	case err != nil || p.overflow:
		return err
	case len(p.open) > 1:
		return p.invalid(p.top().start, "the element that starts here is never closed")
	case p.elements == 0:
		return p.invalid(p.at, "no root element")
	}
	return nil
}

func (p *xmlParser) invalid(at int, cause string) error {
	return p.malformed(at, "invalid XML: %s", cause)
}

func (p *xmlParser) top() *element { return &p.open[len(p.open)-1] }

func (p *xmlParser) startTag() error {
	e := element{start: p.at, pathLen: len(p.path), scopes: len(p.scopes.undo)}
	p.at++
	if e.name = p.name(); e.name == "" {
		return p.invalid(e.start, `a "<" that starts no tag; write it as &lt;`)
	}
	if len(p.open) == 1 && p.elements > 0 {
		return p.invalid(e.start, "a second root element")
	}
	if len(p.open) > maxDepth {
		return p.errorAt(e.start, ErrLimit, "nested deeper than the limit of %d levels", maxDepth)
	}
	empty, err := p.attributes()
	if err != nil {
		return err
	}
	parent := p.top()
	prefix, local := splitName(e.name)
	scope, declared := p.scopes.bound[prefix]
	if !declared && prefix != "" {
		return p.invalid(e.start, "an element's namespace prefix is not declared")
	}
	if scope.uri == "" {
		scope.standard = parent.node.Standard // EPCIS leaves its inner elements unqualified
	}
	p.elements++
	e.id, e.node = p.elements, parent.node.Child(scope.standard, local)
	e.rule = e.node.Rule
	p.path, e.hidden = p.step(append(p.path, '/'), e.node, local, p.position(parent, local))
	p.addName(p.path, e.hidden, e.start+len("<"), e.name, elementNameForm)
	p.addAttributes(&e)
	if p.open = append(p.open, e); empty {
		p.closeElement()
	}
	return nil
}

// step extends a path by the nth child of a name. If the name is an entity, it
// also gives the rule that types it.
func (p *xmlParser) step(to path, node *fields.Node, name string, n int32) (_ path, hidden fields.Rule) {
	if node.Standard == nil {
		hidden = p.screenName(name, node.Familiarity).rule
	}
	if hidden != nil || node.Familiarity == fields.Data {
		name = "*"
	}
	if to = append(to, name...); n > 1 {
		to = to.index(int(n))
	}
	return to, hidden
}

// addName adds the name that is written at an offset, less its prefix, if a rule types it.
func (p *xmlParser) addName(of path, rule fields.Rule, at int, name string, f form) {
	if rule != nil {
		_, local := splitName(name)
		p.addValue(p.verbatim(at+len(name)-len(local), at+len(name), f), rule, append(of, keyMark...).name(len(p.fields)), "")
	}
}

func (p *xmlParser) addAttributes(e *element) {
	for _, a := range p.attrs {
		prefix, local := splitName(a.name)
		standard := e.node.Standard
		if prefix != "" {
			scope := p.scopes.bound[prefix]
			if standard = scope.standard; isSyntax(prefix, scope.uri, a.text) {
				continue
			}
		}
		node := e.node.Child(standard, local)
		if node.NamesPair && e.node.HoldsPair {
			if rule := e.node.Pair(a.text).Rule; rule != nil {
				e.rule = rule
			}
		}
		path, hidden := p.step(append(p.path, "/@"...), node, local, 1)
		p.addName(path, hidden, a.at, a.name, attributeNameForm)
		if f, ok := p.classify(a.value, node.Rule); ok {
			f.Path, f.Label = path.name(len(p.fields)), node.Label
			p.add(f, a.value)
		}
	}
}

// isSyntax picks out attributes such as xml:lang and xsi:type. A schema's
// location counts too, unless it lies in somebody's home folder.
func isSyntax(prefix, uri, value string) bool {
	return (prefix == "xml" || uri == "http://www.w3.org/2001/XMLSchema-instance") &&
		!strings.Contains(value, "Users") && !strings.Contains(value, "/home/")
}

func (p *xmlParser) endTag() error {
	start := p.at
	p.at += len("</")
	name := p.name()
	if p.at = skipSpace(p.text, p.at); !p.skip(">") {
		return p.invalid(start, "an end tag is not closed")
	}
	if len(p.open) == 1 || name != p.top().name {
		return p.invalid(start, "an end tag does not match the open element")
	}
	p.addName(p.path, p.top().hidden, start+len("</"), name, elementNameForm)
	p.closeElement()
	return nil
}

func (p *xmlParser) closeElement() {
	e := p.top()
	p.path = p.path[:e.pathLen]
	p.scopes.restore(e.scopes)
	p.open = p.open[:len(p.open)-1]
}

// characters reads a run of text and CDATA sections as one field.
func (p *xmlParser) characters() error {
	start := p.at
	if end := skipSpace(p.text, start); end == len(p.text) || p.text[end] == '<' && !strings.HasPrefix(p.text[end:], cdataStart) {
		p.at = end
		return nil
	}
	if len(p.open) == 1 {
		return p.invalid(skipSpace(p.text, start), "text outside the root element")
	}
	v, err := p.characterData()
	if err != nil {
		return err
	}
	e := p.top()
	if f, ok := p.classify(v, e.rule); ok {
		path := p.path
		if e.texts++; e.texts > 1 {
			path = append(path, "/text()"...).index(int(e.texts))
		}
		f.Path, f.Label = path.name(len(p.fields)), e.node.Label
		p.add(f, v)
	}
	return nil
}

// addAside adds text that is no part of the data, such as a comment.
func (p *xmlParser) addAside(kind string, start, end int, f form) {
	path := append(append(p.path, '/'), kind...)
	if n := p.position(p.top(), kind); n > 1 {
		path = path.index(int(n))
	}
	p.addValue(p.verbatim(start, end, f), nil, path.name(len(p.fields)), "")
}
