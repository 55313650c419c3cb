package model

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Each case is the network's spans, and what refine makes of them.
func TestRefine(t *testing.T) {
	for given, want := range map[string]string{
		"⟦PERSON 张三，李四、⟧到":                               "⟦PERSON 张三⟧，⟦PERSON 李四⟧、到",
		"⟦PERSON Levi Brandt⟧ & Co. Ltd ships":           "⟦ORGANIZATION Levi Brandt & Co. Ltd⟧ ships",
		"⟦LOCATION Reno⟧, NV":                            "⟦LOCATION Reno⟧, NV",
		"⟦ADDRESS 7 Quay Road⟧, ⟦LOCATION Leith⟧":        "⟦ADDRESS 7 Quay Road, Leith⟧",
		"⟦ADDRESS 7 Quay Road⟧, ⟦ADDRESS 9 Dock Street⟧": "⟦ADDRESS 7 Quay Road⟧, ⟦ADDRESS 9 Dock Street⟧",
		"⟦LOCATION 宁波⟧⟦ADDRESS 港城路8号⟧":                   "⟦ADDRESS 宁波港城路8号⟧",
	} {
		text := mark.ReplaceAllString(given, "$2")
		var found []span
		for _, m := range mark.FindAllStringSubmatch(given, -1) {
			start := strings.Index(text, m[2])
			found = append(found, span{m[1], start, start + len(m[2]), 0.9, learned})
		}
		c := cell{Text: text}
		c.spans = (&piece{cell: &c}).refine(found)
		assert.Equal(t, want, annotate(text, new(Detector).entities([]cell{c})))
	}
}
