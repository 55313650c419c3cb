package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
)

// writeBackground writes the ordinary text that teach contrasts a user's examples
// with. It is all generated, since it ships as it is. A form feed ends each text.
func (m *material) writeBackground(path string) error {
	const textsInEachLanguage = 700
	w := &writer{m.grammar, m.chinese, rand.New(rand.NewPCG(2, 2))}
	var file bytes.Buffer
	zipped := gzip.NewWriter(&file)
	for range textsInEachLanguage {
		fmt.Fprint(zipped, w.expand("en.text").example().Text, "\f")
		fmt.Fprint(zipped, w.replaceWords(w.expand("zh.text"), 0.3).example().Text, "\f")
	}
	return errors.Join(zipped.Close(), os.WriteFile(path, file.Bytes(), 0o644))
}
