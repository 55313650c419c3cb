// Package modelfile stores weights as safetensors with a format, a version and a
// checksum: finished models, and the checkpoints of training.
package modelfile

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"

	"sealbook/internal/kernel"
	"sealbook/internal/nn"
	"sealbook/internal/tensorfile"
)

// formatVersion covers the layout of the files, and the tokens, features and hashes that the weights assume.
const formatVersion = "1"

// ErrCorrupt marks a file that is damaged, or is no model at all.
var ErrCorrupt = errors.New("corrupt model")

// Corrupt marks an error as [ErrCorrupt].
func Corrupt(cause error) error { return fmt.Errorf("%w: %w", ErrCorrupt, cause) }

// Write saves tensors as safetensors, with a format's name, a header and a checksum in the metadata.
func Write(path string, f *tensorfile.File, format string, header any) error {
	encoded, err := json.Marshal(header)
	if err != nil {
		return err
	}
	var contents bytes.Buffer
	if err := f.Write(&contents); err != nil {
		return err
	}
	f.Metadata = map[string]string{
		"format": format, "version": formatVersion, "header": string(encoded),
		"crc32": checksum(string(encoded), contents.Bytes()),
	}
	return f.Save(path)
}

// checksum covers our header, and the tensors' bytes in a valid safetensors file.
func checksum(header string, file []byte) string {
	tensors := file[8+binary.LittleEndian.Uint64(file):]
	return fmt.Sprintf("%08x", crc32.Update(crc32.ChecksumIEEE([]byte(header)), crc32.IEEETable, tensors))
}

// Parse undoes Write. Verifying reads every byte.
func Parse(data []byte, format string, header any, verify bool) (*tensorfile.File, error) {
	f, err := tensorfile.Parse(data)
	switch {
	case err != nil:
		return nil, Corrupt(err)
	case f.Metadata["format"] != format:
		return nil, Corrupt(fmt.Errorf("the file is not of the format %s, which sealbook train writes", format))
	case f.Metadata["version"] != formatVersion:
		return nil, fmt.Errorf("the model has format version %.8q, and this release reads version %s: upgrade sealbook",
			f.Metadata["version"], formatVersion)
	case verify && f.Metadata["crc32"] != checksum(f.Metadata["header"], data):
		return nil, Corrupt(errors.New("its checksum does not match"))
	}
	if err := json.Unmarshal([]byte(f.Metadata["header"]), header); err != nil {
		return nil, Corrupt(err)
	}
	return f, nil
}

// scaleSuffix names the row scales of a matrix in int8.
const scaleSuffix = ".scale"

// PutParams adds weights to f, in float32 or int8 as they are.
func PutParams(f *tensorfile.File, params []*nn.Param) {
	for _, p := range params {
		if p.Quantized() {
			tensorfile.Put(f, p.Name, p.Int8.Data, p.Rows, p.Int8.Stride)
			tensorfile.Put(f, p.Name+scaleSuffix, p.Int8.Scale)
		} else {
			tensorfile.Put(f, p.Name, p.Data, p.Rows, p.Cols)
		}
	}
}

// GetParam points p at its tensor in f.
func GetParam(f *tensorfile.File, p *nn.Param) (err error) {
	if _, quantized := f.Shape(p.Name + scaleSuffix); !quantized {
		p.Data, err = tensorfile.Get[float32](f, p.Name, p.Rows, p.Cols)
		return err
	}
	q := kernel.Quantized{Rows: p.Rows, Cols: p.Cols, Stride: (p.Cols + 3) &^ 3}
	if q.Data, err = tensorfile.Get[int8](f, p.Name, q.Rows, q.Stride); err != nil {
		return err
	}
	q.Scale, err = tensorfile.Get[float32](f, p.Name+scaleSuffix, q.Rows)
	p.Int8 = q
	return err
}
