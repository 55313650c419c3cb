package ner

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"sealbook/internal/modelfile"
	"sealbook/internal/tensorfile"
)

const lessonFormat = "sealbook-lesson"

type lessonHeader struct {
	Types []string `json:"types"`
	Clues int      `json:"clues"`
}

// Save writes the lesson to a file, without its model.
func (l *Lesson) Save(path string) error {
	var f tensorfile.File
	tensorfile.Put(&f, "clues", l.clues)
	modelfile.PutParams(&f, l.params())
	return modelfile.Write(path, &f, lessonFormat, lessonHeader{l.labels.types, l.matches.sparse.Rows})
}

// LoadLesson reads a lesson that was taught to this model.
func (m *Model) LoadLesson(path string) (*Lesson, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var header lessonHeader
	f, err := modelfile.Parse(data, lessonFormat, &header, true)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	l := newLesson(m, header.Types, header.Clues)
	if err := l.attach(f); err != nil {
		return nil, fmt.Errorf("%s: %w", path, modelfile.Corrupt(err))
	}
	return l, nil
}

func (l *Lesson) attach(f *tensorfile.File) (err error) {
	if err := l.labels.validate(); err != nil {
		return err
	}
	if l.clues, err = tensorfile.Get[uint64](f, "clues"); err != nil {
		return err
	}
	if slices.ContainsFunc(l.clues, func(slot uint64) bool { return slot%(1<<valueBits) >= uint64(l.matches.sparse.Rows) }) {
		return errors.New("a table names a row that does not exist")
	}
	for _, p := range l.params() {
		if err := modelfile.GetParam(f, p); err != nil {
			return err
		} else if p.Quantized() {
			return errors.New("a lesson's weights are float32")
		}
	}
	return nil
}
