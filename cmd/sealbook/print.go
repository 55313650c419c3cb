package main

import (
	"encoding/json"
	"os"
)

// printJSON writes v to stdout as one line.
func printJSON(v any) error {
	enc := json.NewEncoder(os.Stdout)
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}
