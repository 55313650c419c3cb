// Package jsonappend writes the JSON of detected entities by hand. On a table,
// encoding them by reflection takes longer than detecting them.
package jsonappend

import (
	"encoding/json/jsontext"
	"math"
	"strconv"

	"sealbook/internal/entity"
)

// Text appends some JSON as it is, such as a member's name, and then a string.
func Text(b []byte, before, text string) []byte {
	b, _ = jsontext.AppendQuote(append(b, before...), text) // it mends invalid UTF-8, and reports no more than that
	return b
}

// Int is [Text] for a number.
func Int(b []byte, before string, n int) []byte {
	return strconv.AppendInt(append(b, before...), int64(n), 10)
}

// Entity appends an entity's object, and leaves it open for further members.
func Entity(b []byte, e entity.Entity) []byte {
	b = Text(Text(b, `{"type":`, e.Type), `,"text":`, e.Text)
	b = Int(Int(b, `,"start":`, e.Start), `,"end":`, e.End)
	b = strconv.AppendFloat(append(b, `,"score":`...), math.Round(float64(e.Score)*1000)/1000, 'f', -1, 64)
	return Text(b, `,"path":`, e.Path)
}
