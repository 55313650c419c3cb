package server

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkVerify sets a sealed file of 28 MB, as a plain body and as a form, beside the SDK.
func BenchmarkVerify(b *testing.B) {
	s := start(b, Config{})
	var file strings.Builder
	_, err := s.transfer(&file, "POST /v1/submit?name=t.csv", "email,amount\n"+strings.Repeat("ann@north.example,USD 10.00\n", 45_000))
	require.NoError(b, err)
	sealed := file.String()
	run := func(name string, verify func() error) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(sealed)))
			for b.Loop() {
				require.NoError(b, verify())
			}
		})
	}
	over := func(body string, changes ...change) func() error {
		return func() error {
			_, err := s.transfer(io.Discard, "POST /v1/verify", body, changes...)
			return err
		}
	}
	run("sdk", func() error {
		_, err := s.owner.Verify(b.Context(), strings.NewReader(sealed))
		return err
	})
	run("body", over(sealed))
	run("form", over("", form("file:t.sealed", sealed)))
}
