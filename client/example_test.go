package client_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"sealbook/client"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// submitted returns a client of a new home and a sealed file of its own.
func submitted(ctx context.Context) (c *client.Client, sealed *os.File, cleanUp func()) {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	c, err = client.New(ctx, client.Config{Home: filepath.Join(dir, "home")})
	check(err)
	dest := filepath.Join(dir, "orders.csv.sealed")
	_, err = c.Submit(ctx, document("orders.csv", "email,amount\nmara@fenwick.example,12.50\nomar@fenwick.example,80.00\n"), dest, trade)
	check(err)
	sealed, err = os.Open(dest)
	check(err)
	return c, sealed, func() {
		sealed.Close()
		c.Close()
		os.RemoveAll(dir)
	}
}

func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(dir)

	c, err := client.New(ctx, client.Config{Home: filepath.Join(dir, "home")})
	check(err)
	defer c.Close()

	doc := client.Document{Name: "order.json", Content: strings.NewReader(`{"email": "mara@fenwick.example", "price": 12.50}`)}
	dest := filepath.Join(dir, "order.json.sealed")
	submission, err := c.Submit(ctx, doc, dest, client.SubmitOptions{Parties: []client.Party{{Org: "haulco", Role: "carrier"}}})
	check(err)
	fmt.Println(submission.Types)

	sealed, err := os.Open(dest)
	check(err)
	defer sealed.Close()
	opening, err := c.Open(ctx, sealed, client.OpenOptions{Purpose: "check the order"})
	check(err)
	_, err = opening.WriteDocument(ctx, os.Stdout)
	check(err)
	// Output:
	// map[EMAIL_ADDRESS:1 MONEY:1]
	// {"email": "mara@fenwick.example", "price": 12.50}
}

func ExampleClient_Prove() {
	ctx := context.Background()
	c, sealed, cleanUp := submitted(ctx)
	defer cleanUp()

	proof, err := c.Prove(ctx, sealed, client.ProveOptions{Types: []string{"MONEY"}, Records: []int{2}})
	check(err)
	trust, err := c.Trust(ctx)
	check(err)

	// The verifier needs only the proof and the trust file.
	report, err := client.VerifyOffline(ctx, trust, bytes.NewReader(proof))
	check(err)
	fmt.Println(report.Submitter, "anchored", report.Values[0].Text)
	// Output: admin@org1 anchored 80.00
}

func ExampleClient_EraseRecords() {
	ctx := context.Background()
	c, sealed, cleanUp := submitted(ctx)
	defer cleanUp()

	_, err := c.EraseRecords(ctx, sealed, []int{1})
	check(err)
	opening, err := c.Open(ctx, sealed, client.OpenOptions{})
	check(err)
	for record, err := range opening.Records(ctx) {
		check(err)
		fmt.Print(record.Text())
	}
	fmt.Println("erased:", opening.Erased)
	// Output:
	// email,amount
	// omar@fenwick.example,80.00
	// erased: record 1
}

func ExampleClient_Events() {
	ctx := context.Background()
	c, _, cleanUp := submitted(ctx)
	defer cleanUp()

	// Store event.Checkpoint after handling an event, and pass it here after a restart.
	for event, err := range c.Events(ctx, client.Checkpoint{}) {
		check(err)
		fmt.Println(event.Kind, event.Actor, event.Records)
		break
	}
	// Output: anchor admin@org1 2
}
