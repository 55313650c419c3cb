package client

import (
	"errors"
	"fmt"

	"sealbook/chaincode"
	"sealbook/internal/document"
	"sealbook/internal/seal"
	"sealbook/network"
)

// The kinds of failure, for [errors.Is]. No error quotes a document.
var (
	// ErrDenied means that the owner's policy, or who the caller is, forbids the call.
	ErrDenied = chaincode.ErrDenied
	// ErrErased means that the owner has erased all that was asked for.
	ErrErased = chaincode.ErrErased
	// ErrNotFound means that there is no such grant, record or entity.
	ErrNotFound = chaincode.ErrNotFound
	// ErrArgument means that the call was wrong, whatever the ledger holds.
	ErrArgument = chaincode.ErrInvalid
	// ErrNotVerified means that a sealed file or proof is not what was anchored.
	// The error is a [*VerifyError].
	ErrNotVerified = seal.ErrInvalid
	// ErrExists means that the destination holds something else, which was left alone.
	ErrExists = errors.New("the destination exists")
	// ErrUnreachable means that a peer or orderer did not answer. The call can be repeated.
	ErrUnreachable = network.ErrUnreachable
)

// A VerifyError says why verification failed, and in which record unless that is [NoRecord].
type VerifyError = seal.InvalidError

// NoRecord stands for a record's number where no one record is meant.
const NoRecord = seal.NoRecord

// A DocumentError says in which file and line a document cannot be read, and why.
type DocumentError = document.Error

// An IncompleteError is a submission that was sealed and journalled but not
// finished. Submitting to the same destination again finishes it.
type IncompleteError struct {
	Document DocumentID
	// Step is "deposit", "anchor", "receipt" or "write".
	Step string
	Err  error
}

func (e *IncompleteError) Error() string {
	return fmt.Sprintf("document %s stopped at its %s step: %v; submit it again to finish", e.Document, e.Step, e.Err)
}

func (e *IncompleteError) Unwrap() error { return e.Err }

// A kindError is a sentence for people with a kind for programs.
type kindError struct {
	kind    error
	message string
}

func (e *kindError) Error() string { return e.message }
func (e *kindError) Unwrap() error { return e.kind }

func errorf(kind error, format string, args ...any) error {
	return &kindError{kind, fmt.Sprintf(format, args...)}
}
