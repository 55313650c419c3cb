package model

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"io"
	"strings"
)

// backgroundFile is generated English and Chinese text, which "go run ./scripts/weights -background" writes.
//
//go:embed background.txt.gz
var backgroundFile []byte

func backgroundTexts() ([]string, error) {
	r, err := gzip.NewReader(bytes.NewReader(backgroundFile))
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(r)
	return strings.Split(string(text), "\f"), err
}
