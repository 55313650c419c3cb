package main

import (
	"context"
	"errors"
	"fmt"
)

const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// usageError marks a wrong call.
type usageError struct{ error }

func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

func exitCode(err error) int {
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitFailed
}

func describe(err error) string {
	if errors.Is(err, context.Canceled) {
		return "interrupted; run the command again to finish it"
	}
	return err.Error()
}
