package main

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"os"
	"path/filepath"

	"codeberg.org/sbinet/npyio/npy"
	"github.com/vmihailenco/msgpack/v5"
)

// A vectorTable holds pretrained vectors. Several words may share a row.
type vectorTable struct {
	words []string // most frequent first
	rows  []int    // of each word
	dim   int
	data  []float32
}

func (t *vectorTable) row(i int) []float32 { return t.data[i*t.dim : (i+1)*t.dim] }

// readSpacy reads the word vectors of the spaCy pipeline in dir.
func readSpacy(dir string) (*vectorTable, error) {
	table := &vectorTable{}
	err := withFile(filepath.Join(dir, "vocab", "vectors"), func(r *bufio.Reader) error {
		array, err := npy.NewReader(r)
		if err != nil {
			return err
		}
		shape := array.Header.Descr.Shape
		table.dim, table.data = shape[1], make([]float32, shape[0]*shape[1])
		return binary.Read(r, binary.LittleEndian, table.data)
	})
	if err != nil {
		return nil, err
	}
	var spellings []string
	if err := readJSON(filepath.Join(dir, "vocab", "strings.json"), &spellings); err != nil {
		return nil, err
	}
	byKey := make(map[uint64]string, len(spellings))
	for _, spelling := range spellings {
		byKey[spacyKey([]byte(spelling))] = spelling
	}
	// The map is decoded pair by pair, since its order is that of frequency.
	return table, withFile(filepath.Join(dir, "vocab", "key2row"), func(r *bufio.Reader) error {
		pairs := msgpack.NewDecoder(r)
		count, err := pairs.DecodeMapLen()
		for ; err == nil && count > 0; count-- {
			var key uint64
			var row int
			if err = pairs.DecodeMulti(&key, &row); byKey[key] != "" {
				table.words, table.rows = append(table.words, byKey[key]), append(table.rows, row)
			}
		}
		return err
	})
}

// spacyKey is MurmurHash64A with seed 1, by which spaCy knows a string.
func spacyKey(text []byte) uint64 {
	const m, r = 0xc6a4a7935bd1e995, 47
	h := 1 ^ uint64(len(text))*m
	for ; len(text) >= 8; text = text[8:] {
		k := binary.LittleEndian.Uint64(text) * m
		h = (h ^ (k^k>>r)*m) * m
	}
	if len(text) > 0 {
		var tail [8]byte
		copy(tail[:], text)
		h = (h ^ binary.LittleEndian.Uint64(tail[:])) * m
	}
	h = (h ^ h>>r) * m
	return h ^ h>>r
}

func withFile(path string, read func(*bufio.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return read(bufio.NewReader(file))
}

func readJSON(path string, into any) error {
	return withFile(path, func(r *bufio.Reader) error { return json.NewDecoder(r).Decode(into) })
}
