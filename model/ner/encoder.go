package ner

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"sealbook/internal/nn"
	"sealbook/model/pcm"
)

// encoderFolder holds a model's pretrained encoder, inside the model's folder.
const encoderFolder = "encoder"

// encoderHeader ties a model to its encoder.
type encoderHeader struct {
	// Frozen counts the layers that did not learn, which run in int8.
	Frozen int    `json:"frozen"`
	CRC32  uint32 `json:"crc32"`
}

// tunedParams lists the encoder's weights that training changes.
func (m *Model) tunedParams() (params []*nn.Param) {
	if m.encoder != nil {
		for _, p := range m.encoder.Params() {
			if !p.Frozen {
				params = append(params, p)
			}
		}
	}
	return params
}

// saveEncoder writes the encoder, if there is one, into the model's folder.
func (m *Model) saveEncoder(dir string) (*encoderHeader, error) {
	if m.encoder == nil {
		return nil, nil
	}
	dir = filepath.Join(dir, encoderFolder)
	if err := m.encoder.Save(dir); err != nil {
		return nil, err
	}
	sum, err := encoderChecksum(dir)
	return &encoderHeader{m.encoder.Frozen(), sum}, err
}

// load reads the encoder in a model's folder.
func (h *encoderHeader) load(dir string) (*pcm.Encoder, error) {
	if dir == "" {
		return nil, errors.New("a model with an encoder can only be loaded from its folder")
	}
	dir = filepath.Join(dir, encoderFolder)
	sum, err := encoderChecksum(dir)
	if err != nil {
		return nil, err
	}
	if sum != h.CRC32 {
		return nil, fmt.Errorf("the encoder in %s is damaged, or belongs to another model", dir)
	}
	e, err := pcm.Load(dir)
	if err != nil {
		return nil, err
	}
	e.Freeze(h.Frozen)
	e.Quantize()
	return e, nil
}

func encoderChecksum(dir string) (uint32, error) {
	file, err := os.Open(filepath.Join(dir, FileName))
	if err != nil {
		return 0, err
	}
	defer file.Close()
	hash := crc32.NewIEEE()
	_, err = io.Copy(hash, file)
	return hash.Sum32(), err
}
