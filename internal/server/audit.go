package server

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"time"

	"sealbook/client"
	"sealbook/internal/report"
)

func verify(c *call) error {
	result, err := verifyRequest(c)
	if err != nil {
		return err
	}
	result.Parties = orEmpty(result.Parties)
	return c.sendJSON(struct {
		Verified bool `json:"verified"`
		*client.Report
	}{true, result})
}

// verifyRequest checks a form's large file as it arrives, by the options that came
// before it. That leaves no trace, so the verdict is dropped if a later part asks for another check.
func verifyRequest(c *call) (*client.Report, error) {
	var early *report.Verdict
	var earlyTrust []string
	err := c.readForm(func(file io.Reader) {
		if check, err := verifier(c); err == nil && c.body.mayBeLarge() {
			early, earlyTrust = new(report.Verdict), c.options["trust"]
			early.Report, early.Err = check(file)
		}
	})
	if err != nil {
		return nil, err
	}
	if early != nil && len(c.uploads) == 1 && !c.options.Has("original") && slices.Equal(earlyTrust, c.options["trust"]) {
		return early.Report, early.Err
	}
	return verifyReceived(c)
}

func verifyReceived(c *call) (*client.Report, error) {
	originals, err := c.files("original")
	switch {
	case err != nil:
		return nil, err
	case c.options.Has("original") || len(originals) > 1 || len(originals) == 1 && c.options.Has("trust"):
		return nil, badRequest("the original is one file of a form, and cannot be compared offline")
	case len(originals) == 1:
		sealed, err := c.file()
		if err != nil {
			return nil, err
		}
		return c.client.VerifyOriginal(c.context(), sealed.content, originals[0].content)
	}
	check, err := verifier(c)
	if err != nil {
		return nil, err
	}
	file, err := c.stream()
	if err != nil {
		return nil, err
	}
	return check(file)
}

// verifier returns the check against the request's trust file, if it brings one, and else against the ledger.
func verifier(c *call) (func(io.Reader) (*client.Report, error), error) {
	if !c.options.Has("trust") {
		return func(file io.Reader) (*client.Report, error) { return c.client.Verify(c.context(), file) }, nil
	}
	trust, err := client.ParseTrust([]byte(c.options.Get("trust")))
	if err != nil {
		return nil, badRequest("%v", err)
	}
	return func(file io.Reader) (*client.Report, error) { return client.VerifyOffline(c.context(), trust, file) }, nil
}

func verifyReport(c *call) error {
	format, origin, err := startReport(c, "verification")
	if err != nil {
		return err
	}
	check, err := verifier(c)
	if err != nil {
		return err
	}
	files, err := c.files("file")
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return badRequest(`the form has no part named "file"`)
	}
	verdicts := make([]report.Verdict, len(files))
	for i, f := range files {
		v := &verdicts[i]
		v.File = cmp.Or(f.name, "the file")
		if v.Report, v.Err = check(f.content); v.Outcome() == report.NotChecked {
			return v.Err
		}
	}
	return report.Verdicts(c, format, origin, verdicts)
}

func startReport(c *call, name string) (report.Format, report.Origin, error) {
	format, err := report.FormatOf("." + cmp.Or(c.options.Get("format"), "html"))
	if err != nil {
		return "", report.Origin{}, badRequest("format must be html or csv")
	}
	c.attach("text/"+string(format)+"; charset=utf-8", name+"."+string(format))
	return format, report.Origin{By: c.client.Identity(), Time: time.Now()}, nil
}

func trust(c *call) error {
	t, err := c.client.Trust(c.context())
	if err != nil {
		return err
	}
	return c.sendJSON(t)
}

func logQuery(c *call) (q client.LogQuery, err error) {
	q = client.LogQuery{Kind: c.options.Get("kind"), Owner: c.options.Get("owner"), Reader: c.options.Get("reader"), Cursor: c.options.Get("cursor")}
	if document := c.options.Get("document"); document != "" {
		var ok bool
		if q.Document.Owner, q.Document.ID, ok = strings.Cut(document, "/"); !ok {
			return q, badRequest("a document is OWNER/ID")
		}
	}
	q.Limit, err = c.limit()
	return q, err
}

func logPage(c *call) error {
	query, err := logQuery(c)
	if err != nil {
		return err
	}
	page, err := c.client.Log(c.context(), query)
	if err != nil {
		return err
	}
	page.Entries = orEmpty(page.Entries)
	return c.sendJSON(page)
}

func logReport(c *call) error {
	query, err := logQuery(c)
	if err != nil {
		return err
	}
	format, origin, err := startReport(c, "log")
	if err != nil {
		return err
	}
	return report.Log(c, format, origin, query, c.client.WholeLog(c.context(), query))
}
