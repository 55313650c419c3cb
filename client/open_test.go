package client_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"sealbook/client"
)

func TestEachRoleSeesItsPart(t *testing.T) {
	w := newWorld(t)
	carrier, bank := w.as("haulco"), w.as("firstbank")
	sealed := w.submit("order.json", order, trade)
	assert.Equal(t, []string{"Fenwick Mills Ltd", "9 Tanner Row", "sales@fenwick.example"}, w.values(carrier, sealed))
	assert.Equal(t, []string{"Fenwick Mills Ltd", "1250.75"}, w.values(bank, sealed))

	shared := trade
	shared.ShareBody = true
	shown := w.document(carrier, w.submit("shared.json", order, shared))
	assert.Equal(t, strings.Replace(order, "1250.75", `"[MONEY]"`, 1), shown)
	assert.True(t, json.Valid([]byte(shown)))

	_, err := bank.VerifyOriginal(t.Context(), bytes.NewReader(sealed), strings.NewReader(order))
	assert.ErrorIs(t, err, client.ErrDenied, "the original cannot be used to test a guess")
	_, err = w.owner.VerifyOriginal(t.Context(), bytes.NewReader(sealed), strings.NewReader(order+"\n"))
	assert.ErrorIs(t, err, client.ErrNotVerified)
}

func TestPreviewAndTrialAgreeWithTheGrant(t *testing.T) {
	w := newWorld(t)
	sealed := w.submit("order.json", order, trade)
	views, err := w.owner.Preview(t.Context(), trade)
	require.NoError(t, err)
	tried, err := w.owner.TryPolicy(t.Context(), bytes.NewReader(sealed), client.Trial{Reader: "haulco"})
	require.NoError(t, err)
	assert.Empty(t, w.log("grant"))

	o, err := w.as("haulco").Open(t.Context(), bytes.NewReader(sealed), client.OpenOptions{})
	require.NoError(t, err)
	assert.ElementsMatch(t, o.Types, views["haulco"])
	assert.ElementsMatch(t, o.Types, tried)
}

func TestAPolicyThatNarrowsDuringAnOpeningEndsIt(t *testing.T) {
	w := newWorld(t)
	o, err := w.owner.Open(t.Context(), bytes.NewReader(w.submit("order.json", order, trade)), client.OpenOptions{})
	require.NoError(t, err)
	_, err = w.owner.SetPolicy(t.Context(), `permit (principal, action, resource) unless { resource == Type::"MONEY" };`)
	require.NoError(t, err)
	var out strings.Builder
	_, err = o.WriteDocument(t.Context(), &out)
	assert.ErrorIs(t, err, client.ErrDenied)
	assert.Empty(t, out.String())
}

func TestAWorkbookOpensWholeOnlyForWhoSeesAllOfIt(t *testing.T) {
	book := excelize.NewFile()
	for cell, value := range map[string]string{"A1": "email", "A2": "a@fenwick.example", "A3": "b@fenwick.example"} {
		require.NoError(t, book.SetCellStr("Sheet1", cell, value))
	}
	original, err := book.WriteToBuffer()
	require.NoError(t, err)

	w := newWorld(t)
	shared := trade
	shared.ShareBody = true
	sealed := w.submit("book.xlsx", original.String(), shared)
	assert.True(t, original.String() == w.document(w.owner, sealed))

	// The carrier may see every cell, but a workbook holds more than its cells.
	assert.Contains(t, w.document(w.as("haulco"), sealed), "b@fenwick.example")

	_, err = w.owner.EraseRecords(t.Context(), bytes.NewReader(sealed), []int{1})
	require.NoError(t, err)
	rest := w.document(w.owner, sealed)
	assert.Contains(t, rest, "b@fenwick.example")
	assert.NotContains(t, rest, "a@fenwick.example")
}
