package server

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"os"
	"path"
	"strconv"
	"strings"

	"sealbook/client"
)

const maxKeyBytes = 255

func (s *Server) submit(c *call) error {
	opts, err := c.sharing()
	if err != nil {
		return err
	}
	key := c.request.Header.Get("Idempotency-Key")
	if len(key) > maxKeyBytes {
		return badRequest("an Idempotency-Key has at most %d bytes", maxKeyBytes)
	}
	keyless := key == ""
	if keyless {
		key = rand.Text()
	}
	dest, err := s.outbox.destination(c.client.Identity(), key)
	if err != nil {
		return err
	}
	if err := s.correct(c, &opts); err != nil {
		return err
	}
	doc, err := c.document()
	if err != nil {
		return err
	}

	// A document that has arrived whole is finished even if its sender has gone.
	submission, err := c.client.Submit(context.WithoutCancel(c.context()), doc, dest, opts)
	if errors.Is(err, client.ErrExists) {
		return refuse(http.StatusConflict, "key_reused", "this Idempotency-Key was used for another document or other options, or its document was erased")
	} else if errors.As(err, new(*client.IncompleteError)) {
		c.Header().Set("Idempotency-Key", key) // the one by which it can be finished
	}
	if err != nil {
		return err
	}
	if keyless {
		defer os.Remove(dest) // no one can ask for it again
	}
	if !submission.Repeated {
		s.metrics.documents.Inc()
		s.metrics.records.Add(float64(submission.Records))
		s.metrics.entities.Add(float64(submission.Entities))
	}
	return sendSealed(c, submission, dest, path.Base(strings.ReplaceAll(doc.Name, `\`, "/"))+".sealed")
}

// sendSealed sends the sealed file as it is or, to a client that asks for JSON, within the description of the submission.
func sendSealed(c *call, submission *client.Submission, path, name string) error {
	sealed, err := os.Open(path)
	if err != nil {
		return err
	}
	defer sealed.Close()
	c.Header().Set("Sealbook-Document", submission.Document.String())
	c.Header().Set("Sealbook-Records", strconv.Itoa(submission.Records))
	c.Header().Set("Sealbook-Entities", strconv.Itoa(submission.Entities))
	c.Header().Set("Sealbook-Repeated", strconv.FormatBool(submission.Repeated))
	if !c.wantsJSON() {
		c.attach(binaryType, name)
		_, err := io.Copy(c, sealed)
		return err
	}
	return c.sendObject("sealed", func() (any, error) {
		encoder := base64.NewEncoder(base64.StdEncoding, c)
		_, opening := io.WriteString(c, `"`)
		_, copying := io.Copy(encoder, sealed)
		padding := encoder.Close()
		_, closing := io.WriteString(c, `"`)
		return submission, errors.Join(opening, copying, padding, closing)
	})
}

func preview(c *call) error {
	opts, err := c.sharing()
	if err != nil {
		return err
	}
	views, err := c.client.Preview(c.context(), opts)
	if err != nil {
		return err
	}
	for org, types := range views {
		views[org] = orEmpty(types)
	}
	return c.sendJSON(map[string]any{"views": views})
}

// orEmpty keeps a list from being null in JSON.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
