package document

import (
	"strconv"
	"strings"
)

// maxPathBytes keeps a deep document's paths from outgrowing the document.
const maxPathBytes = 320

// keyMark ends the path of a name that is itself a field.
const keyMark = "#key"

// A path is the way from the root of a JSON or XML document to the parser's place.
type path []byte

func (p path) index(i int) path {
	return append(strconv.AppendInt(append(p, '['), int64(i), 10), ']')
}

// position stands for a name that may itself be data.
func (p path) position(i int) path {
	return append(strconv.AppendInt(append(p, '{'), int64(i), 10), '}')
}

// name gives the path of the nth field. A long one loses its middle to n, which
// keeps it unique.
func (p path) name(n int) string {
	if len(p) <= maxPathBytes {
		return string(p)
	}
	const kept = maxPathBytes / 4
	return strings.ToValidUTF8(string(p[:kept])+"…"+strconv.Itoa(n)+"…"+string(p[len(p)-kept:]), "")
}
