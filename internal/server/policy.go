package server

import (
	"bytes"
	"encoding/json"

	"sealbook/client"
)

func policy(c *call) error {
	p, err := c.client.Policy(c.context(), c.options.Get("owner"))
	if err != nil {
		return err
	}
	return c.sendJSON(p)
}

// setPolicy takes Cedar text, or the JSON that policy gives. No Cedar policy starts with a brace.
func setPolicy(c *call) error {
	content, err := c.stream()
	if err != nil {
		return err
	}
	text, err := readHeld(content)
	if err != nil {
		return err
	}
	given := client.Policy{Text: string(text)}
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		if given.Text = ""; json.Unmarshal(text, &given) != nil {
			return badRequest(`the body is neither Cedar nor JSON of the form {"text": POLICY}`)
		}
	}
	if given.Text == "" {
		return badRequest("the policy is empty")
	}
	p, err := c.client.SetPolicy(c.context(), given.Text)
	if err != nil {
		return err
	}
	return c.sendJSON(p)
}

func tryPolicy(c *call) error {
	sealed, err := c.stream()
	if err != nil {
		return err
	}
	trial := client.Trial{Policy: c.options.Get("policy"), Reader: c.options.Get("reader"), Purpose: c.options.Get("purpose")}
	types, err := c.client.TryPolicy(c.context(), sealed, trial)
	if err != nil {
		return err
	}
	return c.sendJSON(map[string]any{"types": orEmpty(types)})
}

func revoke(c *call) error {
	grant := c.request.PathValue("grant")
	if err := c.client.Revoke(c.context(), grant); err != nil {
		return err
	}
	return c.sendJSON(map[string]string{"revoked": grant})
}
