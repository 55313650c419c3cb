package document

import (
	"strconv"
	"strings"

	"sealbook/internal/document/fields"
	"sealbook/internal/entity"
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
	// afterGap is set from a blank row to the next full one, which may start another table.
	afterGap bool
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
	subject := fields.Subject(header)
	group := subject
	var values []string
	used := map[string]bool{}
	for i := range width {
		if name := cellAt(above, i); name != "" {
			if group = subject; fields.Recognise(name) == fields.Known {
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

func texts(cells []value) []string {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = cell.text
	}
	return row
}

// addRow adds a row of data. prefix starts each path.
func (t *table) addRow(b *builder, cells []value, prefix string) {
	n := 0
	for _, cell := range cells {
		if !isBlank(cell.text) {
			n++
		}
	}
	if n >= 2 && t.takeHeader(cells, n) {
		t.addHeader(b, cells, prefix)
		b.sawTextField = true
		return
	}
	// Such a row is a label and its value, as at the foot of an invoice.
	isPair := n == 2 && t.width > 3
	for i, cell := range cells {
		c := *t.column(i)
		if isPair || t.width == 0 {
			if kind, _ := c.rule.Resolve(cell.text); kind == entity.Free {
				c.label, c.rule = labelOf(cells[:i], c.label)
			}
		}
		b.addValue(cell, c.rule, prefix+c.path, c.label)
	}
}

// takeHeader reports whether a row amid the data is the header again, or that
// of another table, which it then applies.
func (t *table) takeHeader(cells []value, nonBlank int) bool {
	afterGap := t.afterGap
	t.afterGap = afterGap && nonBlank < 3
	repeats := t.width > 0
	for i := 0; repeats && i < len(cells); i++ {
		repeats = strings.TrimSpace(cells[i].text) == t.column(i).label
	}
	if repeats || !afterGap || nonBlank < 3 {
		return repeats
	}
	for _, cell := range cells {
		if fields.Recognise(cell.text) != fields.Known {
			return false
		}
	}
	t.setHeader(texts(cells), nil, nil)
	return true
}

// labelOf reads the last of the cells to a value's left as its label, if it is one.
func labelOf(left []value, otherwise string) (string, fields.Rule) {
	for i := len(left) - 1; i >= max(0, len(left)-4); i-- {
		if text := strings.TrimSpace(left[i].text); text != "" {
			if !strings.ContainsAny(text, "0123456789") && fields.Recognise(text) == fields.Known {
				return text, fields.Key{}.Child(text).Rule
			}
			break
		}
	}
	return otherwise, nil
}

// addHeading adds the nth row of the title or the header, but for the cells that
// are plainly labels.
func (t *table) addHeading(b *builder, n int, cells []value, prefix string) {
	if n == t.header {
		t.addHeader(b, cells, prefix)
		return
	}
	for i, cell := range cells {
		text := strings.TrimSpace(cell.text)
		if familiarity := fields.Recognise(text); familiarity < fields.Known {
			label, rule := labelOf(cells[:i], "")
			if rule == nil {
				rule = b.screenName(text, familiarity).rule
			}
			b.addValue(cell, rule, prefix+"title "+strconv.Itoa(n+1)+", "+columnPath(i), label)
		}
	}
}

// addHeader adds the headers that may be data, and takes them out of their columns' paths.
func (t *table) addHeader(b *builder, cells []value, prefix string) {
	for i, cell := range cells {
		name := strings.TrimSpace(cell.text)
		n := b.naming(name, fields.Recognise(name))
		if !n.inPaths {
			t.column(i).path = columnPath(i)
		}
		if n.isField {
			b.addValue(cell, n.rule, prefix+"header, "+columnPath(i), "")
		}
	}
}
