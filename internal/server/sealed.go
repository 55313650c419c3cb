package server

import (
	"strconv"
	"strings"

	"sealbook/client"
)

// An openedRecord is what a reader may see of a record. Text and Parts come with the body.
type openedRecord struct {
	Record   int            `json:"record"`
	Entities []client.Value `json:"entities"`
	Sealed   int            `json:"sealed"`
	Text     string         `json:"text,omitempty"`
	Parts    []client.Part  `json:"parts,omitempty"`
}

// open sends the document itself, or its records as JSON to a client that asks for that or may not see the body.
func open(c *call) error {
	limit, err := c.limit()
	if err != nil {
		return err
	}
	sealed, err := c.file()
	if err != nil {
		return err
	}
	o, err := c.client.Open(c.context(), sealed.content, client.OpenOptions{Purpose: c.options.Get("purpose"), Types: c.list("type")})
	if err != nil {
		return err
	}
	c.Header().Set("Sealbook-Document", o.Document.String())
	c.Header().Set("Sealbook-Grant", o.Grant)
	c.Header().Set("Sealbook-Erased", strconv.Itoa(o.Erased.Count()))
	if c.wantsJSON() || limit > 0 || !o.HasBody() {
		return sendRecords(c, o, limit)
	}
	name, ok := strings.CutSuffix(sealed.name, ".sealed")
	if !ok {
		name = "document"
	}
	c.attach(binaryType, name)
	_, err = o.WriteDocument(c.context(), c)
	return err
}

func sendRecords(c *call, o *client.Opening, limit int) error {
	return c.sendObject("records", func() (any, error) {
		records, truncated, seen := newJSONArray(c), false, 0
		for r, err := range o.Records(c.context()) {
			if err != nil {
				return nil, err
			}
			seen += min(r.Number, 1) // a table's header does not count
			if truncated = limit > 0 && seen > limit; truncated {
				break
			}
			if values := r.Values(); r.Number > 0 || len(values) > 0 || o.HasBody() {
				if err := records.add(openedRecord{r.Number, values, r.Sealed(), r.Text(), r.Parts()}); err != nil {
					return nil, err
				}
			}
		}
		return struct {
			*client.Opening
			Truncated bool `json:"truncated"`
		}{o, truncated}, records.close()
	})
}

func prove(c *call) error {
	records, err := c.numbers("record")
	if err != nil {
		return err
	}
	sealed, err := c.file()
	if err != nil {
		return err
	}
	proof, err := c.client.Prove(c.context(), sealed.content, client.ProveOptions{Types: c.list("type"), Records: records, Purpose: c.options.Get("purpose")})
	if err != nil {
		return err
	}
	c.attach(binaryType, "document.proof")
	_, err = c.Write(proof)
	return err
}

func find(c *call) error {
	sealed, err := c.file()
	if err != nil {
		return err
	}
	found, err := c.client.Find(c.context(), sealed.content, c.options.Get("text"))
	if err != nil {
		return err
	}
	return c.sendJSON(map[string]any{"matches": orEmpty(found)})
}

func erase(c *call) error {
	records, err := c.numbers("record")
	if err != nil {
		return err
	}
	sealed, err := c.stream()
	if err != nil {
		return err
	}
	var erasure *client.Erasure
	if c.options.Has("record") {
		erasure, err = c.client.EraseRecords(c.context(), sealed, records)
	} else {
		erasure, err = c.client.Erase(c.context(), sealed)
	}
	if err != nil {
		return err
	}
	erasure.Erased = orEmpty(erasure.Erased)
	return c.sendJSON(erasure)
}
