package presidio

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// An AnonymizeRequest is the body of POST /anonymize.
type AnonymizeRequest struct {
	Text            string              `json:"text"`
	AnalyzerResults []Span              `json:"analyzer_results"`
	Anonymizers     map[string]Operator `json:"anonymizers"`
}

// A DeanonymizeRequest is the body of POST /deanonymize.
type DeanonymizeRequest struct {
	Text              string              `json:"text"`
	AnonymizerResults []Span              `json:"anonymizer_results"`
	Deanonymizers     map[string]Operator `json:"deanonymizers"`
}

// A Span is a stretch of a request's text, with pointers to tell a missing field from zero.
type Span struct {
	EntityType string   `json:"entity_type"`
	Start      *int     `json:"start"`
	End        *int     `json:"end"`
	Score      *float64 `json:"score"`
}

// A Rewrite is a text after its operators. Its items run from the last to the first, as Presidio's do.
type Rewrite struct {
	Text  string `json:"text"`
	Items []Item `json:"items"`
}

// An Item says what an operator put where.
type Item struct {
	Start      int     `json:"start"`
	End        int     `json:"end"`
	EntityType string  `json:"entity_type"`
	Text       string  `json:"text"`
	Operator   string  `json:"operator"`
	Score      float64 `json:"score,omitempty"`
}

// maxRewriteBytes bounds what the operators put in, since a long replacement
// of many spans is far larger than the request.
const maxRewriteBytes = 64 << 20

// Anonymize applies an operator to each of the analyzer's results. The default puts <TYPE> in its place.
func Anonymize(req *AnonymizeRequest) (*Rewrite, error) {
	if req.AnalyzerResults == nil {
		return nil, RequestError("Invalid input, request must contain analyzer results")
	}
	text := []rune(req.Text)
	items, err := itemsOf(req.AnalyzerResults, len(text))
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(req.AnalyzerResults, func(s Span) bool { return s.Score == nil }) {
		return nil, RequestError("Invalid input, analyzer result must contain score")
	}
	items = joinAcrossSpaces(text, dropContained(mergeOverlapping(items)))
	return rewrite(text, items, anonymizers, req.Anonymizers, "replace")
}

// Deanonymize decrypts what [Anonymize] encrypted. A type without an operator is kept as it is.
func Deanonymize(req *DeanonymizeRequest) (*Rewrite, error) {
	text := []rune(req.Text)
	items, err := itemsOf(req.AnonymizerResults, len(text))
	if err != nil {
		return nil, err
	}
	return rewrite(text, dropContained(items), deanonymizers, req.Deanonymizers, "deanonymize_keep")
}

// itemsOf checks the spans against a text's length and sorts them.
func itemsOf(spans []Span, length int) ([]Item, error) {
	items := make([]Item, len(spans))
	for i, s := range spans {
		switch {
		case s.Start == nil:
			return nil, RequestError("Invalid input, result must contain start")
		case s.End == nil:
			return nil, RequestError("Invalid input, result must contain end")
		case s.EntityType == "":
			return nil, RequestError("Invalid input, result must contain entity_type")
		case *s.Start < 0 || *s.End < 0:
			return nil, RequestError("Invalid input, result start and end must be positive")
		case *s.Start > *s.End:
			return nil, faultf("Invalid input, start index '%d' must be smaller than end index '%d'", *s.Start, *s.End)
		case *s.End > length:
			return nil, faultf("Invalid analyzer result, start: %d and end: %d, while text length is only %d.", *s.Start, *s.End, length)
		}
		items[i] = Item{Start: *s.Start, End: *s.End, EntityType: s.EntityType, Score: *cmp.Or(s.Score, new(float64))}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	return items, nil
}

// mergeOverlapping joins the sorted items of one type that overlap, in the place of the last.
func mergeOverlapping(items []Item) []Item {
	last := map[string]*Item{}
	for i := range items {
		item := &items[i]
		if earlier := last[item.EntityType]; earlier != nil && item.Start < min(earlier.End, item.End) {
			item.Start, item.End, item.Score = earlier.Start, max(earlier.End, item.End), max(earlier.Score, item.Score)
			*earlier = Item{}
		}
		last[item.EntityType] = item
	}
	return slices.DeleteFunc(items, func(item Item) bool { return item == Item{} })
}

// dropContained drops each item that lies within another. Of equal spans, the
// best score stands, and of equal scores the last.
func dropContained(items []Item) []Item {
	slices.Reverse(items)
	slices.SortStableFunc(items, func(a, b Item) int {
		return cmp.Or(a.Start-b.Start, b.End-a.End, cmp.Compare(b.Score, a.Score))
	})
	kept := items[:0]
	for _, item := range items {
		if len(kept) == 0 || item.End > kept[len(kept)-1].End {
			kept = append(kept, item)
		}
	}
	return kept
}

// joinAcrossSpaces joins neighbours of one type that only spaces part.
func joinAcrossSpaces(text []rune, items []Item) []Item {
	joined := items[:0]
	for _, item := range items {
		if n := len(joined); n > 0 {
			last := joined[n-1]
			if last.EntityType == item.EntityType && last.End < item.Start && strings.Trim(string(text[last.End:item.Start]), " ") == "" {
				item.Start, joined = last.Start, joined[:n-1]
			}
		}
		joined = append(joined, item)
	}
	return joined
}

// rewrite puts each item's operator to work. Of two items that overlap, the later has what they share.
func rewrite(text []rune, items []Item, known map[string]operation, operators map[string]Operator, fallback string) (*Rewrite, error) {
	var out strings.Builder
	read, written, worked := 0, 0, 0
	for i := range items {
		item := &items[i]
		op, ok := operators[item.EntityType]
		if !ok {
			if op, ok = operators["DEFAULT"]; !ok {
				op = Operator{Type: fallback}
			}
		}
		value := string(text[item.Start:item.End])
		changed, err := op.apply(known, item.EntityType, value)
		if err != nil {
			return nil, err
		}
		if worked += len(value) + len(changed); worked > maxRewriteBytes {
			return nil, faultf("the operators' input and output are over the limit of %d MiB", maxRewriteBytes>>20)
		}
		gap := text[min(read, item.Start):item.Start]
		out.WriteString(string(gap))
		out.WriteString(changed)
		read, written = item.End, written+len(gap)
		item.Start, item.End = written, written+utf8.RuneCountInString(changed)
		item.Text, item.Operator, written = changed, op.Type, item.End
	}
	out.WriteString(string(text[read:]))
	slices.Reverse(items)
	return &Rewrite{out.String(), append([]Item{}, items...)}, nil
}
