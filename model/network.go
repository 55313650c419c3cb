package model

import (
	"slices"
	"strings"
	"unicode"

	"sealbook/internal/entity"
	"sealbook/model/ner"
)

// predict adds the network's candidates to the pieces.
func (d *Detector) predict(pieces []piece) {
	if d.network == nil {
		return
	}
	var asked []*piece
	var texts []string
	for i := range pieces {
		if p := &pieces[i]; p.needsNetwork() {
			asked, texts = append(asked, p), append(texts, p.Text[p.start:p.end])
		}
	}
	for i, found := range d.network.Predict(texts) {
		p := asked[i]
		if p.Kind == entity.Name {
			p.candidates[0].typ = nameType(p.Type, found)
			continue
		}
		for _, s := range found {
			p.candidates = append(p.candidates, span{s.Type, p.start + s.Start, p.start + s.End, s.Score, learned})
		}
	}
}

// needsNetwork is false for what the format or one sure pattern has settled, and for bare numbers.
func (p *piece) needsNetwork() bool {
	settled := func(s span) bool { return s.rank == matched && s.start == p.start && s.end == p.end }
	return p.Kind != entity.Typed && !slices.ContainsFunc(p.candidates, settled) &&
		strings.ContainsFunc(p.Text[p.start:p.end], unicode.IsLetter)
}

// nameType says whether a field that is one name is a person's or an organisation's.
func nameType(likelier string, found []ner.Span) string {
	const overrule = 0.8
	if len(found) == 1 && found[0].Score >= overrule && (found[0].Type == entity.Person || found[0].Type == entity.Organization) {
		return found[0].Type
	}
	return likelier
}
