package seal

import (
	"bytes"
	"encoding/base64"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
)

// A proof file is JSON with a fixed frame: the opening, the bytes that the
// prover signed, the separator, the signature in base64, and the closing. The
// signature is over the bytes as they stand, so no verifier has to re-encode JSON.
const (
	proofPrefix    = `{"sealbookProof":`
	proofOpening   = proofPrefix + `1,"proof":`
	proofSeparator = `,"signature":"`
	proofClosing   = "\"}\n"
)

// SniffSize is how many leading bytes [IsProof] needs.
const SniffSize = len(proofPrefix)

// IsProof reports whether a file that starts with head is a proof.
func IsProof(head []byte) bool { return bytes.HasPrefix(head, []byte(proofPrefix)) }

// A Proof discloses some entities of a document and ties them to its anchors.
type Proof struct {
	Owner    string `json:"owner"`
	Document string `json:"document"`
	// Header is the digest of the sealed file's header.
	Header   []byte       `json:"header"`
	Records  []Disclosure `json:"records"`
	Receipts [][]byte     `json:"receipts"`
	Prover   Prover       `json:"prover"`
}

// A Prover is the member who chose what the proof discloses, and signed it.
type Prover struct {
	Org         string `json:"org"`
	Certificate string `json:"certificate"`
}

// A Disclosure is the part of a proof that concerns one record.
type Disclosure struct {
	Record   int         `json:"record"`
	Entities []Disclosed `json:"entities"`
	Batch    int         `json:"batch"`
	Hashes   []byte      `json:"hashes"`
	Sections []byte      `json:"sections"`
	// Audit is the record's Merkle audit path, packed.
	Audit []byte `json:"audit"`
}

// Disclosed is an entity with the salt of its hash.
type Disclosed struct {
	Type     string `json:"type"`
	Path     string `json:"path"`
	Text     string `json:"text"`
	Position int    `json:"position"`
	Salt     []byte `json:"salt"`
}

// Disclose proves the given entities of the i-th record of b, which is batch
// number index of its document.
func (b *Batch) Disclose(index, i int, entities []Disclosed) (Disclosure, error) {
	r := &b.Records[i]
	path, err := b.Tree.path(i)
	sections := r.SectionsDigest()
	return Disclosure{r.Number, entities, index, bytes.Clone(r.Hashes), sections[:], bytes.Join(path, nil)}, err
}

// Check is the counterpart of [Batch.Disclose]: it verifies d against the anchored summary of its batch.
func (p *Proof) Check(d *Disclosure, anchored Summary) error {
	if len(p.Header) != Size || len(d.Sections) != Size || len(d.Hashes)%Size != 0 {
		return Invalidf(d.Record, "a hash in its proof has the wrong length")
	}
	previous := -1
	for _, e := range d.Entities {
		if e.Position <= previous || e.Position >= len(d.Hashes)/Size || len(e.Salt) != Size ||
			EntityHash([Size]byte(e.Salt), e.Type, e.Path, e.Position, e.Text) != [Size]byte(d.Hashes[e.Position*Size:]) {
			return Invalidf(d.Record, "a disclosed value does not match its hash")
		}
		previous = e.Position
	}
	leaf := leafHash([Size]byte(p.Header), d.Record, d.Hashes, [Size]byte(d.Sections))
	if !checkPath(d.Record-anchored.First, anchored.Records, leaf, slices.Collect(slices.Chunk(d.Audit, Size)), anchored.Root) {
		return Invalidf(d.Record, "it is not in the anchored batch")
	}
	return nil
}

// Marshal returns the proof file. sign is given the file up to its signature.
func (p *Proof) Marshal(sign func(message []byte) ([]byte, error)) ([]byte, error) {
	file := bytes.NewBufferString(proofOpening)
	file.Grow(p.size())
	if err := json.MarshalWrite(file, p, jsontext.WithIndent(" "), jsontext.AllowInvalidUTF8(true), json.FormatNilSliceAsNull(true)); err != nil {
		return nil, err
	}
	file.WriteByte('\n')
	signature, err := sign(file.Bytes())
	if err != nil {
		return nil, err
	}
	file.WriteString(proofSeparator + base64.StdEncoding.EncodeToString(signature) + proofClosing)
	return file.Bytes(), nil
}

// size estimates the length of the file, since growing a large one by doubling costs more than writing it.
func (p *Proof) size() (n int) {
	for i := range p.Records {
		d := &p.Records[i]
		n += 192 + base64.StdEncoding.EncodedLen(len(d.Hashes)+len(d.Audit)) + 224*len(d.Entities)
	}
	return n + 16<<10
}

// ParseProof decodes a proof file. The caller verifies that the prover signed message.
func ParseProof(file []byte) (p *Proof, message, signature []byte, err error) {
	if !bytes.HasPrefix(file, []byte(proofOpening)) {
		return nil, nil, nil, Invalidf(NoRecord, "the proof is damaged, or in a format that needs a later Sealbook")
	}
	damaged := Invalidf(NoRecord, "the proof was changed after it was made; even its spacing and line ends count")
	end := bytes.LastIndex(file, []byte(proofSeparator))
	if end < len(proofOpening) {
		return nil, nil, nil, damaged
	}
	encoded, closed := bytes.CutSuffix(file[end+len(proofSeparator):], []byte(proofClosing))
	signature, err = base64.StdEncoding.AppendDecode(nil, encoded)
	if !closed || err != nil || base64.StdEncoding.EncodeToString(signature) != string(encoded) {
		return nil, nil, nil, damaged
	}
	if json.Unmarshal(file[len(proofOpening):end], &p) != nil || p == nil {
		return nil, nil, nil, damaged
	}
	return p, file[:end], signature, nil
}
