package model

import (
	"slices"
	"strings"

	"sealbook/internal/entity"
	"sealbook/model/rules"
)

// refine corrects the network's spans, which are in order, by what the patterns
// have found and by what is known of the form of names and addresses.
func (p *piece) refine(found []span) []span {
	if len(found) == 0 {
		return nil
	}
	text := p.Text
	guesses := slices.DeleteFunc(slices.Clone(p.candidates), func(s span) bool { return s.rank != guessed || s.score < rules.Likely })
	cues := p.cues
	var refined []span
	for _, s := range splitPeople(text, found) {
		// A pattern knows a unit better than the network does.
		if covers(&cues, s) || covers(&guesses, s) && isMeasure(s.typ) {
			continue
		}
		if end := rules.LegalFormEnd(text, s.end); end > s.end && isName(s.typ) {
			s.typ, s.end = entity.Organization, end
		}
		last := len(refined) - 1
		switch {
		case last >= 0 && s.start < refined[last].end:
			refined[last].end = max(refined[last].end, s.end)
		case last >= 0 && isOneAddress(text, refined[last], s):
			refined[last].typ, refined[last].end = entity.Address, s.end
		default:
			refined = append(refined, s)
		}
	}
	return refined
}

// splitPeople cuts people's names at Chinese punctuation, which none holds.
func splitPeople(text string, found []span) []span {
	split := make([]span, 0, len(found))
	for _, s := range found {
		for s.typ == entity.Person {
			at := strings.IndexAny(text[s.start:s.end], "，。；：、")
			if at < 0 {
				break
			}
			first := s
			first.end, s.start = s.start+at, s.start+at+len("，")
			split = append(split, first)
		}
		split = append(split, s)
	}
	return slices.DeleteFunc(split, func(s span) bool { return s.start == s.end })
}

// covers reports whether the first of some spans to reach s holds it whole. It
// drops those before, so a pass over spans in order takes linear time.
func covers(spans *[]span, s span) bool {
	for len(*spans) > 0 && (*spans)[0].end <= s.start {
		*spans = (*spans)[1:]
	}
	return len(*spans) > 0 && (*spans)[0].start <= s.start && (*spans)[0].end >= s.end
}

// isOneAddress reports whether an address goes on in the place after it or, in Chinese, starts with the one before.
func isOneAddress(text string, a, b span) bool {
	between := text[a.end:b.start]
	if a.typ == entity.Address && b.typ == entity.Location {
		return len(between) <= len(" - ") && strings.Trim(between, " ,-") == ""
	}
	return between == "" && (a.typ == entity.Location || a.typ == entity.Address) && b.typ == entity.Address
}

func isName(typ string) bool {
	return typ == entity.Organization || typ == entity.Person || typ == entity.Location
}

func isMeasure(typ string) bool {
	return typ == entity.Money || typ == entity.Quantity || typ == entity.DateTime
}
