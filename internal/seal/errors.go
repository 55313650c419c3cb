package seal

import (
	"errors"
	"fmt"
)

// ErrInvalid matches every error that says a sealed file or proof is not what was anchored.
var ErrInvalid = errors.New("not verified")

// NoRecord is [InvalidError.Record] when the fault is not in one record.
const NoRecord = -1

// An InvalidError says where and why verification failed.
type InvalidError struct {
	Record int
	Reason string
}

func (e *InvalidError) Error() string {
	if e.Record == NoRecord {
		return fmt.Sprintf("%v: %s", ErrInvalid, e.Reason)
	}
	return fmt.Sprintf("%v: record %d: %s", ErrInvalid, e.Record, e.Reason)
}

func (e *InvalidError) Unwrap() error { return ErrInvalid }

// Invalidf returns an [*InvalidError].
func Invalidf(record int, format string, args ...any) error {
	return &InvalidError{record, fmt.Sprintf(format, args...)}
}
