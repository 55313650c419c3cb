package model

import (
	"slices"
	"strings"
	"unicode"

	"sealbook/internal/entity"
	"sealbook/model/ner"
	"sealbook/model/rules"
)

// predict adds the network's candidates to the pieces.
func (d *Detector) predict(pieces []piece) {
	if d.network == nil {
		return
	}
	var asked []*piece
	var texts []string
	for i := range pieces {
		if p := &pieces[i]; p.needsNetwork() || d.teaching != nil && p.Kind == entity.Free {
			asked, texts = append(asked, p), append(texts, p.lead()+p.Text[p.start:p.end])
		}
	}
	var own, taught [][]ner.Span
	if d.teaching != nil && d.teaching.lesson != nil {
		own, taught = d.teaching.lesson.Predict(texts)
	} else {
		own, taught = d.network.Predict(texts), make([][]ner.Span, len(texts))
	}
	for i, p := range asked {
		offset := p.end - len(texts[i])
		found := p.place(own[i], offset)
		if p.Kind == entity.Name {
			p.candidates[0].typ = nameType(p.Field, found)
			continue
		}
		p.candidates = append(p.candidates, p.refine(found)...)
		if d.teaching != nil {
			d.teaching.propose(p, p.place(taught[i], offset))
		}
	}
}

// lead returns what the network reads before a piece: a short value has no context but its field's name.
func (p *piece) lead() string {
	const short = 80
	if p.Kind != entity.Free || p.Label == "" || len(p.Text) > short || len(p.Label) > short {
		return ""
	}
	return rules.Lead(p.Label)
}

// place turns the network's spans in a text at an offset into candidates, less what lies in the lead.
func (p *piece) place(found []ner.Span, offset int) []span {
	spans := make([]span, 0, len(found))
	for _, s := range found {
		if offset+s.End > p.start {
			spans = append(spans, span{s.Type, max(offset+s.Start, p.start), offset + s.End, s.Score, learned})
		}
	}
	return spans
}

// needsNetwork is false for what the format or one sure pattern has settled, and for bare numbers.
func (p *piece) needsNetwork() bool {
	settled := func(s span) bool { return s.rank == matched && s.start == p.start && s.end == p.end }
	return p.Kind != entity.Typed && !slices.ContainsFunc(p.candidates, settled) &&
		strings.ContainsFunc(p.Text[p.start:p.end], unicode.IsLetter)
}

// nameType says whether a field that is one name is a person's or an organisation's.
func nameType(f Field, found []span) string {
	const overrule = 0.9
	if rules.HasLegalForm(f.Text) {
		return entity.Organization
	}
	if len(found) == 1 && found[0].score >= overrule && (found[0].typ == entity.Person || found[0].typ == entity.Organization) {
		return found[0].typ
	}
	return f.Type
}
