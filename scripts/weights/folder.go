package main

import (
	"bufio"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"sealbook/model/corpus"
)

// A folder reads the public data and gathers the errors, so that one run
// names every missing file.
type folder struct {
	dir string
	err error
}

func (f *folder) note(err error) { f.err = errors.Join(f.err, err) }

func (f *folder) list(name string) string {
	data, err := os.ReadFile(filepath.Join(f.dir, "lists", name))
	f.note(err)
	return strings.TrimPrefix(string(data), "\ufeff")
}

// lines returns the fields of each line of a list.
func (f *folder) lines(name string) [][]string {
	var lines [][]string
	for _, line := range strings.FieldsFunc(f.list(name), func(r rune) bool { return r == '\r' || r == '\n' }) {
		if fields := strings.Fields(line); len(fields) > 0 {
			lines = append(lines, fields)
		}
	}
	return lines
}

// table returns the rows of a CSV list, without its header.
func (f *folder) table(name string) [][]string {
	rows, err := csv.NewReader(strings.NewReader(f.list(name))).ReadAll()
	f.note(err)
	return rows[min(1, len(rows)):]
}

// train reads a labelled set's train split. The recipe has no way to read another.
func (f *folder) train(set string) []corpus.Example {
	examples, err := corpus.Read(filepath.Join(f.dir, "labelled", set, "train.jsonl.gz"))
	f.note(err)
	return examples
}

// documents reads a file of plain text.
func (f *folder) documents(name string) []string {
	var text []byte
	f.note(withFile(filepath.Join(f.dir, "text", name), func(r *bufio.Reader) error {
		unpacked, err := gzip.NewReader(r)
		if err == nil {
			text, err = io.ReadAll(unpacked)
		}
		return err
	}))
	return strings.Split(string(text), "\f")
}
