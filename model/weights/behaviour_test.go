package weights

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// marked lists texts with the names and places that the network alone must
// find in them, and no others.
var marked = map[string][]string{
	"English prose": {
		"Yesterday [Ifeoma Castellanos|PERSON] flew to [Rotterdam|LOCATION] to inspect the damaged cargo.",
		"The loan was arranged by [Harrowgate Marine Finance Ltd|ORGANIZATION] on generous terms.",
		"[Will Turner|PERSON] and [Rose Baker|PERSON] will mark the bill.",
		"Leave the crates at [48 Wexford Lane, Tacoma, WA 98402|ADDRESS] before noon.",
	},
	"a receipt": {
		"[LOTUS CORNER BAKERY SDN BHD|ORGANIZATION]\n[NO 8, JALAN KEMBOJA 4,\n43000 KAJANG, SELANGOR|ADDRESS]\nTAX INVOICE\nTOTAL 18.40",
	},
	"table cells": {
		"[Tomasz Brandvold|PERSON]", "[PENNINE FASTENERS LIMITED|ORGANIZATION]", "[Osaka|LOCATION]",
		"[苏州澄川精密机械有限公司|ORGANIZATION]", "[邹雨桐|PERSON]",
	},
	"Chinese prose": {
		"[郑晓岚|PERSON]上周把合同交给了[宁波澜石贸易有限公司|ORGANIZATION]。",
		"这批设备将经[新加坡|LOCATION]转运到[德国|LOCATION]。",
		"退货请寄[广东省佛山市南海区桂澜路18号2栋301室|ADDRESS]，谢谢。",
	},
	"traditional and mixed Chinese": {
		"[陳雅婷|PERSON]代表[遠帆電子股份有限公司|ORGANIZATION]簽約。",
		"新来的采购经理是[Helena Voss|PERSON]，常驻[上海|LOCATION]。",
	},
	"no names": {
		"STORE UPRIGHT AND AWAY FROM HEAT", "Zinc Plated Carriage Bolt", "Quarterly Maintenance Charges",
		"The Supplier shall indemnify the Customer against all Losses.",
		"高强度镀锌螺栓", "方案已经通过，马上安排生产。",
	},
}

func TestNamesAndPlaces(t *testing.T) {
	network, err := Network()
	require.NoError(t, err)
	unmark := strings.NewReplacer("[", "", "|PERSON]", "", "|ORGANIZATION]", "", "|LOCATION]", "", "|ADDRESS]", "")
	for kind, texts := range marked {
		t.Run(kind, func(t *testing.T) {
			for _, want := range texts {
				text := unmark.Replace(want)
				var got strings.Builder
				done := 0
				for _, span := range network.Predict([]string{text})[0] {
					if mark := "|" + span.Type + "]"; unmark.Replace(mark) == "" {
						got.WriteString(text[done:span.Start] + "[" + text[span.Start:span.End] + mark)
						done = span.End
					}
				}
				assert.Equal(t, want, got.String()+text[done:])
			}
		})
	}
}

func TestBareNumbersAreReadInContext(t *testing.T) {
	network, err := Network()
	require.NoError(t, err)
	for text, want := range map[string]map[string]string{
		"GRAND TOTAL 73.15":      {"73.15": "MONEY"},
		"Quantity: 240":          {"240": "QUANTITY"},
		"See section 4, page 12": {},
	} {
		got := map[string]string{}
		for _, span := range network.Predict([]string{text})[0] {
			got[text[span.Start:span.End]] = span.Type
		}
		assert.Equal(t, want, got, text)
	}
}
