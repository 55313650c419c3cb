package client

import (
	"fmt"
	"strconv"
	"strings"
)

// A Range is the records From to To, both included.
type Range struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// Ranges is a set of record numbers, in ascending order.
type Ranges []Range

// add appends a number that is above all the others.
func (rs Ranges) add(n int) Ranges {
	if last := len(rs) - 1; last >= 0 && rs[last].To == n-1 {
		rs[last].To = n
		return rs
	}
	return append(rs, Range{n, n})
}

// Count returns how many records the set has.
func (rs Ranges) Count() (n int) {
	for _, r := range rs {
		n += r.To - r.From + 1
	}
	return n
}

// String gives "record 3" or "records 1-4, 9".
func (rs Ranges) String() string {
	if rs.Count() == 1 {
		return fmt.Sprint("record ", rs[0].From)
	}
	parts := make([]string, len(rs))
	for i, r := range rs {
		if parts[i] = strconv.Itoa(r.From); r.To > r.From {
			parts[i] += "-" + strconv.Itoa(r.To)
		}
	}
	return "records " + strings.Join(parts, ", ")
}
