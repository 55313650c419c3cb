package seal

import (
	"crypto/sha256"
	"fmt"
	"io"
)

// A sealed file is the magic line, then frames: a kind, a count and that many bytes.
const (
	magicPrefix = "sealbook sealed "
	magic       = magicPrefix + "1\n"

	frameHeader   = 'H'
	frameBatch    = 'B'
	frameReceipts = 'R'

	// maxFrame bounds what a reader holds at once.
	maxFrame = 1<<31 - 1
)

// WriteHeader starts a sealed file.
func WriteHeader(w io.Writer, h *Header) error {
	if _, err := io.WriteString(w, magic); err != nil {
		return err
	}
	return writeFrame(w, frameHeader, h.encode())
}

// WriteBatch adds the next batch.
func WriteBatch(w io.Writer, b *Batch) error { return writeFrame(w, frameBatch, b.encoded) }

// WriteReceipts ends a sealed file with the ledger's receipts for its batches.
// Their checksum shows damage to a reader who asks the ledger instead of
// checking the receipts' signatures.
func WriteReceipts(w io.Writer, receipts [][]byte) error {
	b := appendCount(nil, len(receipts))
	for _, r := range receipts {
		b = appendField(b, r)
	}
	sum := sha256.Sum256(b)
	return writeFrame(w, frameReceipts, append(b, sum[:]...))
}

func writeFrame(w io.Writer, kind byte, payload []byte) error {
	if len(payload) > maxFrame {
		return fmt.Errorf("a batch of %d bytes is over the limit of 2 GiB", len(payload))
	}
	if _, err := w.Write(appendCount([]byte{kind}, len(payload))); err != nil {
		return err
	}
	_, err := w.Write(payload)
	return err
}
