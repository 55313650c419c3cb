package fields

import (
	"strconv"
	"strings"
	"sync"
)

// A Directory is the table of an EDI standard. It goes by segment and qualifier,
// never by message type. Its lines are
//
//	RULE: NAD.4 MOA.1.2       a data element, or one of its components
//	by LIST: REF.2@1          a value whose rule depends on the qualifier after @
//	RULE: LIST=IV,PO LIST=*   the rule for those qualifiers, and for all others
//
// A range such as SDQ.4-22/2 stands for every second element from 4 to 22.
type Directory struct {
	segments map[string]*Segment
}

// A Segment holds the rules of one segment tag.
type Segment struct {
	elements [][]use // by element, then component
	others   Rule
}

// A Position counts a segment's elements and their components from 1. In a
// table, component 0 stands for all.
type Position struct{ Element, Component int32 }

type use struct {
	rule      Rule
	qualifier Position
	list      map[string]Rule
}

func (u *use) isSet() bool { return u.rule != nil || u.list != nil }

// X12 and EDIFACT return the directories of the two standards.
var (
	X12     = sync.OnceValue(func() *Directory { return loadDirectory("x12") })
	EDIFACT = sync.OnceValue(func() *Directory { return loadDirectory("edifact") })
)

// Segment returns the rules of a tag. All values of an unknown tag are free text.
func (d *Directory) Segment(tag string) *Segment {
	if s := d.segments[tag]; s != nil {
		return s
	}
	return &Segment{}
}

// Has reports whether the table knows a tag.
func (d *Directory) Has(tag string) bool { return d.segments[tag] != nil }

// Rule is the rule of a position. valueAt reads a qualifier of the same segment.
func (s *Segment) Rule(at Position, valueAt func(Position) string) Rule {
	if int(at.Element) >= len(s.elements) || s.elements[at.Element] == nil {
		return s.others
	}
	components := s.elements[at.Element]
	u := &components[0]
	if int(at.Component) < len(components) && components[at.Component].isSet() {
		u = &components[at.Component]
	}
	if !u.isSet() {
		return s.others
	} else if u.list == nil {
		return u.rule
	}
	if rule, ok := u.list[valueAt(u.qualifier)]; ok {
		return rule
	}
	return u.list["*"]
}

func loadDirectory(table string) *Directory {
	d := &Directory{segments: map[string]*Segment{}}
	lists := map[string]map[string]Rule{}
	list := func(name string) map[string]Rule {
		if lists[name] == nil {
			lists[name] = map[string]Rule{}
		}
		return lists[name]
	}
	for key, words := range entries(table) {
		var u use
		if name, ok := strings.CutPrefix(key, "by "); ok {
			u.list = list(name)
		} else {
			u.rule = parseRule(key)
		}
		for _, word := range words {
			name, codes, isList := strings.Cut(word, "=")
			if !isList {
				d.add(word, u)
				continue
			}
			for code := range strings.SplitSeq(codes, ",") {
				list(name)[code] = u.rule
			}
		}
	}
	return d
}

func (d *Directory) add(word string, u use) {
	word, qualifier, _ := strings.Cut(word, "@")
	tag, position, _ := strings.Cut(word, ".")
	if d.segments[tag] == nil {
		// In a segment that the table knows, what it leaves out is nearly always a code.
		d.segments[tag] = &Segment{others: Rule{namedReadings["short"]}}
	}
	if position == "" {
		d.segments[tag].others = u.rule
		return
	}
	element, component, _ := strings.Cut(qualifier, ".")
	u.qualifier = Position{number(element, 0), number(component, 1)}
	elements, component, _ := strings.Cut(position, ".")
	elements, step, _ := strings.Cut(elements, "/")
	first, last, _ := strings.Cut(elements, "-")
	for e := number(first, 0); e <= number(last, number(first, 0)); e += number(step, 1) {
		s, c := d.segments[tag], number(component, 0)
		s.elements = extend(s.elements, e)
		s.elements[e] = extend(s.elements[e], c)
		s.elements[e][c] = u
	}
}

// extend makes i a valid index.
func extend[T any](s []T, i int32) []T { return append(s, make([]T, max(0, int(i)+1-len(s)))...) }

func number(s string, otherwise int32) int32 {
	if s == "" {
		return otherwise
	}
	n, err := strconv.ParseInt(s, 10, 32)
	if err != nil {
		panic(err)
	}
	return int32(n)
}
