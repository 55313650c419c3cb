package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"sealbook/client"
	"sealbook/internal/entity"
	"sealbook/network/home"
)

const demoInvoice = `Invoice INV-2026-04817 of 12 March 2026
From: 宁波海通精密机械有限公司, 浙江省宁波市北仑区春晓大道188号
To: Northgate Pumps Ltd, 42 Foundry Lane, Leeds LS9 6QT
Contact: Oliver Hartley, +44 113 496 0123
Impellers, 1,200 pcs in container MSKU4172636. Total due: USD 22,200.00
Please pay to IBAN DE89 3704 0044 0532 0130 00.
`

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Show what a supplier, a carrier, a bank and an auditor see of one invoice",
		Long:  "Play a supplier, a carrier, a bank, an auditor and a stranger on one invoice, in a temporary home that is removed afterwards.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := os.MkdirTemp("", "sealbook-demo-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(dir)
			d := &demo{ctx: cmd.Context(), dir: dir, app: *a}
			d.app.home = filepath.Join(dir, "home")
			return d.play()
		},
	}
}

type demo struct {
	ctx    context.Context
	app    app
	dir    string
	sealed []byte
}

func (d *demo) play() error {
	scenes := []struct {
		org, title string
		act        func(*client.Client, io.Writer) error
	}{
		{"supplier", "The supplier seals an invoice and anchors its hashes", d.submit},
		{"carrier", "The carrier opens it, and sees no price or account", d.open},
		{"bank", "The bank opens it, and sees no person or address", d.open},
		{"auditor", "The auditor opens it, and gets the original", d.open},
		{"stranger", "Another member of the ledger tries", d.open},
		{"bank", "The bank proves the amount, and anyone with the trust file checks that offline", d.prove},
		{"auditor", "The auditor reads the log", d.log},
	}
	h, err := home.Open(d.app.home)
	if err != nil {
		return err
	}
	for _, scene := range scenes {
		d.app.as = "admin@" + scene.org
		if _, err := h.AddIdentity(d.app.as, nil); err != nil {
			return err
		}
		c, err := d.app.client(d.ctx)
		if err != nil {
			return err
		}
		var shown strings.Builder
		if err := errors.Join(scene.act(c, &shown), c.Close()); err != nil {
			return err
		}
		step := map[string]string{"as": d.app.as, "step": scene.title, "shown": shown.String()}
		if err := d.app.report(step, "== %s\n\n%s\n", scene.title, &shown); err != nil {
			return err
		}
	}
	return nil
}

func (d *demo) submit(c *client.Client, w io.Writer) error {
	dest := filepath.Join(d.dir, "invoice.txt.sealed")
	parties := []client.Party{{Org: "carrier", Role: "carrier"}, {Org: "bank", Role: "bank"}, {Org: "auditor", Role: "auditor"}}
	s, err := c.Submit(d.ctx, client.Document{Name: "invoice.txt", Content: strings.NewReader(demoInvoice)}, dest, client.SubmitOptions{Parties: parties})
	if err != nil {
		return err
	}
	fmt.Fprint(w, demoInvoice, "\n", submissionRows(s))
	d.sealed, err = os.ReadFile(dest)
	return err
}

func (d *demo) open(c *client.Client, w io.Writer) error {
	o, err := c.Open(d.ctx, bytes.NewReader(d.sealed), client.OpenOptions{})
	if errors.Is(err, client.ErrDenied) {
		_, err = fmt.Fprint(w, row("refused", "%v", err))
		return err
	}
	if err != nil {
		return err
	}
	return new(app).writeOpened(d.ctx, w, o)
}

func (d *demo) prove(c *client.Client, w io.Writer) error {
	proof, err := c.Prove(d.ctx, bytes.NewReader(d.sealed), client.ProveOptions{Types: []string{entity.Money}})
	if err != nil {
		return err
	}
	trust, err := c.Trust(d.ctx)
	if err != nil {
		return err
	}
	report, err := client.VerifyOffline(d.ctx, trust, bytes.NewReader(proof))
	if err != nil {
		return err
	}
	return writeReport(w, "invoice.proof", report)
}

func (d *demo) log(c *client.Client, w io.Writer) error {
	return new(app).writeLog(w, c.WholeLog(d.ctx, client.LogQuery{}))
}
