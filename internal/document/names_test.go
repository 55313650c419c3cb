package document

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestANameThatIsAnEntityIsRedactedAndLeavesPaths(t *testing.T) {
	const ubl = `{"UBLVersionID":"2.1",`
	for _, c := range []struct{ name, content, want string }{
		{"a.json", `{"ann_lee":{"total":5},"ship_mark":"x"}`, `{"[PERSON_1]":{"total":"[MONEY_1]"},"ship_mark":"x"}`},
		{"a.json", `{"AnnLeeTotal":5,"ANN.LEE":"x"}`, `{"[PERSON_1]":"[MONEY_1]","[PERSON_2]":"x"}`},
		{"a.json", ubl + `"ann_lee":"x"}`, ubl + `"[PERSON_1]":"x"}`},
		{"a.csv", "product,ann_lee\nbolt,x\nproduct,ann_lee\n", "product,[PERSON_1]\nbolt,x\nproduct,[PERSON_1]\n"},
		{"a.xml", `<a xmlns:p="q"><p:ann_lee><total>5</total></p:ann_lee><AnnLee/></a>`,
			`<a xmlns:p="q"><p:_PERSON_1_><total>[MONEY_1]</total></p:_PERSON_1_><_PERSON_2_/></a>`},
		{"a.xml", `<a ann_lee="x" ship_mark="y"/>`, `<a _PERSON_1_0="x" ship_mark="y"/>`},
	} {
		r, records := read(t, c.name, c.content, Options{})
		assert.Equal(t, c.want, redact(t, r, records, typed))
		for _, rec := range records {
			for _, f := range rec.Fields {
				assert.NotRegexp(t, "(?i)lee", f.Path)
			}
		}
	}
}

func TestAHeaderWithAnEntityAmongItsWordsLeavesPaths(t *testing.T) {
	r, records := read(t, "a.csv", "Product,Ann Lee salary,Landed cost\nBolt,1,2\n", Options{})
	assert.Equal(t, "column 2", records[1].Fields[1].Path)
	assert.Equal(t, "Landed cost", records[1].Fields[2].Path)
	assert.Contains(t, redact(t, r, records, finding("Ann Lee")), "Product,[X_1] salary,Landed cost")
}
