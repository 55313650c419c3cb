package server

import (
	"cmp"
	"io"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"sealbook/client"
)

// input is what a member route is given. A file is the whole body, with the
// options in the query, or a part of a form, with the options in either.
type input struct {
	request *http.Request
	body    *body
	allowed []string // the route's options

	options url.Values
	// isForm says that the body has been read into options and uploads.
	isForm     bool
	fieldBytes int
	uploads    []upload
	spool      spool
}

// An upload is a file that has been received whole.
type upload struct {
	field, name, contentType string
	content                  *io.SectionReader
}

// parse reads the query. It leaves a form to [input.readForm].
func (in *input) parse() (err error) {
	if in.options, err = url.ParseQuery(in.request.URL.RawQuery); err != nil {
		return badRequest("the query is malformed")
	}
	if encoding := in.request.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		return refuse(http.StatusUnsupportedMediaType, "bad_request", "send the body without a Content-Encoding")
	}
	return in.checkOptions()
}

// repeatable lists the options of which every value counts.
var repeatable = []string{"party", "type", "record"}

// checkOptions refuses what would otherwise be passed over in silence.
func (in *input) checkOptions() error {
	for name, values := range in.options {
		if !slices.Contains(in.allowed, name) {
			return badRequest("there is no option %.40q; this route takes %s", name, cmp.Or(strings.Join(in.allowed, ", "), "none"))
		}
		if !slices.Contains(repeatable, name) && slices.ContainsFunc(values, func(v string) bool { return v != values[0] }) {
			return badRequest("%s is given twice, with different values", name)
		}
	}
	return nil
}

func (in *input) receive(u upload, content io.Reader, glance func(io.Reader)) (err error) {
	u.content, err = in.spool.add(content, glance)
	in.uploads = append(in.uploads, u)
	return err
}

// files returns the uploads of a form's field. A plain body is the one "file".
func (in *input) files(field string) (files []upload, err error) {
	if !in.isForm && in.uploads == nil && field == "file" {
		if err := in.receive(upload{field: field, contentType: in.request.Header.Get("Content-Type")}, in.body, nil); err != nil {
			return nil, err
		}
	}
	for _, u := range in.uploads {
		if u.field == field {
			u.content = io.NewSectionReader(u.content, 0, u.content.Size())
			files = append(files, u)
		}
	}
	return files, nil
}

// file returns the request's file, whole, from its start each time.
func (in *input) file() (upload, error) {
	files, err := in.files("file")
	if err != nil {
		return upload{}, err
	}
	if len(files) != 1 {
		return upload{}, badRequest(`the form must have one part named "file", and has %d`, len(files))
	}
	return files[0], nil
}

// stream returns the request's file for one reading, straight from the connection if it is still there.
func (in *input) stream() (io.Reader, error) {
	if !in.isForm && in.uploads == nil {
		return in.body, nil
	}
	f, err := in.file()
	return f.content, err
}

// extensions lets a media type say what a file's name would. text/plain is
// left out, as many clients send it for whatever they do not know.
var extensions = map[string]string{
	"text/csv": ".csv", "text/tab-separated-values": ".tsv", "application/json": ".json", "application/ld+json": ".json",
	"application/jsonl": ".jsonl", "application/x-ndjson": ".jsonl", "application/xml": ".xml", "text/xml": ".xml",
}

// document returns the request's file as a document to read once.
func (in *input) document() (client.Document, error) {
	content, err := in.stream()
	if err != nil {
		return client.Document{}, err
	}
	u := upload{contentType: in.request.Header.Get("Content-Type")}
	if in.isForm {
		u, _ = in.file() // stream has found it
	}
	mediaType, _, _ := mime.ParseMediaType(u.contentType)
	return client.Document{
		Name:    cmp.Or(in.options.Get("name"), u.name, "document"+extensions[mediaType]),
		Content: content, Format: in.options.Get("format"), Encoding: in.options.Get("encoding"),
	}, nil
}

// wholeDocument is for a route that answers as it reads. The upload ends before the
// answer begins: most clients do not read while they send, and both sides would wait.
func (in *input) wholeDocument() (client.Document, error) {
	if _, err := in.file(); err != nil {
		return client.Document{}, err
	}
	return in.document()
}
