// Package fields holds what is known about the fields of business documents:
// a table per standard, and a vocabulary of keys and column headers. The
// knowledge is in the text files under tables; the code only looks it up.
package fields

import (
	"embed"
	"fmt"
	"iter"
	"strings"

	"sealbook/internal/entity"
)

// A Rule says what a field holds. It lists readings, of which the first that
// fits the value wins. With none, the value is free text.
//
// The tables write a rule as readings joined by "|":
//
//	MONEY    an entity of that type, whatever the value
//	MONEY?   the same, if the value has the shape of one
//	party    the name of an organisation or else a person
//	person   the name of a person or else an organisation
//	proper   the same, if the value is capitalised as a name is
//	digits   structure, if the value is only digits
//	code     structure, if the value is one word of a code list
//	short    structure, if the value is up to three capitals and digits
//	control  structure, if the value is a short word or number of an envelope
//	label    structure, if the value is a few words that name a list or scheme
//	text     free text
type Rule []reading

type reading struct {
	kind entity.Kind
	typ  string
	fits func(string) bool // nil if every value does
}

// Always is the rule that gives every value one type.
func Always(typ string) Rule { return Rule{{kind: entity.Typed, typ: typ}} }

// Resolve says what a field with this rule and value is.
func (r Rule) Resolve(value string) (entity.Kind, string) {
	value = strings.TrimSpace(value)
	for _, c := range r {
		if c.fits == nil || c.fits(value) {
			return c.kind, c.typ
		}
	}
	// A file under any name would pass the detector unread.
	if len(value) >= 256 && isEncodedFile(value) {
		return entity.Typed, entity.Attachment
	}
	return entity.Free, ""
}

var namedReadings = map[string]reading{
	"party":   {entity.Name, entity.Organization, isName},
	"person":  {entity.Name, entity.Person, isName},
	"proper":  {entity.Name, entity.Person, isProperName},
	"digits":  {entity.Structure, "", func(s string) bool { return longestNumber(s) == len(s) }},
	"code":    {entity.Structure, "", isCode},
	"short":   {entity.Structure, "", isShortCode},
	"control": {entity.Structure, "", isControl},
	"label":   {entity.Structure, "", isLabel},
	"text":    {entity.Free, "", nil},
}

// parseRule panics on a fault, since its input is the embedded tables.
func parseRule(source string) Rule {
	var rule Rule
	for word := range strings.SplitSeq(source, "|") {
		c, ok := namedReadings[word]
		if !ok {
			typ, checked := strings.CutSuffix(word, "?")
			c = reading{kind: entity.Typed, typ: typ}
			shape, known := shapes[typ]
			if !known {
				panic(fmt.Sprintf("fields: unknown reading %q", word))
			}
			if checked {
				c.fits = shape
			}
		}
		rule = append(rule, c)
	}
	return rule
}

//go:embed tables
var tables embed.FS

// entries yields the lines "KEY: WORD WORD ..." of a table. A line that starts
// with a space continues the one above, and one that starts with # is a comment.
func entries(table string) iter.Seq2[string, []string] {
	data, err := tables.ReadFile("tables/" + table + ".txt")
	if err != nil {
		panic(err)
	}
	return func(yield func(string, []string) bool) {
		var key string
		for line := range strings.Lines(string(data)) {
			if line[0] == '#' || strings.TrimSpace(line) == "" {
				continue
			}
			if line[0] != ' ' {
				key, line, _ = strings.Cut(line, ": ")
			}
			if !yield(key, strings.Fields(line)) {
				return
			}
		}
	}
}
