package corpus

import "slices"

// Counts are the tallies of exact matches and the measures that follow from them, from 0 to 1.
type Counts struct {
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	Gold      int     `json:"gold"`
	Predicted int     `json:"predicted"`
	Correct   int     `json:"correct"`
}

func (c *Counts) add(gold, predicted, correct int) {
	c.Gold += gold
	c.Predicted += predicted
	c.Correct += correct
	c.Precision = float64(c.Correct) / float64(max(c.Predicted, 1))
	c.Recall = float64(c.Correct) / float64(max(c.Gold, 1))
	c.F1 = 2 * float64(c.Correct) / float64(max(c.Gold+c.Predicted, 1))
}

// Scores holds the micro average over all types, and each type's own counts.
type Scores struct {
	Counts
	Types map[string]Counts `json:"types"`
}

func (s *Scores) add(label string, gold, predicted, correct int) {
	s.Counts.add(gold, predicted, correct)
	counts := s.Types[label]
	counts.add(gold, predicted, correct)
	s.Types[label] = counts
}

// Score compares predicted[i] with the entities of gold[i]. A span is correct
// if its start, end and type all match. What an example leaves unknown counts
// neither way.
func Score(gold []Example, predicted [][]Span) Scores {
	scores := Scores{Types: map[string]Counts{}}
	for i, example := range gold {
		found := make(map[Span]bool, len(predicted[i]))
		for _, span := range predicted[i] {
			found[span] = true
		}
		seen := make(map[Span]bool, len(example.Entities))
		for _, span := range example.Entities {
			if span.Label == AnyLabel || seen[span] {
				continue
			}
			seen[span] = true
			if match, ok := matchOf(span, found); ok {
				delete(found, match)
				scores.add(match.Label, 1, 1, 1)
			} else {
				scores.add(span.Types()[0], 1, 0, 0)
			}
		}
		for span := range found {
			if !example.leavesOpen(span) {
				scores.add(span.Label, 0, 1, 0)
			}
		}
	}
	return scores
}

func matchOf(gold Span, found map[Span]bool) (Span, bool) {
	for _, label := range gold.Types() {
		if span := (Span{gold.Start, gold.End, label}); found[span] {
			return span, true
		}
	}
	return Span{}, false
}

// leavesOpen reports whether the example's labels say nothing of span.
func (e Example) leavesOpen(span Span) bool {
	return slices.Contains(e.Unknown, span.Label) || slices.ContainsFunc(e.Entities, func(gold Span) bool {
		return gold.Label == AnyLabel && gold.Start <= span.Start && span.End <= gold.End
	})
}
