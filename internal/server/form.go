package server

import (
	"bufio"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"slices"
)

const (
	// maxFormParts bounds the files and fields of one form.
	maxFormParts = 1000
	// readAheadBytes saves system calls: the reader of a form asks for 4 KiB at a time.
	readAheadBytes = 256 << 10
)

var errForm = badRequest("the multipart form is malformed")

// readForm reads the body to its end if it is a form. No work that leaves a trace
// may begin before, since a field that names the parties may come after the file.
// Other work may: glance, unless it is nil, is shown the form's first upload as it arrives.
func (in *input) readForm(glance func(file io.Reader)) error {
	mediaType, params, _ := mime.ParseMediaType(in.request.Header.Get("Content-Type"))
	if in.isForm = mediaType == "multipart/form-data"; !in.isForm {
		return nil
	}
	form := multipart.NewReader(bufio.NewReaderSize(in.body, readAheadBytes), params["boundary"])
	for range maxFormParts + 1 {
		part, err := form.NextPart()
		if err == io.EOF {
			return in.checkOptions()
		} else if err != nil {
			return errForm
		}
		if err := in.readPart(part, glance); errors.Is(err, io.ErrUnexpectedEOF) {
			return errForm
		} else if err != nil {
			return err
		}
	}
	return badRequest("the form has more than the limit of %d parts", maxFormParts)
}

func (in *input) readPart(part *multipart.Part, glance func(io.Reader)) error {
	field := part.FormName()
	if field == "file" || field == "original" && slices.Contains(in.allowed, field) {
		if field != "file" || len(in.uploads) > 0 {
			glance = nil
		}
		return in.receive(upload{field: field, name: part.FileName(), contentType: part.Header.Get("Content-Type")}, part, glance)
	}
	value, err := readHeld(part)
	if in.fieldBytes += len(value); in.fieldBytes > maxHeldBytes {
		return tooLarge(maxHeldBytes)
	}
	in.options.Add(field, string(value))
	return err
}
