// Package presidio answers the requests of Microsoft Presidio's analyzer and
// anonymizer services, in their JSON. All offsets count code points.
package presidio

import (
	"encoding/json"
	"fmt"
	"strings"
)

// A RequestError says what is wrong with a request, in Presidio's words where
// it has some. It never quotes the request's text.
type RequestError string

func (e RequestError) Error() string { return string(e) }

func faultf(format string, args ...any) error { return RequestError(fmt.Sprintf(format, args...)) }

const errNoRecognizer RequestError = "No matching recognizers were found to serve the request."

// CheckLanguage refuses a language that the detector cannot read, since an
// empty answer would pass for a clean text. The detector needs no telling which of its two a text is in.
func CheckLanguage(tag string) error {
	if language := baseLanguage(tag); language != "en" && language != "zh" {
		return errNoRecognizer
	}
	return nil
}

func baseLanguage(tag string) string {
	language, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(tag), "_", "-"), "-")
	return language
}

// Texts is one text or a list of them.
type Texts struct {
	Values []string
	IsList bool
}

// UnmarshalJSON implements [json.Unmarshaler].
func (t *Texts) UnmarshalJSON(data []byte) error {
	if t.IsList = data[0] == '['; t.IsList {
		return json.Unmarshal(data, &t.Values)
	}
	t.Values = make([]string, 1)
	return json.Unmarshal(data, &t.Values[0])
}

func (t Texts) empty() bool { return len(t.Values) == 0 || !t.IsList && t.Values[0] == "" }

// A Flag is a boolean that may also be written 0 or 1, as Presidio's clients do.
type Flag bool

// UnmarshalJSON implements [json.Unmarshaler].
func (f *Flag) UnmarshalJSON(data []byte) error {
	if text := string(data); text == "0" || text == "1" {
		*f = text == "1"
		return nil
	}
	return json.Unmarshal(data, (*bool)(f))
}
