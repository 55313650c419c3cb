package server

import (
	"encoding/json"
	"errors"
	"net/http"

	"sealbook/internal/server/presidio"
)

func (s *Server) analyze(c *call) error {
	var req presidio.AnalyzeRequest
	if err := c.readJSON(&req); err != nil {
		return err
	}
	results, err := presidio.Analyze(s.detector, &req)
	switch {
	case err != nil:
		return badRequest("%v", err)
	case req.Text.IsList:
		return c.sendJSON(results)
	}
	return c.sendJSON(results[0])
}

func rewriting[Request any](rewrite func(*Request) (*presidio.Rewrite, error)) func(*call) error {
	return func(c *call) error {
		var req Request
		if err := c.readJSON(&req); err != nil {
			return err
		}
		result, err := rewrite(&req)
		if err != nil {
			return refuse(http.StatusUnprocessableEntity, "bad_request", "%v", err)
		}
		return c.sendJSON(result)
	}
}

func listing(names []string) func(*call) error {
	return func(c *call) error {
		if language := c.request.URL.Query().Get("language"); language != "" {
			if err := presidio.CheckLanguage(language); err != nil {
				return badRequest("%v", err)
			}
		}
		return c.sendJSON(names)
	}
}

// readJSON passes on none of the decoder's messages, which can quote the body.
func (c *call) readJSON(v any) error {
	data, err := c.body.all()
	if err != nil {
		return err
	}
	err = json.Unmarshal(data, v)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return badRequest("Invalid request json: %s has the wrong type", wrong.Field)
	} else if err != nil {
		return badRequest("Invalid request json")
	}
	return nil
}
