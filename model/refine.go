package model

import (
	"slices"
	"strings"

	"sealbook/internal/entity"
	"sealbook/model/rules"
)

// refine corrects the network's spans, which are in order, by what is known of
// the form of names, addresses and amounts. The patterns' candidates are its evidence.
func refine(text string, found, patterns []span) []span {
	guesses := slices.DeleteFunc(slices.Clone(patterns), func(s span) bool { return s.rank != guessed || s.score < rules.Likely })
	slices.SortFunc(guesses, func(a, b span) int { return a.end - b.end })
	var refined []span
	for _, s := range found {
		for len(guesses) > 0 && guesses[0].end <= s.start {
			guesses = guesses[1:]
		}
		if isMeasure(s.typ) && len(guesses) > 0 && guesses[0].start <= s.start && guesses[0].end >= s.end {
			continue // the pattern knows the unit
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
