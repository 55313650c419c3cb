package model

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/model/corpus"
	"sealbook/model/ner"
)

func teach(t *testing.T, d *Detector, marked string) *Detector {
	path := filepath.Join(t.TempDir(), "examples.txt")
	require.NoError(t, os.WriteFile(path, []byte(marked), 0o600))
	examples, err := corpus.ReadMarked(path)
	require.NoError(t, err)
	d, err = d.Teach(context.Background(), examples)
	require.NoError(t, err)
	return d
}

func show(d *Detector, text string) string { return annotate(text, d.Detect(text)) }

func TestTeach(t *testing.T) {
	base, err := Default()
	require.NoError(t, err)
	d := teach(t, base, `
The frame is made of [aluminium](MATERIAL) and ships in May.
We replaced the [copper](MATERIAL) pipes last year.
Prices for [titanium](MATERIAL) rose again.
Do not store [zinc](MATERIAL) near the door.
They ordered sheets of [brass](MATERIAL) from the mill.
Released lot no. [LT-20417](LOT) to the dock.
Check [LT-88102](LOT) before loading.
Lot no. [LT-55310](LOT) failed the test.`)

	t.Run("finds values that no example holds", func(t *testing.T) {
		assert.Equal(t, "It is made of ⟦MATERIAL nickel⟧.", show(d, "It is made of nickel."))
		assert.Equal(t, "Hold lot no. ⟦LOT LT-70933⟧ please.", show(d, "Hold lot no. LT-70933 please."))
	})
	t.Run("leaves other text as it was", func(t *testing.T) {
		text := "Maria Gonzalez of Harbor Freight Ltd paid $40 for invoice 77120, and the driver left the keys at the gate."
		assert.Equal(t, show(base, text), show(d, text))
	})
	t.Run("adds to earlier examples, corrects and denies", func(t *testing.T) {
		again := teach(t, d, "Ask [Jordan Banks](ORGANIZATION) for a quote.\nWrite to [info@example.org](NONE).")
		assert.Equal(t, "⟦ORGANIZATION Jordan Banks⟧ sells ⟦MATERIAL copper⟧ at info@example.org",
			show(again, "Jordan Banks sells copper at info@example.org"))
		assert.NotEqual(t, d.ID(), again.ID())
	})
	t.Run("saves and loads", func(t *testing.T) {
		configured, err := d.With(Config{Terms: []Terms{{Type: "PROJECT", Values: []string{"heron"}}}})
		require.NoError(t, err)
		dir := t.TempDir()
		require.NoError(t, configured.Save(dir))
		assert.ErrorIs(t, configured.Save(dir), os.ErrExist)
		loaded, err := Load(dir)
		require.NoError(t, err)
		text := "The heron is made of nickel, lot no. LT-70933."
		assert.Equal(t, configured.Detect(text), loaded.Detect(text))
		assert.Equal(t, configured.ID(), loaded.ID())
		assert.Equal(t, configured.Types(), loaded.Types())

		lesson, err := os.ReadFile(filepath.Join(dir, lessonFile))
		require.NoError(t, err)
		lesson[len(lesson)-1]++
		require.NoError(t, os.WriteFile(filepath.Join(dir, lessonFile), lesson, 0o600))
		_, err = Load(dir)
		assert.ErrorIs(t, err, ner.ErrCorrupt)
	})
	t.Run("suggests what it is unsure of, once", func(t *testing.T) {
		unsure := "The shelves are made of plywood or granite or rubber or tin."
		picked, err := d.Suggest(context.Background(), []string{"Thank you.", "Prices for titanium rose again.", unsure, unsure}, 5, nil)
		require.NoError(t, err)
		assert.Equal(t, []string{unsure, "Thank you."}, corpus.Texts(picked))
	})
}

func TestOnlyASureLessonOverrulesTheNetwork(t *testing.T) {
	taught := newTeaching(nil)
	taught.overrules["LAW"] = []string{"ORGANIZATION"}
	yields := func(score float32, rival span) bool { return taught.yields(span{"LAW", 0, 9, score, 0}, rival, false) }
	assert.True(t, yields(0.5, span{"ORGANIZATION", 0, 9, 0.95, learned}))
	assert.False(t, yields(0.85, span{"ORGANIZATION", 0, 9, 0.95, learned}))
	assert.False(t, yields(0.5, span{"ORGANIZATION", 0, 9, 0.4, learned}))
	assert.True(t, yields(0.85, span{"PERSON", 0, 9, 0.95, learned}), "no example overruled a person")
}

func TestTeachNeedsAMark(t *testing.T) {
	base, err := Default()
	require.NoError(t, err)
	_, err = base.Teach(context.Background(), []corpus.Example{{Text: "nothing"}})
	assert.ErrorContains(t, err, "mark nothing")
}
