// Command fabric-sdk-go shows an application on the archived fabric-sdk-go
// using the Sealbook contract, with none of Sealbook's code. It requests access
// to a document, reads its anchor, and checks the entities that a proof file
// discloses against the hashes on the ledger.
//
//	go run . PROFILE MSP-FOLDER FILE.proof
package main

import (
	"bytes"
	"crypto/ecdh"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
)

// A proof is the part of a proof file that this program reads.
type proof struct {
	Owner, Document string
	Records         []struct {
		Batch    int
		Entities []entity
	}
}

type entity struct {
	Type, Path, Text string
	Position         uint64
	Salt             []byte
}

// hash follows docs/format.md.
func (e entity) hash() []byte {
	var data []byte
	field := func(value string) {
		data = append(binary.BigEndian.AppendUint32(data, uint32(len(value))), value...)
	}
	field("sealbook/1 entity")
	field(string(e.Salt))
	field(e.Type)
	field(e.Path)
	data = binary.BigEndian.AppendUint64(data, e.Position)
	field(e.Text)
	sum := sha256.Sum256(data)
	return sum[:]
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 4 {
		log.Fatal("usage: go run . PROFILE MSP-FOLDER FILE.proof")
	}
	if err := run(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}

func run(profile, mspDir, proofFile string) error {
	data, err := os.ReadFile(proofFile)
	if err != nil {
		return err
	}
	var file struct{ Proof proof }
	if json.Unmarshal(data, &file) != nil || len(file.Proof.Records) == 0 || len(file.Proof.Records[0].Entities) == 0 {
		return errors.New("not a proof file; 'sealbook prove' writes one")
	}
	p := file.Proof
	c, err := connect(profile, mspDir)
	if err != nil {
		return err
	}
	defer c.close()

	if err := requestAccess(c, p); err != nil {
		return err
	}
	for _, record := range p.Records {
		hashes, err := anchoredHashes(c, p, record.Batch)
		if err != nil {
			return err
		}
		for _, e := range record.Entities {
			if !slices.ContainsFunc(hashes, func(hash []byte) bool { return bytes.Equal(hash, e.hash()) }) {
				return fmt.Errorf("the %q at %q is not on the ledger", e.Type, e.Path)
			}
			fmt.Printf("%s %q is on the ledger\n", e.Type, e.Text)
		}
	}
	return nil
}

// requestAccess commits a grant. A query of Release would then return the keys,
// encrypted to the one-time key that the request names.
func requestAccess(c *contract, p proof) error {
	key, err := ecdh.X25519().GenerateKey(rand.Reader)
	if err != nil {
		return err
	}
	request, err := json.Marshal(map[string]any{
		"document":  map[string]string{"owner": p.Owner, "id": p.Document},
		"types":     []string{p.Records[0].Entities[0].Type},
		"purpose":   "fabric-sdk-go example",
		"publicKey": key.PublicKey().Bytes(),
	})
	if err != nil {
		return err
	}
	result, err := c.submit("Request", string(request))
	if err != nil {
		return err
	}
	var grant struct {
		ID, Reader string
		Types      []string
	}
	if err := json.Unmarshal(result, &grant); err != nil {
		return err
	}
	fmt.Printf("grant %s lets %s see %v\n", grant.ID, grant.Reader, grant.Types)
	return nil
}

// anchoredHashes reads a batch's anchor, and the entity hashes that it covers.
func anchoredHashes(c *contract, p proof, batch int) ([][]byte, error) {
	result, err := c.query("Anchors", p.Owner, p.Document, strconv.Itoa(batch), "1")
	if err != nil {
		return nil, err
	}
	var anchors [1]struct {
		Submitter, TxID string
		HashesDigest    []byte
	}
	if err := json.Unmarshal(result, &anchors); err != nil {
		return nil, err
	}
	fmt.Printf("batch %d was anchored by %s in %s\n", batch, anchors[0].Submitter, anchors[0].TxID)

	packed, err := c.query("Hashes", p.Owner, p.Document, strconv.Itoa(batch))
	if err != nil {
		return nil, err
	}
	if digest := sha256.Sum256(packed); !bytes.Equal(digest[:], anchors[0].HashesDigest) {
		return nil, errors.New("the hashes do not match the anchor")
	}
	return slices.Collect(slices.Chunk(packed, sha256.Size)), nil
}
