package chaincode

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sealbook/internal/entity"
)

// No message in this file quotes a value that failed its check: it could be
// anything, and errors reach the peers' logs.

const (
	maxNameBytes     = 64
	documentIDLength = 32
	ownerRole        = "owner"
	maxRecordNumber  = MaxDocumentBatches * MaxBatchRecords

	lowerAndDigits = "abcdefghijklmnopqrstuvwxyz0123456789"
	alphanumeric   = lowerAndDigits + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

func madeOf(s, alphabet string) bool { return strings.Trim(s, alphabet) == "" }

func isHex(s string, length int) bool { return len(s) == length && madeOf(s, "0123456789abcdef") }

func isName(s, letters string) bool {
	return s != "" && len(s) <= maxNameBytes && madeOf(s[:1], letters) && madeOf(s, letters+"._-")
}

// isLine reports whether s can be shown on one line without changing what stands around it.
func isLine(s string) bool {
	return utf8.ValidString(s) && !strings.ContainsFunc(s, func(r rune) bool {
		return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
	})
}

// ValidateOrg checks that name can be an organisation's MSP ID.
func ValidateOrg(name string) error {
	if !isName(name, alphanumeric) {
		return refuse(ErrInvalid, "an organisation's name is up to %d ASCII letters, digits and . _ -, and starts with a letter or digit", maxNameBytes)
	}
	return nil
}

// ValidateParties checks the parties of a document. An organisation may have
// several roles, and need not have joined the channel yet.
func ValidateParties(parties []Party) error {
	if len(parties) > MaxParties {
		return refuse(ErrInvalid, "a document has at most %d parties", MaxParties)
	}
	for _, party := range parties {
		if err := ValidateOrg(party.Org); err != nil {
			return err
		}
		if !isName(party.Role, lowerAndDigits) || party.Role == ownerRole {
			return refuse(ErrInvalid, `a role is up to %d lower-case letters, digits and . _ -, and is not "owner"`, maxNameBytes)
		}
	}
	return nil
}

func validateTypes(types []string) error {
	if len(types) == 0 || len(types) > MaxKeyTypes {
		return refuse(ErrInvalid, "a list of key types holds 1 to %d", MaxKeyTypes)
	}
	for i, name := range types {
		if name != entity.Body && !entity.ValidType(name) || slices.Contains(types[:i], name) {
			return refuse(ErrInvalid, "key type %d of the list is repeated or is not a type's name", i+1)
		}
	}
	return nil
}

func (d DocumentID) validate() error {
	if !isHex(d.ID, documentIDLength) {
		return refuse(ErrInvalid, "a document's id is %d lower-case hex digits", documentIDLength)
	}
	return ValidateOrg(d.Owner)
}

func (b BatchID) validate() error {
	if b.Index < 0 || b.Index >= MaxDocumentBatches {
		return refuse(ErrInvalid, "a batch's index is from 0 to %d", MaxDocumentBatches-1)
	}
	return b.Document.validate()
}

// path is the batch's part of a state key. It sorts by index.
func (b BatchID) path() string { return fmt.Sprintf("%s/%07d", b.Document, b.Index) }

func (s Seeds) validate() error {
	if n := len(s.Seeds); n == 0 || n%SeedSize != 0 || n > MaxBatchRecords*SeedSize {
		return refuse(ErrInvalid, "a batch has 1 to %d seeds of %d bytes", MaxBatchRecords, SeedSize)
	}
	return validateTypes(s.Types)
}

func (a *Anchor) validate() error {
	if err := a.Batch.validate(); err != nil {
		return err
	}
	switch {
	case a.Batches <= a.Batch.Index || a.Batches > MaxDocumentBatches:
		return refuse(ErrInvalid, "%s: the count of batches must be above the index and at most %d", a.Batch, MaxDocumentBatches)
	case a.Records < 1 || a.Records > MaxBatchRecords:
		return refuse(ErrInvalid, "%s: a batch has 1 to %d records", a.Batch, MaxBatchRecords)
	case a.First < 0 || int64(a.First) > maxRecordNumber:
		return refuse(ErrInvalid, "%s: the first record's number is out of range", a.Batch)
	case a.Entities < 0 || a.Entities > MaxCallBytes/HashSize:
		return refuse(ErrInvalid, "%s: a batch has at most %d entities", a.Batch, MaxCallBytes/HashSize)
	case len(a.Root) != sha256.Size || len(a.HashesDigest) != sha256.Size:
		return refuse(ErrInvalid, "%s: the root and the digest have %d bytes each", a.Batch, sha256.Size)
	}
	return ValidateParties(a.Parties)
}

// Validate checks a request against the limits.
func (r *Request) Validate() error {
	if len(r.Purpose) > MaxPurposeBytes || !isLine(r.Purpose) {
		return refuse(ErrInvalid, "a purpose is one line of UTF-8 text of at most %d bytes", MaxPurposeBytes)
	}
	if err := r.Document.validate(); err != nil {
		return err
	}
	if _, err := parsePublicKey(r.PublicKey); err != nil {
		return err
	}
	return validateTypes(r.Types)
}
