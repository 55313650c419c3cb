package fields

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A Key is what a JSON key, element name or column header says of its values.
type Key struct {
	Rule Rule
	// context is the last telling term, which qualifies the keys below this one.
	context class
}

// Child reads a key that stands under k. The zero Key is the top level.
func (k Key) Child(name string) Key {
	if len(name) > maxKeyBytes {
		return Key{context: unknown}
	}
	v := loadVocabulary()
	name, unit, _ := strings.Cut(norm.NFKC.String(name), "(")
	if _, rest, ok := strings.Cut(unit, ")"); ok && strings.TrimSpace(name) == "" {
		name = rest
	}
	if strings.HasPrefix(unit, "%") {
		name += "%"
	}
	terms := telling(k.context, v.terms(name))
	last := len(terms) - 1
	if last == 0 || last == 1 && terms[1] == value && k.Rule != nil {
		return k
	}
	child := Key{context: terms[last]}
	for head := last; head > 0 && child.Rule == nil; head-- {
		if head < last && !v.leading[terms[head]] {
			continue
		}
		if child.Rule = v.rules[[2]class{terms[head-1], terms[head]}]; child.Rule == nil {
			child.Rule = v.rules[[2]class{anyWord, terms[head]}]
		}
	}
	return child
}

// telling puts the context before the terms that matter, with the head last.
func telling(context class, terms []class) []class {
	if context == "" {
		context = start
	}
	out := append(make([]class, 0, len(terms)+1), context)
	for i, term := range terms {
		if term == of && i > 0 {
			return append(telling(context, terms[i+1:]), out[1:]...)
		}
		if term != filler && term != of {
			out = append(out, term)
		}
	}
	return out
}

// IsVague reports whether the key ends in a word such as "name" or "number",
// whose meaning depends on what it is the name or number of.
func (k Key) IsVague() bool {
	switch k.context {
	case "name", "id", "number", "code", value:
		return true
	}
	return false
}

// Subject is the key that a table's columns stand under. Beside "SKU", and with
// no column about a party, "Name" is the name of a product.
func Subject(header []string) Key {
	var subject Key
	for _, name := range header {
		switch key := (Key{}).Child(name); key.context {
		case "sku":
			subject = key
		case "party", "person", "email", "phone", "address":
			return Key{}
		}
	}
	return Key{context: subject.context}
}
