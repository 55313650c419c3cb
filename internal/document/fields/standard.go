package fields

import (
	"slices"
	"strings"
	"sync"
)

// A Standard is the table of one XML vocabulary and its JSON form.
//
// A table's lines are "RULE: PATTERN ...". A pattern is the end of a path, such
// as Contact/Name, in which *Amount is any name that ends in that word and * is
// any name. Elements, attributes and JSON keys are all just names. The pattern
// with the most exact last name wins, and then the longest. The rule "parent"
// repeats the rule of the name above. A name that no pattern matches is read
// like any other key.
type Standard struct {
	namespaces []string // their starts, so that all versions match
	jsonMarks  []string
	patterns   func() map[string][]pattern // by last step
}

type pattern struct {
	ancestors []string // nearest first
	rule      Rule
	inherits  bool
}

var standards = []*Standard{
	newStandard("ubl", []string{"urn:oasis:names:specification:ubl:", "urn:oasis:names:draft:ubl:", "urn:oasis:names:tc:ubl:"},
		[]string{"urn:oasis:names:specification:ubl:", `"UBLVersionID"`, `"AccountingSupplierParty"`, `"BuyerCustomerParty"`}),
	newStandard("cii", []string{"urn:un:unece:uncefact:data:", "urn:ferd:"}, nil),
	newStandard("epcis", []string{"urn:epcglobal:", "https://ref.gs1.org/"},
		[]string{`"epcisBody"`, `"eventTimeZoneOffset"`, "epcis-context.json"}),
	newStandard("sbdh", []string{"http://www.unece.org/cefact/namespaces/StandardBusinessDocumentHeader"}, nil),
	newStandard("xmldsig", []string{"http://www.w3.org/2000/09/xmldsig#", "http://uri.etsi.org/01903/"}, nil),
}

func newStandard(table string, namespaces, jsonMarks []string) *Standard {
	return &Standard{namespaces, jsonMarks, sync.OnceValue(func() map[string][]pattern {
		patterns := map[string][]pattern{}
		for source, paths := range entries(table) {
			p := pattern{inherits: source == "parent"}
			if !p.inherits {
				p.rule = parseRule(source)
			}
			for _, path := range paths {
				steps := strings.Split(path, "/")
				slices.Reverse(steps)
				p.ancestors = steps[1:]
				patterns[steps[0]] = append(patterns[steps[0]], p)
			}
		}
		for _, list := range patterns {
			slices.SortStableFunc(list, func(a, b pattern) int { return len(b.ancestors) - len(a.ancestors) })
		}
		return patterns
	})}
}

// ForNamespace is the standard that owns an XML namespace, or nil.
func ForNamespace(uri string) *Standard {
	for _, s := range standards {
		if slices.ContainsFunc(s.namespaces, func(start string) bool { return strings.HasPrefix(uri, start) }) {
			return s
		}
	}
	return nil
}

// ForJSON is the standard that a JSON text follows, or nil. JSON has no
// namespaces, so it goes by strings that only that standard uses.
func ForJSON(text string) *Standard {
	for _, s := range standards {
		if slices.ContainsFunc(s.jsonMarks, func(mark string) bool { return strings.Contains(text, mark) }) {
			return s
		}
	}
	return nil
}

// describe gives n its rule, if the table has one.
func (s *Standard) describe(n *Node) bool {
	if s == nil || len(n.name) > maxKeyBytes {
		return false
	}
	patterns := s.patterns()
	name := n.name[strings.LastIndexByte(n.name, ':')+1:]
	if n.apply(patterns[name]) {
		return true
	}
	var buffer [maxKeyBytes + 1]byte
	for i := 0; i <= len(name); i++ {
		if i == len(name) || isUpper(name[i]) {
			if n.apply(patterns[string(append(append(buffer[:0], '*'), name[i:]...))]) {
				return true
			}
		}
	}
	return false
}

func (n *Node) apply(patterns []pattern) bool {
	for _, p := range patterns {
		if n.parent.matches(p.ancestors) {
			if n.Rule = p.rule; p.inherits {
				n.Rule = n.parent.Rule
			}
			return true
		}
	}
	return false
}

func (n *Node) matches(steps []string) bool {
	for _, step := range steps {
		if n == nil {
			return false
		}
		if suffix, wild := strings.CutPrefix(step, "*"); n.name != step && !(wild && strings.HasSuffix(n.name, suffix)) {
			return false
		}
		n = n.parent
	}
	return true
}
