package model_test

import (
	"fmt"
	"log"

	"sealbook/model"
)

func ExampleDetector_Detect() {
	detector, err := model.Default()
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range detector.Detect("Call Anna Berg on +44 20 7946 0555") {
		fmt.Println(e.Type, e.Text)
	}
	// Output:
	// PERSON Anna Berg
	// PHONE_NUMBER +44 20 7946 0555
}
