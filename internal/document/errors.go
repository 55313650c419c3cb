package document

import (
	"errors"
	"fmt"
)

// The kinds of [Error], for errors.Is.
var (
	ErrMalformed   = errors.New("malformed document")
	ErrEncoding    = errors.New("undecodable text")
	ErrLimit       = errors.New("document over a limit")
	ErrUnsupported = errors.New("unsupported document")
	// ErrOption is a fault of the caller's [Options], not of the document.
	ErrOption = errors.New("wrong option")
)

// An Error says where and why a document cannot be read. It never quotes the
// document, so it is safe to log.
type Error struct {
	Name  string
	Line  int // 0 if the fault has no line
	Cause string
	Kind  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %s", e.Name, e.Cause)
	}
	return fmt.Sprintf("%s: line %d: %s", e.Name, e.Line, e.Cause)
}

func (e *Error) Unwrap() error { return e.Kind }
