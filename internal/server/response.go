package server

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	jsonType   = "application/json"
	binaryType = "application/octet-stream"
	// heldResponseBytes is how much of an answer waits before any is sent.
	heldResponseBytes = 64 << 10
)

// A response holds back the start of an answer. So a short one goes out whole
// with its length, and an error that comes early can still take its place.
type response struct {
	w       http.ResponseWriter
	control *http.ResponseController
	held    []byte
	// chosen is the status to send, and status is zero until it has gone out.
	chosen, status int
	written        int64
}

func (r *response) Header() http.Header    { return r.w.Header() }
func (r *response) WriteHeader(status int) { r.chosen = status }

func (r *response) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		if len(r.held) == heldResponseBytes {
			if err := r.flush(); err != nil {
				return len(p) - len(rest), err
			}
		}
		n := min(len(rest), heldResponseBytes-len(r.held))
		r.held, rest = append(r.held, rest[:n]...), rest[n:]
	}
	return len(p), nil
}

func (r *response) flush() error {
	if r.status == 0 {
		r.status = cmp.Or(r.chosen, http.StatusOK)
		r.w.WriteHeader(r.status)
	}
	_ = r.control.SetWriteDeadline(time.Now().Add(stallTime)) // a dead connection fails the write
	n, err := r.w.Write(r.held)
	r.held, r.written = r.held[:0], r.written+int64(n)
	if err != nil {
		return context.Canceled
	}
	return nil
}

// finish sends what is held.
func (r *response) finish() error {
	if r.status == 0 && len(r.held) > 0 {
		r.Header().Set("Content-Length", strconv.Itoa(len(r.held)))
	}
	return r.flush()
}

// discard forgets an answer of which nothing has been sent.
func (r *response) discard() {
	r.held = nil
	r.Header().Del("Content-Disposition")
}

func (r *response) send(contentType string, data []byte) error {
	r.Header().Set("Content-Type", contentType)
	_, err := r.Write(data)
	return err
}

func (r *response) sendJSON(v any) error {
	r.Header().Set("Content-Type", jsonType)
	return newEncoder(r).Encode(v)
}

// attach marks the answer as a file to save, which a browser never shows as a page of this site.
func (r *response) attach(contentType, name string) {
	r.Header().Set("Content-Type", contentType)
	r.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// sendObject sends a JSON object whose first member is too long to hold. write
// writes that member's value, and returns a struct or map of the others, of which there is at least one.
func (r *response) sendObject(name string, write func() (others any, err error)) error {
	if err := r.send(jsonType, []byte(`{"`+name+`":`)); err != nil {
		return err
	}
	others, err := write()
	if err != nil {
		return err
	}
	rest, err := json.Marshal(others)
	if err != nil {
		return err
	}
	rest[0] = ','
	_, err = r.Write(append(rest, '\n'))
	return err
}

// A jsonArray writes its elements as they come.
type jsonArray struct {
	w       io.Writer
	encoder *json.Encoder
	length  int
}

func newJSONArray(w io.Writer) *jsonArray { return &jsonArray{w: w, encoder: newEncoder(w)} }

func (a *jsonArray) add(v any) error {
	if err := a.addEncoded(nil); err != nil {
		return err
	}
	return a.encoder.Encode(v)
}

func (a *jsonArray) addEncoded(element []byte) error {
	mark := ","
	if a.length++; a.length == 1 {
		mark = "["
	}
	if _, err := io.WriteString(a.w, mark); err != nil {
		return err
	}
	_, err := a.w.Write(element)
	return err
}

func (a *jsonArray) close() error {
	mark := "]"
	if a.length == 0 {
		mark = "[]"
	}
	_, err := io.WriteString(a.w, mark)
	return err
}

// wantsJSON reports whether a request names JSON first among what it accepts.
func (c *call) wantsJSON() bool {
	return strings.HasPrefix(strings.ToLower(c.request.Header.Get("Accept")), jsonType)
}
