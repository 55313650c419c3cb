package rules

import (
	"strings"
)

// A lexicon is a trie of phrases. A blank in a phrase matches any run of
// white space, and a phrase does not end inside a word.
type lexicon struct {
	nodes     []node
	root      [256]int32
	matchCase bool
	first     []key
}

type node struct {
	edges []branch
	value int32 // of the phrase that ends here, plus one
}

type branch struct {
	label byte
	child int32
}

func newLexicon(matchCase bool) *lexicon {
	return &lexicon{nodes: make([]node, 1), matchCase: matchCase}
}

func (l *lexicon) add(phrase string, value int) {
	var f folded
	f.reset("", strings.Join(strings.Fields(phrase), " "))
	if len(f.text) == 0 {
		return
	}
	var at int32
	for _, b := range f.text {
		if !l.matchCase {
			b = toLower(b)
		}
		next := l.child(at, b)
		if next == 0 {
			next = int32(len(l.nodes))
			l.nodes = append(l.nodes, node{})
			if parent := &l.nodes[at]; at == 0 {
				l.root[b] = next
			} else {
				parent.edges = append(parent.edges, branch{b, next})
			}
		}
		at = next
	}
	l.nodes[at].value = int32(value) + 1
	k, _ := token(f.text, 0)
	l.first = append(l.first, k)
}

func (l *lexicon) child(parent int32, b byte) int32 {
	if parent == 0 {
		return l.root[b]
	}
	for _, e := range l.nodes[parent].edges {
		if e.label == b {
			return e.child
		}
	}
	return 0
}

// longest returns the end and the value of the longest phrase at i, or none.
func (l *lexicon) longest(f *folded, i int) (end, value int) {
	end = none
	for at := int32(0); i < len(f.text); {
		b := f.text[i]
		i++
		if white.has(b) {
			b = ' '
		} else if !l.matchCase {
			b = toLower(b)
		}
		if at = l.child(at, b); at == 0 {
			break
		}
		if b == ' ' {
			i = f.skip(i, white)
		}
		if v := l.nodes[at].value; v != 0 && classes[b]&digit&classes[f.at(i)] == 0 && !(letter.has(b) && letter.has(f.at(i))) {
			end, value = i, int(v-1)
		}
	}
	return end, value
}

// addList adds the phrases of a list, which white space separates. Within a phrase, ~ stands for a blank.
func (l *lexicon) addList(list string, value int) *lexicon {
	for phrase := range strings.FieldsSeq(list) {
		l.add(strings.ReplaceAll(phrase, "~", " "), value)
	}
	return l
}

func (l *lexicon) pattern() pattern {
	never := allBytes
	for b := range 256 {
		if l.root[b] != 0 || !l.matchCase && l.root[toLower(byte(b))] != 0 {
			never.remove(byte(b))
		}
	}
	return pattern{first: l.first, never: never, match: func(s *scanner, i int) int {
		end, _ := l.longest(&s.folded, i)
		return end
	}}
}

// words matches the longest phrase of a list, in any letter case.
func words(list string) pattern { return newLexicon(false).addList(list, 0).pattern() }

// exact matches the longest phrase of a list, in its own letter case.
func exact(list string) pattern { return newLexicon(true).addList(list, 0).pattern() }
