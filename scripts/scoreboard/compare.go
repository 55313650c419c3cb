package main

import (
	"fmt"
	"strings"
	"unicode"

	"sealbook/model"
	"sealbook/model/corpus"
)

// counts are of letters and digits, so that an article or a full stop does not
// count, and half a name is half a leak.
type counts struct{ right, wanted, given int }

type result struct {
	set
	total  counts
	groups map[string]*counts
	size   int      // of all the text
	extra  []string // the marks that touch no label of their group, in context
}

// A unit is a letter or digit, by its byte offset, in a group.
type unit struct {
	offset int
	group  string
}

func compare(s set, groups map[string][]string, examples []corpus.Example, found [][]model.Entity) *result {
	r := &result{set: s, groups: map[string]*counts{}}
	groupOf := map[string]string{}
	for _, group := range s.Labels {
		r.groups[group] = &counts{}
		for _, typ := range groups[group] {
			groupOf[typ] = group
		}
	}
	for i, example := range examples {
		r.add(example, found[i], groupOf)
	}
	for _, c := range r.groups {
		r.total = counts{r.total.right + c.right, r.total.wanted + c.wanted, r.total.given + c.given}
	}
	return r
}

func (r *result) add(example corpus.Example, found []model.Entity, groupOf map[string]string) {
	text := example.Text
	r.size += len(units(text, 0, len(text), "all"))
	wanted := map[unit]bool{}
	for _, span := range example.Entities {
		for _, u := range units(text, span.Start, span.End, r.Labels[span.Label]) {
			wanted[u] = true
		}
	}
	for u := range wanted {
		r.groups[u.group].wanted++
	}
	for _, e := range found {
		given, touches := units(text, e.Start, e.End, groupOf[e.Type]), false
		for _, u := range given {
			r.groups[u.group].given++
			if wanted[u] {
				r.groups[u.group].right++
				touches = true
			}
		}
		if given != nil && !touches {
			const context = 24 // bytes
			shown := text[max(e.Start-context, 0):e.Start] + "[" + e.Text + "]" + text[e.End:min(e.End+context, len(text))]
			r.extra = append(r.extra, fmt.Sprintf("%s %q", e.Type, strings.ToValidUTF8(shown, "")))
		}
	}
}

// units lists the letters and digits of a span, or none if it has no group.
func units(text string, start, end int, group string) []unit {
	var list []unit
	for i, r := range text[start:end] {
		if group != "" && (unicode.IsLetter(r) || unicode.IsNumber(r)) {
			list = append(list, unit{start + i, group})
		}
	}
	return list
}

// score is F1, or recall for a partly labelled set, in percent.
func (r *result) score() (measure string, value float64) {
	if r.Partial {
		return "recall", percent(r.total.right, r.total.wanted)
	}
	return "F1", percent(2*r.total.right, r.total.wanted+r.total.given)
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }
