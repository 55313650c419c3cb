package presidio

import (
	"cmp"
	"strings"

	"sealbook/model"
	"sealbook/model/rules"
)

// An AdHocRecognizer finds one type by patterns or a deny list, for one request.
type AdHocRecognizer struct {
	Name              string    `json:"name"`
	SupportedLanguage string    `json:"supported_language"`
	SupportedEntity   string    `json:"supported_entity"`
	SupportedEntities []string  `json:"supported_entities"`
	Patterns          []Pattern `json:"patterns"`
	DenyList          []string  `json:"deny_list"`
	DenyListScore     float32   `json:"deny_list_score"`
	Context           []string  `json:"context"`
}

// A Pattern is a regular expression with the score of its matches.
type Pattern struct {
	Name  string  `json:"name"`
	Regex string  `json:"regex"`
	Score float32 `json:"score"`
}

func (r *AdHocRecognizer) entityType() string {
	if r.SupportedEntity == "" && len(r.SupportedEntities) > 0 {
		return r.SupportedEntities[0]
	}
	return r.SupportedEntity
}

const (
	maxRecognizers = 256
	// maxFindings bounds what patterns add to one text, since each can match at every character.
	maxFindings = 1 << 20
)

// A recognizer is a compiled [AdHocRecognizer]. It runs beside the detector and
// not in it, because Presidio's results may overlap: a postcode is reported
// although an address holds it.
type recognizer struct {
	*AdHocRecognizer
	expressions []*expression
	denied      *rules.Terms
}

// recognizers compiles the request's recognizers, less those of another language or of a type that it does not ask for.
func (req *AnalyzeRequest) recognizers(expressions *expressions) ([]*recognizer, error) {
	if len(req.AdHocRecognizers) > maxRecognizers {
		return nil, faultf("ad_hoc_recognizers has more than the limit of %d", maxRecognizers)
	}
	var recognizers []*recognizer
	for i := range req.AdHocRecognizers {
		r, err := req.AdHocRecognizers[i].compile(expressions)
		if err != nil {
			return nil, faultf("ad_hoc_recognizers[%d]: %v", i, err)
		}
		if req.asksFor(r.entityType()) && baseLanguage(cmp.Or(r.SupportedLanguage, req.Language)) == baseLanguage(req.Language) {
			recognizers = append(recognizers, r)
		}
	}
	return recognizers, nil
}

func (r *AdHocRecognizer) compile(expressions *expressions) (*recognizer, error) {
	switch {
	case r.entityType() == "":
		return nil, RequestError("Pattern recognizer should be initialized with entity")
	case len(r.Patterns) == 0 && len(r.DenyList) == 0:
		return nil, RequestError("Pattern recognizer should be initialized with patterns or with deny list")
	case tooLong(r.Context):
		return nil, errLongList
	}
	compiled := &recognizer{AdHocRecognizer: r}
	if len(r.DenyList) > 0 {
		compiled.denied = rules.NewTerms(r.entityType(), r.DenyList, false)
	}
	for i, p := range r.Patterns {
		e, err := expressions.compile(p.Regex)
		if err != nil {
			return nil, faultf("patterns[%d]: %v", i, err)
		}
		if p.Score < 0 || p.Score > 1 {
			return nil, faultf("patterns[%d]: the score is not from 0 to 1", i)
		}
		compiled.expressions = append(compiled.expressions, e)
	}
	return compiled, nil
}

// find appends the recognizer's matches in a field.
func (r *recognizer) find(findings []finding, field model.Field) ([]finding, error) {
	text := []rune(field.Text)
	add := func(start, end int, p Pattern) {
		if start < end && p.Score > 0 {
			findings = append(findings, r.finding(text, start, end, p, field.Label))
		}
	}
	if r.denied != nil {
		var entities []model.Entity
		for _, m := range r.denied.Find(nil, field.Text) {
			entities = append(entities, model.Entity{Start: m.Start, End: m.End})
		}
		for _, e := range model.InCodePoints([]model.Field{field}, entities) {
			add(e.Start, e.End, Pattern{Name: "deny_list", Score: cmp.Or(r.DenyListScore, 1)})
		}
	}
	for i, e := range r.expressions {
		m, err := e.find(text, nil)
		for ; m != nil && len(findings) <= maxFindings; m, err = e.find(text, m) {
			add(m.RuneIndex, m.RuneIndex+m.RuneLength, r.Patterns[i])
		}
		if err != nil {
			return nil, err
		}
	}
	if len(findings) > maxFindings {
		return nil, faultf("the recognizers match more than the limit of %d times in one text", maxFindings)
	}
	return findings, nil
}

// finding scores a match as Presidio does: a context word among the five words
// before it, or in the request's context, adds 0.35 and lifts it to 0.4 at least.
func (r *recognizer) finding(text []rune, start, end int, p Pattern, context string) finding {
	const nearWords, nearRunes, boost, leastBoosted = 5, 64, 0.35, 0.4
	f := finding{
		Type: r.entityType(), Text: string(text[start:end]), Start: start, End: end, Score: p.Score,
		source: &Explanation{Recognizer: cmp.Or(r.Name, "PatternRecognizer"), PatternName: p.Name, Pattern: p.Regex, OriginalScore: p.Score},
	}
	if len(r.Context) == 0 {
		return f
	}
	words := strings.Fields(string(text[max(start-nearRunes, 0):start]))
	near := strings.ToLower(context + " " + strings.Join(words[max(len(words)-nearWords, 0):], " "))
	for _, word := range r.Context {
		if word != "" && strings.Contains(near, strings.ToLower(word)) {
			f.Score, f.source.SupportiveContextWord = min(max(p.Score+boost, leastBoosted), 1), word
			break
		}
	}
	return f
}
