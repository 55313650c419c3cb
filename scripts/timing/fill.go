package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"sealbook/client"
)

// fillerRows makes a ledger of a million records one of two thousand documents.
const fillerRows = 500

// fill takes the ledger from one number of records to another, in tables with three entities a row.
func (b *bench) fill(ctx context.Context, from, to int) error {
	c, err := client.New(ctx, client.Config{Home: b.home()})
	if err != nil {
		return err
	}
	defer c.Close()
	table := "email,date,amount\n" + strings.Repeat("dock@fenwick.example,2026-03-12,12.50\n", fillerRows)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(64)
	for ; from < to; from += fillerRows {
		dest := filepath.Join(b.dir, fmt.Sprint(from, ".sealed"))
		group.Go(func() error {
			if _, err := c.Submit(ctx, client.Document{Name: "filler.csv", Content: strings.NewReader(table)}, dest, client.SubmitOptions{}); err != nil {
				return err
			}
			return os.Remove(dest)
		})
	}
	return group.Wait()
}
