package client_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/client"
	"sealbook/model"
)

func (w *world) find(sealed []byte, text string) (records []int) {
	found, err := w.owner.Find(w.Context(), bytes.NewReader(sealed), text)
	require.NoError(w, err)
	for _, v := range found {
		records = append(records, v.Record)
	}
	return records
}

func TestFind(t *testing.T) {
	w := newWorld(t)
	sealed := w.submit("people.csv", "first name,last name,note\nMara,Quill,\nOmar,Quillon,ask MARA  QUILL\nTamara,Quill,\n若舟,林,\nAnn,Lee,请找林若舟签收\n", trade)
	for text, want := range map[string][]int{"mara quill": {1, 2}, "林若舟": {4, 5}, "Quil": nil} {
		assert.Equal(t, want, w.find(sealed, text), text)
	}
	_, err := w.as("haulco").Find(t.Context(), bytes.NewReader(sealed), "mara quill")
	assert.ErrorIs(t, err, client.ErrDenied, "a partial search would pass for a complete one")
}

func TestFindKnowsANameHoweverItIsWritten(t *testing.T) {
	w := newWorld(t)
	sealed := w.submit("staff.csv", "contact name\n\"O’Quill, Mara\"\nMara O'Quill\nMara Lee\n", trade)
	assert.Equal(t, []int{1, 2}, w.find(sealed, "Mara O'Quill"))

	blind := client.SubmitOptions{Find: func(int, []model.Field) []model.Entity { return nil }}
	sealed = w.submit("notes.jsonl", `{"note": "ask\nZo\u00eb Quill"}`+"\n"+`{"a": "Zo\u00eb", "b": "Quill"}`+"\n"+`{"note": "\u6797\u82e5\u821f"}`+"\n", blind)
	assert.Equal(t, []int{1}, w.find(sealed, "Zoë Quill"))
	assert.Equal(t, []int{3}, w.find(sealed, "林若舟"))
	sealed = w.submit("note.xml", `<?xml version="1.0"?><note>ask Zo&#235; O&apos;Quill</note>`, blind)
	assert.Equal(t, []int{1}, w.find(sealed, "Zoë O'Quill"))
}
