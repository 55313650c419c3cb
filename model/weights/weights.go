// Package weights holds the default network. docs/model-card.md describes it,
// and scripts/weights rebuilds it.
package weights

import (
	_ "embed"
	"sync"

	"sealbook/internal/tensorfile"
	"sealbook/model/ner"
)

// file is used in place, so only the pages that a text needs are ever read from disk.
//
//go:embed model.safetensors
var file []byte

var network = sync.OnceValues(func() (*ner.Model, error) { return ner.FromBytes(file) })

// Network returns the default network. All callers share it, so none may train or change it.
func Network() (*ner.Model, error) { return network() }

// ID tells these weights from those of other releases. It is the checksum
// that the file carries, and empty if [Network] fails.
func ID() string {
	header, err := tensorfile.Parse(file)
	if err != nil {
		return ""
	}
	return header.Metadata["crc32"]
}
