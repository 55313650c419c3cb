package seal

import (
	"crypto/sha256"
	"hash"

	"sealbook/internal/entity"
)

// A workbook or PDF cannot be cut at its entities, so its records hold a text
// rendering and the file itself is sealed whole, as one more record. The seed
// of that record is stored nowhere: it follows from every key of every other
// record, and from an ATTACHMENT key, since the file may hold more than its
// text. So the file opens only for a reader who sees everything, and for no one
// once any record is erased, whatever the policy says.

// share hashes all the keys of one record, in the order of its sections.
func share(keys []sectionKey) []byte {
	b := appendField(make([]byte, 0, 512), labelShare)
	for i := range keys {
		b = append(b, keys[i].key[:]...)
	}
	sum := sha256.Sum256(b)
	return sum[:]
}

// An OriginalSeed gathers the shares of a document's records, in order.
type OriginalSeed struct{ hash hash.Hash }

// NewOriginalSeed returns a seed that has no shares yet.
func NewOriginalSeed() *OriginalSeed {
	s := &OriginalSeed{sha256.New()}
	s.hash.Write(appendField(nil, labelOriginal))
	return s
}

// Add takes the shares of the next records, packed.
func (s *OriginalSeed) Add(shares []byte) { s.hash.Write(shares) }

func (s *OriginalSeed) sum(attachmentKey [Size]byte) []byte {
	s.hash.Write(attachmentKey[:])
	return s.hash.Sum(nil)
}

// SealOriginal seals the file as a batch of its own that follows the other
// records. deposited is the seed that the ledger gets for that record.
func (h *Header) SealOriginal(number int, seed *OriginalSeed, deposited, file []byte) *Batch {
	attachmentKey := TypeKey(deposited, h.Owner, h.Document, number, entity.Attachment)
	return h.Seal(number, seed.sum(attachmentKey), []Content{{Raw: file}})
}

// OpenOriginal returns the file that [Header.SealOriginal] sealed.
func (h *Header) OpenOriginal(r *Record, seed *OriginalSeed, attachmentKey [Size]byte) ([]byte, error) {
	key := TypeKey(seed.sum(attachmentKey), h.Owner, h.Document, r.Number, entity.Body)
	o, err := h.Open(r, []string{entity.Body}, [][Size]byte{key})
	if err != nil {
		return nil, err
	}
	return o.Gaps[0], nil
}
