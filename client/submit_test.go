package client_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/client"
	"sealbook/model"
)

func TestSubmitCanBeRepeatedButOverwritesNothing(t *testing.T) {
	w := newWorld(t)
	dest := w.dest("order.json")
	first, err := w.owner.Submit(t.Context(), document("order.json", order), dest, trade)
	require.NoError(t, err)
	assert.Equal(t, map[string]int{"ORGANIZATION": 1, "ADDRESS": 1, "EMAIL_ADDRESS": 1, "MONEY": 1}, first.Types)
	sealed := w.read(dest)

	again, err := w.owner.Submit(t.Context(), document("order.json", order), filepath.Join(w.out, ".", "order.json.sealed"), trade)
	require.NoError(t, err)
	first.Repeated = true
	assert.Equal(t, first, again)

	_, err = w.owner.Submit(t.Context(), document("order.json", order+" "), dest, trade)
	assert.ErrorIs(t, err, client.ErrExists, "other content")
	_, err = w.owner.Submit(t.Context(), document("order.json", order), dest, client.SubmitOptions{})
	assert.ErrorIs(t, err, client.ErrExists, "other parties")
	_, err = w.as("haulco").Submit(t.Context(), document("order.json", order), dest, trade)
	assert.ErrorIs(t, err, client.ErrExists, "another owner")

	require.NoError(t, os.WriteFile(w.dest("notes"), []byte("mine"), 0o600))
	_, err = w.owner.Submit(t.Context(), document("order.json", order), w.dest("notes"), trade)
	assert.ErrorIs(t, err, client.ErrExists)
	assert.Equal(t, "mine", string(w.read(w.dest("notes"))))
	assert.Equal(t, sealed, w.read(dest))

	require.NoError(t, os.Truncate(dest, int64(len(sealed)-1)))
	_, err = w.owner.Submit(t.Context(), document("order.json", order), dest, trade)
	assert.ErrorIs(t, err, client.ErrNotVerified, "a damaged file is no finished submission")
	assert.Equal(t, 1, w.anchoredRecords())
}

func TestAFaultInTheLastRowAnchorsNothing(t *testing.T) {
	w := newWorld(t)
	_, err := w.owner.Submit(t.Context(), document("table.csv", table(5000)+`"open quote,1`), w.dest("table.csv"), trade)
	fault, ok := errors.AsType[*client.DocumentError](err)
	require.True(t, ok, err)
	assert.Equal(t, "table.csv", fault.Name)
	assert.Equal(t, 5002, fault.Line)
	assert.Empty(t, w.log(""))
	assert.Empty(t, w.files(w.out))
	assert.Empty(t, w.files(filepath.Join(w.owner.Home(), "journal")))
}

func TestConcurrentCallersEachGetTheirOwnDocument(t *testing.T) {
	w := newWorld(t)
	const callers = 64
	var running sync.WaitGroup
	for i := range callers {
		running.Go(func() {
			_, err := w.owner.Submit(t.Context(), document("table.csv", table(1+i%3)), w.dest(fmt.Sprint(i)), trade)
			assert.NoError(t, err)
		})
	}
	running.Wait()
	assert.Len(t, w.log("anchor"), callers)
	for i := range callers {
		assert.Equal(t, table(1+i%3), w.document(w.owner, w.read(w.dest(fmt.Sprint(i)))))
	}
}

func TestNoPatternOfAUsersLosesOrRepeatsBytes(t *testing.T) {
	samples, err := filepath.Glob("../internal/document/testdata/*.want")
	require.NoError(t, err)
	w := newWorld(t)
	documents := map[string]string{"signs.json": `{"note": -12.5}`, "signs.csv": "note,total\n-x,-5\n"}
	for _, want := range samples {
		path := strings.TrimSuffix(want, ".want")
		documents[filepath.Base(path)] = string(w.read(path))
	}
	for i, config := range []model.Config{
		{Patterns: []model.Pattern{{Type: "PIECE", Regex: `[-+a-c]|\d`}}},
		{Patterns: []model.Pattern{{Type: "PIECE", Regex: `.`}}, Fields: []model.FieldRule{{Name: "*", Type: "WHOLE"}}},
	} {
		detector, err := model.Default()
		require.NoError(t, err)
		detector, err = detector.With(config)
		require.NoError(t, err)
		c, err := client.New(t.Context(), client.Config{Home: w.home, Detector: detector})
		require.NoError(t, err)
		defer c.Close()
		for name, content := range documents {
			dest := w.dest(fmt.Sprint(i, name))
			_, err := c.Submit(t.Context(), document(name, content), dest, trade)
			require.NoError(t, err, name)
			assert.Equal(t, content, w.document(c, w.read(dest)), name)
		}
	}
}

func TestACallersEntitiesAreChecked(t *testing.T) {
	w := newWorld(t)
	submit := func(entities ...model.Entity) error {
		find := func(int, []model.Field) []model.Entity { return entities }
		_, err := w.owner.Submit(t.Context(), document("note.txt", "致 Mara Quill"), w.dest("note.txt"), client.SubmitOptions{Parties: trade.Parties, Find: find})
		return err
	}
	for name, entities := range map[string][]model.Entity{
		"unknown type":    {{Type: "NICKNAME", Start: 4, End: 8}},
		"the body":        {{Type: client.Body, Start: 4, End: 8}},
		"half a rune":     {{Type: "PERSON", Start: 1, End: 8}},
		"past the end":    {{Type: "PERSON", Start: 4, End: 99}},
		"empty":           {{Type: "PERSON", Start: 4, End: 4}},
		"no such field":   {{Type: "PERSON", Field: 1, Start: 4, End: 8}},
		"overlap by byte": {{Type: "PERSON", Start: 7, End: 14}, {Type: "PERSON", Start: 4, End: 8}},
	} {
		assert.ErrorIs(t, submit(entities...), client.ErrArgument, name)
	}
	require.NoError(t, submit(model.Entity{Type: "PERSON", Start: 9, End: 14}, model.Entity{Type: "MONEY", Start: 4, End: 8}))
	assert.Equal(t, []string{"Quill"}, w.values(w.as("haulco"), w.read(w.dest("note.txt"))))
}
