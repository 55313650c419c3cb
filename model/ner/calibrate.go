package ner

import (
	"math"

	"sealbook/model/corpus"
)

// calibration corrects the decoder's probabilities, which are too sure of
// themselves, by a line in log-odds (Platt scaling).
type calibration struct {
	Slope  float64 `json:"slope"`
	Offset float64 `json:"offset"`
}

var uncalibrated = calibration{Slope: 1}

func (c calibration) apply(p float32) float32 { return float32(c.at(logOdds(p))) }

func (c calibration) at(logOdds float64) float64 {
	return 1 / (1 + math.Exp(-c.Slope*logOdds-c.Offset))
}

func logOdds(p float32) float64 {
	const margin = 1e-6
	return math.Log((float64(p) + margin) / (1 - float64(p) + margin))
}

// An outcome is the log-odds that the decoder gave a span, and 1 if it was right or else 0.
type outcome struct{ logOdds, right float64 }

// Calibrate fits the scores to how often the model is right on examples that
// it was not trained on. Training ends with it, if it has a dev set.
func (m *Model) Calibrate(examples []corpus.Example) {
	m.calibration = uncalibrated
	var outcomes []outcome
	for i, spans := range m.Predict(corpus.Texts(examples)) {
		example, gold := examples[i], outermost(examples[i].Entities)
		for j, span := range spans {
			// Only the first label that does not end before the span can bear on it.
			for len(gold) > 0 && gold[0].End <= span.Start {
				gold = gold[1:]
			}
			example.Entities = gold[:min(len(gold), 1)]
			if s := corpus.Score([]corpus.Example{example}, Labels([][]Span{spans[j : j+1]})); s.Predicted > 0 {
				outcomes = append(outcomes, outcome{logOdds(span.Score), float64(s.Correct)})
			}
		}
	}
	m.calibration = fitCalibration(outcomes)
}

// fitCalibration is logistic regression by Newton's method, in bounded steps.
// A prior holds it near no correction when the outcomes are few or all alike.
func fitCalibration(outcomes []outcome) calibration {
	const prior, leastSlope, longestStep = 4, 0.05, 0.2
	c := uncalibrated
	for range 50 {
		dSlope, dOffset := prior*(c.Slope-1), prior*c.Offset
		var ss, so, oo float64 = prior, 0, prior
		for _, o := range outcomes {
			p := c.at(o.logOdds)
			dSlope, dOffset = dSlope+(p-o.right)*o.logOdds, dOffset+p-o.right
			w := p * (1 - p)
			ss, so, oo = ss+w*o.logOdds*o.logOdds, so+w*o.logOdds, oo+w
		}
		det := ss*oo - so*so
		dSlope, dOffset = (oo*dSlope-so*dOffset)/det, (ss*dOffset-so*dSlope)/det
		damping := longestStep / max(math.Hypot(dSlope, dOffset), longestStep)
		c.Slope, c.Offset = max(c.Slope-damping*dSlope, leastSlope), c.Offset-damping*dOffset
	}
	return c
}
