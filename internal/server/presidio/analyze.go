package presidio

import (
	"cmp"
	"slices"
	"strings"

	"sealbook/internal/entity"
	"sealbook/model"
)

// Recognizer is the name under which the detector answers. Its patterns and
// its network decide together, so they are one recognizer.
const Recognizer = "SealbookRecognizer"

// broader gives, for some of the detector's types, the name by which Presidio's clients ask for them.
var broader = map[string]string{
	entity.Address:     entity.Location,
	entity.BankAccount: "US_BANK_NUMBER",
	entity.NationalID:  "US_PASSPORT",
}

// SupportedEntities lists the types that a request can ask for.
func SupportedEntities(d *model.Detector) []string {
	types := slices.DeleteFunc(d.Types(), func(t string) bool { return t == entity.Attachment })
	for _, name := range broader {
		types = append(types, name)
	}
	slices.Sort(types)
	return slices.Compact(types)
}

// An AnalyzeRequest is the body of POST /analyze.
type AnalyzeRequest struct {
	Text                  Texts             `json:"text"`
	Language              string            `json:"language"`
	Entities              []string          `json:"entities"`
	ScoreThreshold        float32           `json:"score_threshold"`
	AllowList             []string          `json:"allow_list"`
	AllowListMatch        string            `json:"allow_list_match"`
	RegexFlags            *int              `json:"regex_flags"`
	Context               []string          `json:"context"`
	AdHocRecognizers      []AdHocRecognizer `json:"ad_hoc_recognizers"`
	ReturnDecisionProcess Flag              `json:"return_decision_process"`
}

// A Result is an entity that was found.
type Result struct {
	EntityType  string       `json:"entity_type"`
	Start       int          `json:"start"`
	End         int          `json:"end"`
	Score       float32      `json:"score"`
	Explanation *Explanation `json:"analysis_explanation"`
}

// An Explanation says which recognizer gave a result.
type Explanation struct {
	Recognizer              string  `json:"recognizer"`
	PatternName             string  `json:"pattern_name"`
	Pattern                 string  `json:"pattern"`
	OriginalScore           float32 `json:"original_score"`
	Score                   float32 `json:"score"`
	TextualExplanation      string  `json:"textual_explanation"`
	ScoreContextImprovement float32 `json:"score_context_improvement"`
	SupportiveContextWord   string  `json:"supportive_context_word"`
	ValidationResult        *bool   `json:"validation_result"`
}

// A finding is an entity, at code points, with where it came from. The detector's have no source.
type finding struct {
	model.Entity
	source *Explanation
}

// Analyze returns the results for each text of the request, in the text's order.
func Analyze(d *model.Detector, req *AnalyzeRequest) ([][]Result, error) {
	if err := req.check(d); err != nil {
		return nil, err
	}
	expressions := newExpressions(req)
	recognizers, err := req.recognizers(expressions)
	if err != nil {
		return nil, err
	}
	allowed, err := req.allowList(expressions)
	if err != nil {
		return nil, err
	}

	// The detector takes a field's label as words that stand before it.
	label := strings.Join(req.Context, " ")
	records := make([][]model.Field, len(req.Text.Values))
	for i, text := range req.Text.Values {
		records[i] = []model.Field{{Text: text, Label: label}}
	}
	detected := d.DetectRecords(records)

	expressions.startClock()
	results := make([][]Result, len(records))
	for i, fields := range records {
		findings := req.wanted(model.InCodePoints(fields, detected[i]))
		for _, r := range recognizers {
			if findings, err = r.find(findings, fields[0]); err != nil {
				return nil, err
			}
		}
		if results[i], err = req.results(findings, allowed); err != nil {
			return nil, err
		}
	}
	return results, nil
}

const (
	maxTexts = 100_000
	// maxListBytes bounds a list of types or context words, which is searched for every finding.
	maxListBytes = 8 << 10

	errLongList RequestError = "a list of entities or context words is over the limit of 8 KiB"
)

func tooLong(words []string) bool { return len(strings.Join(words, " ")) > maxListBytes }

func (req *AnalyzeRequest) check(d *model.Detector) error {
	switch {
	case req.Text.empty():
		return RequestError("No text provided")
	case req.Language == "":
		return RequestError("No language provided")
	case len(req.Text.Values) > maxTexts:
		return faultf("text has more than the limit of %d texts", maxTexts)
	case tooLong(req.Entities) || tooLong(req.Context):
		return errLongList
	}
	if len(req.Entities) > 0 {
		types := SupportedEntities(d)
		for _, r := range req.AdHocRecognizers {
			types = append(types, r.entityType())
		}
		if !slices.ContainsFunc(types, req.asksFor) {
			return errNoRecognizer
		}
	}
	return CheckLanguage(req.Language)
}

func (req *AnalyzeRequest) asksFor(entityType string) bool {
	return len(req.Entities) == 0 || slices.Contains(req.Entities, entityType)
}

// wanted keeps the entities that were asked for, under the names that they were asked for by.
func (req *AnalyzeRequest) wanted(entities []model.Entity) []finding {
	findings := make([]finding, 0, len(entities))
	for _, e := range entities {
		if name, ok := broader[e.Type]; ok && !req.asksFor(e.Type) {
			e.Type = name
		}
		if req.asksFor(e.Type) {
			findings = append(findings, finding{Entity: e})
		}
	}
	return findings
}

// results drops the findings that score too low, are allowed, or lie within a better one of their type.
func (req *AnalyzeRequest) results(findings []finding, allowed func(string) (bool, error)) ([]Result, error) {
	slices.SortStableFunc(findings, func(a, b finding) int {
		return cmp.Or(a.Start-b.Start, b.End-a.End, cmp.Compare(b.Score, a.Score))
	})
	results := make([]Result, 0, len(findings))
	furthest := map[string]Result{}
	for _, f := range findings {
		outer := furthest[f.Type]
		if f.Score < req.ScoreThreshold || f.End <= outer.End && f.Score <= outer.Score {
			continue
		}
		result := Result{EntityType: f.Type, Start: f.Start, End: f.End, Score: f.Score}
		if f.End >= outer.End {
			furthest[f.Type] = result
		}
		if req.ReturnDecisionProcess {
			result.Explanation = f.explain()
		}
		if skip, err := allowed(f.Text); err != nil {
			return nil, err
		} else if !skip {
			results = append(results, result)
		}
	}
	return results, nil
}

func (f finding) explain() *Explanation {
	e := Explanation{Recognizer: Recognizer, OriginalScore: f.Score}
	if f.source != nil {
		e = *f.source
	}
	e.Score, e.ScoreContextImprovement = f.Score, f.Score-e.OriginalScore
	e.TextualExplanation = "Identified as " + f.Type + " by " + e.Recognizer
	return &e
}

// allowList returns the test of whether a value is on the request's allow list.
func (req *AnalyzeRequest) allowList(expressions *expressions) (func(string) (bool, error), error) {
	terms := slices.DeleteFunc(slices.Clone(req.AllowList), func(term string) bool { return term == "" })
	switch match := cmp.Or(req.AllowListMatch, "exact"); {
	case match == "exact" || len(terms) == 0:
		slices.Sort(terms)
		return func(value string) (bool, error) {
			_, found := slices.BinarySearch(terms, value)
			return found, nil
		}, nil
	case match == "regex":
		e, err := expressions.compile(strings.Join(terms, "|"))
		if err != nil {
			return nil, faultf("allow_list: %v", err)
		}
		return func(value string) (bool, error) {
			m, err := e.find([]rune(value), nil)
			return m != nil, err
		}, nil
	}
	return nil, RequestError("allow_list_match must either be set to 'exact' or 'regex'.")
}
