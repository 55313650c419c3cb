// Command gen writes the kernels' amd64 assembly. Each loop is described once,
// against the operations of an isa, and emitted for AVX2 and for AVX-512.
package main

import (
	"log"
	"os"

	"github.com/mmcloughlin/avo/build"
)

func main() {
	// avo reads the kernels' structs from their package, in the main module.
	if err := os.Chdir(".."); err != nil {
		log.Fatal(err)
	}
	os.Args = []string{"gen", "-out", "loops_amd64.s", "-stubs", "loops_amd64.go", "-pkg", "kernel"}
	build.Package(".")
	for _, s := range []isa{avx2, avx512} {
		s.tile()
		s.tileInt8()
		s.copyPanel()
		s.peak()
		s.arithmetic()
		s.reductions()
		s.activations()
		s.lstm()
		s.normBackward()
		s.adam()
		s.dropoutMask()
		s.quantization()
	}
	avx2.transpose()
	build.Generate()
}
