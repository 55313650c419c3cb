package document

import (
	"strconv"
	"strings"

	"sealbook/internal/document/fields"
)

const (
	// sampleRows is how many rows decide a table's header and its columns' types.
	sampleRows = 200
	// maxTitleRows is how far down the header may be.
	maxTitleRows = 30
)

// A table is what the delimited formats and workbooks share: a header, found
// among the first rows, and a rule for each column.
type table struct {
	// header is the header's index among the rows that are not blank, or -1.
	header  int
	columns []column
	// width is the number of cells in the header, or 0 without one.
	width int
}

type column struct {
	path, label string
	rule        fields.Rule
}

// newTable lays out a table from its first rows that are not blank.
func newTable(rows [][]string) *table {
	t := &table{header: findHeader(rows)}
	var header, above []string
	if t.header >= 0 {
		header = rows[t.header]
	}
	if t.header > 0 && filled(rows[t.header-1]) > 1 && rate(rows[t.header-1]).values == 0 {
		above = rows[t.header-1]
	}
	t.setHeader(header, above, rows[t.header+1:])
	return t
}

// setHeader types the columns. The row above the header may group them, as
// "Supplier" does over "Name" and "Number".
func (t *table) setHeader(header, above []string, sample [][]string) {
	t.width, t.columns = len(header), nil
	width := len(header)
	for _, row := range sample {
		width = max(width, len(row))
	}
	var group fields.Key
	var values []string
	used := map[string]bool{}
	for i := range width {
		if name := cellAt(above, i); name != "" {
			group = fields.Key{}
			if fields.Recognise(name) == fields.Known {
				group = group.Child(name)
			}
		}
		c, name := column{path: columnPath(i)}, strings.Clone(cellAt(header, i))
		var key fields.Key
		if name != "" {
			if key = (fields.Key{}).Child(name); key.Rule == nil || key.IsVague() {
				key = group.Child(name)
			}
			if namesColumn(name) {
				if c.label = name; !used[name] {
					c.path, used[name] = name, true
				}
			}
		}
		values = values[:0]
		for _, row := range sample {
			if v := cellAt(row, i); v != "" {
				values = append(values, v)
			}
		}
		c.rule = fields.Column(key, values)
		t.columns = append(t.columns, c)
	}
}

// namesColumn reports whether a header may stand in paths. In a pivot table the
// headers are people, companies or dates.
func namesColumn(name string) bool { return fields.Recognise(name) >= fields.Plausible }

func columnPath(i int) string { return "column " + strconv.Itoa(i+1) }

func cellAt(row []string, i int) string {
	if i >= len(row) {
		return ""
	}
	return strings.TrimSpace(row[i])
}

func (t *table) column(i int) *column {
	for len(t.columns) <= i {
		t.columns = append(t.columns, column{path: columnPath(len(t.columns))})
	}
	return &t.columns[i]
}

func filled(row []string) int {
	n := 0
	for _, cell := range row {
		if !isBlank(cell) {
			n++
		}
	}
	return n
}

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
		if convincing := r.known >= 2 || i == first && r.known == 1; convincing && score > bestScore && (best < 0 || dataRows == 0 || r.filled > filled(rows[best])) {
			best, bestScore = i, score
		}
	}
	if best < 0 && first >= 0 && firstRating.values == 0 && (dataRows > 0 || firstRating.identifiers == firstRating.filled) {
		return first
	}
	return best
}

// startsTable reports whether a row amid the data is the header of another table.
func startsTable(cells []value) bool {
	n := 0
	for _, cell := range cells {
		if strings.ContainsAny(cell.text, "0123456789") {
			return false
		}
		if !isBlank(cell.text) {
			n++
		}
	}
	if n < 3 {
		return false
	}
	for _, cell := range cells {
		if fields.Recognise(strings.TrimSpace(cell.text)) != fields.Known {
			return false
		}
	}
	return true
}

func texts(cells []value) []string {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = cell.text
	}
	return row
}

// addRow adds a row of data. prefix starts each path.
func (t *table) addRow(b *builder, cells []value, prefix string) {
	if t.header >= 0 && startsTable(cells) {
		t.setHeader(texts(cells), nil, nil)
		b.sawTextField = true
		return
	}
	if t.header < 0 {
		t.addForm(b, cells, prefix)
		return
	}
	for i, cell := range cells {
		c := t.column(i)
		b.addValue(cell, c.rule, prefix+c.path, c.label)
	}
}

// addForm adds a row under no header, where a cell may label the one to its right.
func (t *table) addForm(b *builder, cells []value, prefix string) {
	var left column
	for i, cell := range cells {
		text := strings.TrimSpace(cell.text)
		if text == "" {
			continue
		}
		c := column{path: t.column(i).path, label: left.label, rule: left.rule}
		if c.rule == nil && t.header < 0 {
			c.rule = t.column(i).rule
		}
		if left = (column{}); !strings.ContainsAny(text, "0123456789") && fields.Recognise(text) == fields.Known {
			left, c.rule = column{label: text, rule: fields.Key{}.Child(text).Rule}, nil
		}
		b.addValue(cell, c.rule, prefix+c.path, c.label)
	}
}

// addHeader adds those cells of the header that might be more than a column's name.
func (t *table) addHeader(b *builder, cells []value, prefix string) {
	for i, cell := range cells {
		if fields.Recognise(strings.TrimSpace(cell.text)) < fields.Identifier {
			b.addValue(cell, nil, prefix+"header, "+columnPath(i), "")
		}
	}
}
