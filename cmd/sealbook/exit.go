package main

import (
	"context"
	"errors"
	"fmt"

	"sealbook/client"
	"sealbook/internal/document"
	"sealbook/network/home"
)

const (
	exitDone    = 0
	exitFailed  = 1
	exitUsage   = 2
	exitRefused = 3
)

// usageError marks a wrong call.
type usageError struct{ error }

func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

func exitCode(err error) int {
	switch {
	case errors.Is(err, client.ErrNotVerified):
		return exitFailed
	case errors.Is(err, client.ErrDenied), errors.Is(err, client.ErrErased):
		return exitRefused
	case errors.As(err, new(usageError)), errors.Is(err, client.ErrArgument), errors.Is(err, document.ErrOption), errors.Is(err, home.ErrBadName):
		return exitUsage
	}
	return exitFailed
}

func describe(err error) string {
	if errors.Is(err, context.Canceled) {
		return "interrupted; nothing is damaged, and the command can be run again"
	}
	return err.Error()
}
