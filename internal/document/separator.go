package document

import "strings"

// chooseSeparator takes the separator under which the most rows have the same
// number of cells, and returns a sample of the rows.
func (p *delimitedParser) chooseSeparator(usual byte) [][]string {
	candidates := string(usual) + strings.Replace("\t;,|", string(usual), "", 1)
	if hint, _ := p.excelHint(); hint != 0 {
		candidates = string(hint)
	}
	best, bestScore := candidates[0], 0
	for _, p.separator = range []byte(candidates) {
		rows := p.sample(maxTitleRows)
		width, agreeing := commonWidth(rows)
		if width < 2 || 3*agreeing < len(rows) && agreeing < 2 && len(rows) > 4 {
			continue
		}
		// Decimal commas split rows evenly too, but they do not split the header.
		score := 4*agreeing + min(width, 3)
		if header := findHeader(rows); header >= 0 && len(rows[header]) > 1 {
			score += 4 * rate(rows[header]).known
		} else if len(rows) > 2 && 2*agreeing <= len(rows) {
			continue
		}
		if score > bestScore {
			best, bestScore = p.separator, score
		}
	}
	if bestScore == 0 && p.isList() {
		best = '\n'
	}
	p.separator = best
	return p.sample(sampleRows)
}

// isList reports whether the file is one column whose values hold bare commas.
func (p *delimitedParser) isList() bool {
	start := skipSpace(p.text, p.bodyStart())
	first := p.text[start:lineEnd(p.text, start)]
	return !strings.ContainsAny(first, "\t;,|") && rate([]string{first}).known == 1
}

// excelHint reads a first line such as "sep=;".
func (p *delimitedParser) excelHint() (separator byte, end int) {
	start := p.bodyStart()
	end = lineEnd(p.text, start)
	if line := strings.Trim(p.text[start:end], `" `); len(line) == 5 && strings.EqualFold(line[:4], "sep=") {
		return line[4], end
	}
	return 0, start
}

func commonWidth(rows [][]string) (width, agreeing int) {
	counts := map[int]int{}
	for _, row := range rows {
		n := len(row)
		if counts[n]++; counts[n] > agreeing || counts[n] == agreeing && n > width {
			width, agreeing = n, counts[n]
		}
	}
	return width, agreeing
}

// sample reads up to n rows without taking them. It leaves faults to next.
func (p *delimitedParser) sample(n int) [][]string {
	var rows [][]string
	_, at := p.excelHint()
	for at = p.skipBlankRows(at); len(rows) < n && at < len(p.text); {
		end, err := p.scanRow(at)
		if err != nil {
			break
		}
		rows, at = append(rows, texts(p.cells)), p.skipBlankRows(end)
	}
	p.reset()
	return rows
}

// recogniseTable gives the format of text that is plainly a table, and else "".
// Prose has commas too, so it takes a known header, and more so in a .txt file.
func recogniseTable(s *source, namedText bool) string {
	p := &delimitedParser{builder: &builder{source: s}}
	rows := p.chooseSeparator(',')
	width, agreeing := commonWidth(rows)
	header := findHeader(rows)
	if width < 2 || header < 0 || len(rows[header]) != width || agreeing < 2 || agreeing < (len(rows)-header)*9/10 {
		return ""
	}
	for _, row := range rows[header:] {
		if len(row) > width {
			return ""
		}
	}
	switch r := rate(rows[header]); {
	case 2*(r.known+r.identifiers) <= r.filled, r.known < 2 && agreeing < 3:
		return ""
	case p.separator == '\t':
		return TSV
	case namedText && (r.known < 3 || header > 0), r.known < r.filled && strings.Contains(p.text[:lineEnd(p.text, 0)], ", "):
		return ""
	}
	return CSV
}
