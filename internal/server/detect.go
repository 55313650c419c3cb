package server

import (
	"bytes"

	"sealbook/client"
	"sealbook/internal/jsonappend"
	"sealbook/model"
)

func detect(c *call) error {
	limit, err := c.limit()
	if err != nil {
		return err
	}
	withFields, err := c.flag("fields")
	if err != nil {
		return err
	}
	doc, err := c.wholeDocument()
	if err != nil {
		return err
	}
	return c.sendObject("records", func() (any, error) {
		records, truncated := newJSONArray(c), false
		var line []byte
		for d, err := range c.client.Detect(c.context(), doc) {
			if err != nil {
				return nil, err
			}
			if truncated = limit > 0 && d.Record > limit; truncated {
				break
			}
			if d.Record > 0 || len(d.Fields) > 0 {
				line = appendDetected(line[:0], d, withFields)
				if err := records.addEncoded(line); err != nil {
					return nil, err
				}
			}
		}
		return map[string]bool{"truncated": truncated}, records.close()
	})
}

func redact(c *call) error {
	doc, err := c.wholeDocument()
	if err != nil {
		return err
	}
	c.attach(binaryType, "redacted")
	return c.client.Redact(c.context(), doc, c)
}

func appendDetected(b []byte, d client.Detected, withFields bool) []byte {
	b = append(jsonappend.Int(b, `{"record":`, d.Record), `,"entities":[`...)
	for _, e := range model.InCodePoints(d.Fields, d.Entities) {
		b = append(jsonappend.Int(jsonappend.Entity(b, e), `,"field":`, e.Field), "},"...)
	}
	if withFields {
		b = append(closeList(b), `,"fields":[`...)
		for _, f := range d.Fields {
			b = jsonappend.Text(b, `{"path":`, f.Path)
			b = jsonappend.Text(b, `,"label":`, f.Label)
			b = append(jsonappend.Text(b, `,"text":`, f.Text), "},"...)
		}
	}
	return append(closeList(b), "}\n"...)
}

func closeList(b []byte) []byte { return append(bytes.TrimSuffix(b, []byte(",")), ']') }
