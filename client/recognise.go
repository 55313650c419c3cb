package client

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"sealbook/model"
)

// fingerprint starts the salted hash by which a repeated submission is known.
// The caller adds the content. It stays in the owner's home.
func (c *Client) fingerprint(salt []byte, doc Document, opts SubmitOptions, detector *model.Detector) hash.Hash {
	parties := make([]string, len(opts.Parties))
	for i, p := range opts.Parties {
		parties[i] = p.Org + "=" + p.Role
	}
	slices.Sort(parties)
	h := hmac.New(sha256.New, salt)
	fmt.Fprintf(h, "%q %q %t %q %q %q %t %q\n", c.Org(), strings.Join(parties, ","), opts.ShareBody,
		doc.Format, doc.Encoding, detector.ID(), opts.Find != nil, opts.FindID)
	return h
}

// recognise returns the earlier submission whose sealed file is at the
// destination, provided that it is of this very content with these options, and intact.
func (c *Client) recognise(ctx context.Context, j *job, doc Document, opts SubmitOptions) (*Submission, error) {
	exists := errorf(ErrExists, "%s exists and was not sealed from this content with these options; move it or choose another destination", j.dest)
	earlier, err := j.retired()
	if err != nil {
		return nil, exists
	}
	detector, err := c.detector()
	if err != nil {
		return nil, err
	}
	fingerprint := c.fingerprint(earlier.Salt, doc, opts, detector)
	if _, err := io.Copy(fingerprint, doc.Content); err != nil {
		return nil, err
	}
	if !hmac.Equal(fingerprint.Sum(nil), earlier.Fingerprint) {
		return nil, exists
	}
	sealed, err := os.Open(j.dest)
	if err != nil {
		return nil, err
	}
	defer sealed.Close()
	if _, err := c.check(ctx, sealed); err != nil {
		return nil, fmt.Errorf("it was sealed before, as %s, which is %w", j.dest, err)
	}
	earlier.Submission.Repeated = true
	return &earlier.Submission, nil
}

// observe copies what is read from r to w. A file stays one that can tell its
// size, by which the parser refuses an oversized one at once.
func observe(r io.Reader, w io.Writer) io.Reader {
	tee := io.TeeReader(r, w)
	if f, ok := r.(fs.File); ok {
		return observedFile{f, tee}
	}
	return tee
}

type observedFile struct {
	fs.File
	tee io.Reader
}

func (f observedFile) Read(p []byte) (int, error) { return f.tee.Read(p) }
