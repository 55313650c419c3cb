package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"syscall"

	"sealbook/client"
	"sealbook/internal/document"
	"sealbook/internal/server/token"
	"sealbook/network/home"
)

// A problem is an error as the API reports it, in Presidio's shape with a code for programs.
type problem struct {
	Message string `json:"error"`
	Code    string `json:"code"`
	// Verified is false for a file that failed verification, and Record is the record at fault if one is.
	Verified *bool `json:"verified,omitempty"`
	Record   *int  `json:"record,omitempty"`

	status int
	cause  error
}

func (p *problem) Error() string { return p.Message }

func refuse(status int, code, format string, args ...any) *problem {
	return &problem{Message: fmt.Sprintf(format, args...), Code: code, status: status}
}

func badRequest(format string, args ...any) *problem {
	return refuse(http.StatusBadRequest, "bad_request", format, args...)
}

// statusClientGone is nginx's status for a client that left before its answer. Only the log and the metrics see it.
const statusClientGone = 499

// kinds gives the status and code of each kind of error. The first that fits counts.
var kinds = []struct {
	err    error
	status int
	code   string
}{
	{client.ErrNotVerified, http.StatusUnprocessableEntity, "not_verified"},
	{client.ErrDenied, http.StatusForbidden, "denied"},
	{client.ErrErased, http.StatusGone, "erased"},
	{client.ErrNotFound, http.StatusNotFound, "not_found"},
	{client.ErrArgument, http.StatusBadRequest, "bad_request"},
	{client.ErrUnreachable, http.StatusServiceUnavailable, "unreachable"},
	{document.ErrOption, http.StatusBadRequest, "bad_request"},
	{document.ErrLimit, http.StatusRequestEntityTooLarge, "too_large"},
	{document.ErrMalformed, http.StatusUnprocessableEntity, "unreadable"},
	{document.ErrEncoding, http.StatusUnprocessableEntity, "unreadable"},
	{document.ErrUnsupported, http.StatusUnprocessableEntity, "unreadable"},
	{token.ErrUnknown, http.StatusUnauthorized, "unauthorized"},
	{home.ErrNoIdentity, http.StatusUnauthorized, "unauthorized"},
	{context.Canceled, statusClientGone, "cancelled"},
}

func problemOf(err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	// An error of no known kind may name the service's files, so the caller learns it only from the operator.
	p := refuse(http.StatusInternalServerError, "internal", "the service failed; its log has the cause under this response's X-Request-Id")
	if errors.Is(err, syscall.ENOSPC) {
		p = refuse(http.StatusInsufficientStorage, "disk_full", "the service's disk is full")
	}
	for _, kind := range kinds {
		if errors.Is(err, kind.err) {
			p = refuse(kind.status, kind.code, "%v", err)
			break
		}
	}
	if failure, ok := errors.AsType[*client.VerifyError](err); ok {
		if p.Verified = new(false); failure.Record != client.NoRecord {
			p.Record = &failure.Record
		}
	}
	p.cause = err
	return p
}

// refuse sends a problem in place of whatever answer was begun.
func (c *call) refuse(p *problem) {
	c.discard()
	switch p.status {
	case http.StatusUnauthorized:
		c.Header().Set("WWW-Authenticate", `Bearer realm="sealbook"`)
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		c.Header().Set("Retry-After", "1")
	}
	unread := !c.body.ended
	if unread {
		_ = c.control.EnableFullDuplex() // HTTP/2 always is
		if c.request.ProtoMajor == 1 {
			c.Header().Set("Connection", "close")
		}
	}
	c.WriteHeader(p.status)
	if c.sendJSON(p) == nil && c.finish() == nil && unread && c.control.Flush() == nil {
		c.body.linger()
	}
}
