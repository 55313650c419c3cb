package ner

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"sealbook/internal/modelfile"
	"sealbook/internal/nn"
	"sealbook/internal/tensorfile"
)

// FileName is the name of a model's file in its folder.
const FileName = "model.safetensors"

const modelFormat = "sealbook-ner"

// ErrCorrupt marks a file that is damaged, or is no model at all.
var ErrCorrupt = modelfile.ErrCorrupt

// modelHeader is what a model's file holds beside tensors.
type modelHeader struct {
	Config      Config      `json:"config"`
	Types       []string    `json:"types"`
	Calibration calibration `json:"calibration"`
	// Features is the number of rows of the embedding table.
	Features int `json:"features"`
	// Lexicon is the number and size of the lexicon's vectors, if there is a lexicon.
	Lexicon *[2]int        `json:"lexicon,omitempty"`
	Encoder *encoderHeader `json:"encoder,omitempty"`
}

// stored lists the weights in the model's file.
func (m *Model) stored() []*nn.Param {
	if m.lexicon != nil && m.lexicon.vectors.Rows > 0 {
		return append(m.params(), m.lexicon.vectors)
	}
	return m.params()
}

// Save writes the model into dir, in place of any that is there.
func (m *Model) Save(dir string) error {
	encoder, err := m.saveEncoder(dir)
	if err != nil {
		return err
	}
	header := modelHeader{Config: m.Config, Types: m.types, Calibration: m.calibration, Features: m.embedding.Rows, Encoder: encoder}
	var f tensorfile.File
	tensorfile.Put(&f, "vocabulary", m.vocabulary)
	if l := m.lexicon; l != nil {
		tensorfile.Put(&f, "lexicon", l.table)
		header.Lexicon = &[2]int{l.vectors.Rows, l.vectors.Cols}
	}
	if m.boundary != nil {
		tensorfile.Put(&f, "phrases", m.boundary.phrases)
	}
	modelfile.PutParams(&f, m.stored())
	return modelfile.Write(filepath.Join(dir, FileName), &f, modelFormat, header)
}

// Load reads the model in dir, and checks that it is whole.
func Load(dir string) (*Model, error) {
	path := filepath.Join(dir, FileName)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s holds no model: %w", dir, err)
	} else if err != nil {
		return nil, err
	}
	m, err := parseModel(data, filepath.Dir(path))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// FromBytes returns a model that uses the contents of a model's file in place,
// and never changes them. It is meant for a file built into the program: to
// start quickly it checks the structure alone, and touches no table.
func FromBytes(data []byte) (*Model, error) { return parseModel(data, "") }

// parseModel reads the file of the model in dir or, without a dir, of one that is built in.
func parseModel(data []byte, dir string) (*Model, error) {
	verify := dir != ""
	var header modelHeader
	f, err := modelfile.Parse(data, modelFormat, &header, verify)
	if err != nil {
		return nil, err
	}
	m := &Model{Config: header.Config, types: header.Types, calibration: header.Calibration}
	if header.Encoder != nil {
		if m.encoder, err = header.Encoder.load(dir); err != nil {
			return nil, modelfile.Corrupt(err)
		}
	}
	if err := m.attach(f, header); err != nil {
		return nil, modelfile.Corrupt(err)
	}
	if verify && !m.tablesInRange() {
		return nil, modelfile.Corrupt(errors.New("a table names a row that does not exist"))
	}
	return m, nil
}

// attach builds the layers on the tensors of f.
func (m *Model) attach(f *tensorfile.File, header modelHeader) (err error) {
	if err := m.validate(); err != nil {
		return err
	}
	if header.Features < vocabularyRow {
		return errors.New("the embedding table is too small")
	}
	if m.vocabulary, err = tensorfile.Get[uint64](f, "vocabulary"); err != nil {
		return err
	}
	if shape := header.Lexicon; shape != nil {
		m.lexicon = &lexicon{vectors: newVectors(shape[0], shape[1])}
		if m.lexicon.table, err = tensorfile.Get[uint64](f, "lexicon"); err != nil {
			return err
		}
	}
	if m.Config.Boundary {
		m.boundary = new(boundary)
		if m.boundary.phrases, err = tensorfile.Get[uint64](f, "phrases"); err != nil {
			return err
		}
	}
	m.build(header.Features, nil)
	for _, p := range m.stored() {
		if err := modelfile.GetParam(f, p); err != nil {
			return err
		}
	}
	return nil
}

func (m *Model) tablesInRange() bool {
	if slices.ContainsFunc(m.vocabulary, func(slot uint64) bool { return slot%(1<<valueBits) >= uint64(m.embedding.Rows) }) {
		return false
	}
	l := m.lexicon
	return l == nil || !slices.ContainsFunc(l.table, func(slot uint64) bool { return int(lexeme(slot).row()) >= l.vectors.Rows })
}
