package main

import (
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sealbook/internal/kernel"
	"sealbook/internal/nn"
	"sealbook/internal/tensorfile"
	"sealbook/model/pcm"
)

// bertLayers is how deep words are read: the last layers serve BERT's own task.
const bertLayers = 8

// bert is the folder of a Chinese BERT checkpoint, and optionally a file that caches its work.
type bert struct{ dir, cache string }

// characters returns the input embeddings.
func (b bert) characters() (*vectorTable, error) {
	vocabulary, err := os.ReadFile(filepath.Join(b.dir, "vocab.txt"))
	if err != nil {
		return nil, err
	}
	file, err := tensorfile.Open(filepath.Join(b.dir, "model.safetensors"))
	if err != nil {
		return nil, err
	}
	table := &vectorTable{words: strings.Split(strings.TrimSuffix(string(vocabulary), "\n"), "\n")}
	table.data, err = file.Floats("bert.embeddings.word_embeddings.weight")
	table.dim = len(table.data) / len(table.words)
	return table, err
}

// read returns a vector for each word: the sum of its characters' states when it stands alone.
func (b bert) read(words []string) ([][]float32, error) {
	name := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, b.dir, bertLayers, words)))
	var data []float32
	cached, err := tensorfile.Open(b.cache)
	if err == nil {
		data, err = cached.Floats(name)
	}
	if err != nil {
		if data, err = b.encode(words); err != nil {
			return nil, err
		}
		if err := b.keep(name, data); err != nil {
			return nil, err
		}
	}
	return slices.Collect(slices.Chunk(data, len(data)/len(words))), nil
}

func (b bert) encode(words []string) ([]float32, error) {
	log.Printf("BERT reads %d words", len(words))
	encoder, err := pcm.Load(b.dir)
	if err != nil {
		return nil, err
	}
	encoder.Truncate(bertLayers)
	encoder.Freeze(bertLayers)
	encoder.Quantize()
	dim, tape := encoder.Dim(), nn.NewTape()
	var data []float32
	for batch := range slices.Chunk(words, 512) {
		var sentences [][]string
		for _, word := range batch {
			sentences = append(sentences, strings.Split(strings.ToLower(word), ""))
		}
		tape.Reset()
		states := encoder.Encode(tape, sentences).Data
		for _, characters := range sentences {
			sum := make([]float32, dim)
			for range characters {
				kernel.Axpy(1, states[:dim], sum)
				states = states[dim:]
			}
			data = append(data, sum...)
		}
	}
	return data, nil
}

func (b bert) keep(name string, data []float32) error {
	if b.cache == "" {
		return nil
	}
	var file tensorfile.File
	tensorfile.Put(&file, name, data, len(data))
	return file.Save(b.cache)
}
