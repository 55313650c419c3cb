package chaincode

import (
	"errors"
	"fmt"
	"strings"
)

// The kinds of refusal. Test for them with [errors.Is].
var (
	// ErrDenied means that the policy or the caller's identity forbids the call.
	ErrDenied = errors.New("denied")
	// ErrErased means that the owner has erased all that was asked for.
	ErrErased = errors.New("erased")
	// ErrNotFound means that this peer has committed no such thing, so far.
	ErrNotFound = errors.New("not found")
	// ErrInvalid means that an argument is malformed or past a limit.
	ErrInvalid = errors.New("invalid")
	// ErrExists means that an id is already in use with other content.
	ErrExists = errors.New("exists")
	// ErrUnchanged means that the ledger already holds what the call would write.
	// It is an error so that the empty transaction is never ordered.
	ErrUnchanged = errors.New("unchanged")
	// ErrWrongPeer means that the call went to a peer other than the owner's.
	ErrWrongPeer = errors.New("wrong peer")
	// ErrWrappingKey means that the key that a deposit needs is not at hand.
	ErrWrappingKey = errors.New("wrapping key")
	// ErrTampered means that state differs from what its owner endorsed.
	ErrTampered = errors.New("tampered")
)

var errorKinds = []error{
	ErrDenied, ErrErased, ErrNotFound, ErrInvalid, ErrExists, ErrUnchanged, ErrWrongPeer, ErrWrappingKey, ErrTampered,
}

// A refusal is a sentence for people with a kind for programs.
type refusal struct {
	kind    error
	message string
}

func (r *refusal) Error() string { return r.message }
func (r *refusal) Unwrap() error { return r.kind }

func refuse(kind error, format string, args ...any) error {
	return &refusal{kind, fmt.Sprintf(format, args...)}
}

// Fabric carries only an error's text, so the kind travels as a tag in it.
const errorTag = "[sealbook:"

// EncodeError gives the message under which err leaves the contract.
func EncodeError(err error) string {
	for _, kind := range errorKinds {
		if errors.Is(err, kind) {
			return errorTag + kind.Error() + "] " + err.Error()
		}
	}
	return errorTag + "failed] " + err.Error()
}

// DecodeError finds the contract's error in a message, whatever Fabric put
// before it. It returns nil if the message did not come from the contract.
func DecodeError(message string) error {
	_, tagged, _ := strings.Cut(message, errorTag)
	name, text, ok := strings.Cut(tagged, "] ")
	if !ok {
		return nil
	}
	for _, kind := range errorKinds {
		if kind.Error() == name {
			return &refusal{kind, text}
		}
	}
	return errors.New(text)
}
