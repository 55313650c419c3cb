package document

import (
	"strings"

	"sealbook/internal/document/fields"
)

// A rating counts a row's cells by how much they look like headers.
type rating struct{ filled, values, plausible, identifiers, known int }

func rate(row []string) rating {
	var r rating
	for i := range row {
		cell := cellAt(row, i)
		if cell == "" {
			continue
		}
		r.filled++
		switch fields.Recognise(cell) {
		case fields.Data:
			if isYear := len(cell) == 4 && strings.HasPrefix(cell, "20"); !isYear {
				r.values++
			}
		case fields.Plausible:
			r.plausible++
		case fields.Identifier:
			r.identifiers++
		case fields.Known:
			r.known++
		}
	}
	return r
}

// findHeader picks the row with the most words of the vocabulary. Failing that,
// the first full row is the header if it is all words and the rows below are not.
func findHeader(rows [][]string) int {
	rows = rows[:min(len(rows), maxTitleRows)]
	widest := 0
	for _, row := range rows {
		widest = max(widest, filled(row))
	}
	best, bestScore, first, dataRows := -1, 0, -1, 0
	var firstRating rating
	for i, row := range rows {
		if 2*filled(row) <= widest && filled(row) < 3 {
			continue
		}
		r := rate(row)
		if first < 0 {
			first, firstRating = i, r
		}
		if r.values > 0 && r.known <= 2*r.values {
			if dataRows++; best >= 0 && dataRows > 2 && bestScore > widest {
				break
			}
			continue
		}
		score := 2*r.known + r.plausible + r.identifiers
		convincing := r.known >= 2 || i == first && r.known == 1
		// Once data has begun, only a wider row can show that it was a title's.
		inTime := best < 0 || dataRows == 0 || r.filled > filled(rows[best])
		if convincing && inTime && score > bestScore {
			best, bestScore = i, score
		}
	}
	if best < 0 && first >= 0 && firstRating.values == 0 && (dataRows > 0 || firstRating.identifiers == firstRating.filled) {
		return first
	}
	return best
}
