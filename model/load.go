package model

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"sealbook/model/ner"
	"sealbook/model/weights"
)

// Default returns the detector that is built into the program.
func Default() (*Detector, error) { return builtin() }

var builtin = sync.OnceValues(func() (*Detector, error) {
	network, err := weights.Network()
	if err != nil {
		return nil, err
	}
	return &Detector{id: "default-" + weights.ID(), network: network, cache: newCache()}, nil
})

// Load returns the detector in a folder that train, transfer or teach wrote.
func Load(dir string) (*Detector, error) {
	network, err := ner.Load(dir)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(filepath.Join(dir, ner.FileName))
	if err != nil {
		return nil, err
	}
	// The folder's name stays out of the id, which readers of a record see.
	return &Detector{id: fmt.Sprintf("trained-%.6x", sha256.Sum256(data)), network: network, cache: newCache()}, nil
}
