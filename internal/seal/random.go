package seal

import "crypto/rand"

// Random returns n bytes that are fit for a seed, a salt or an id.
func Random(n int) []byte {
	b := make([]byte, n)
	rand.Read(b)
	return b
}
