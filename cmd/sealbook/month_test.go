package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/xuri/excelize/v2"

	"sealbook/network/localnet"
)

var monthRows = flag.Int("rows", 5000, "the rows of the table in TestAMonthOfWork")

// TestAMonthOfWork runs one script on both ledgers. With -v it shows the time of each part.
func TestAMonthOfWork(t *testing.T) {
	for _, ledger := range []string{"embedded", "fabric"} {
		t.Run(ledger, func(t *testing.T) {
			if ledger == "fabric" && !localnet.Installed() {
				t.Skip("Fabric's peer and orderer are not on PATH")
			}
			params := scripts(t, "testdata/month")
			setup := params.Setup
			params.Condition = func(name string) (bool, error) { return name == ledger, nil }
			params.Setup = func(env *testscript.Env) error {
				env.Setenv("ROWS", strconv.Itoa(*monthRows))
				if ledger == "fabric" {
					env.Defer(func() { stopNetworks(t, env.WorkDir, "home", "elsewhere") })
				}
				return errors.Join(setup(env), fillInbox(filepath.Join(env.WorkDir, "inbox")))
			}
			testscript.Run(t, params)
		})
	}
}

func stopNetworks(t *testing.T, work string, homes ...string) {
	for _, name := range homes {
		if _, err := os.Stat(filepath.Join(work, name, "local")); err == nil {
			output, err := exec.Command("sealbook", "--home", filepath.Join(work, name), "network", "down").CombinedOutput()
			assert.NoError(t, err, "%s", output)
		}
	}
}

// fillInbox adds a sample of each standard, a workbook, and a table that names Mara Quill in its second and last rows.
func fillInbox(dir string) error {
	var table strings.Builder
	table.WriteString("order number,date,customer,contact name,email,quantity,amount,iban\n")
	for row := 1; row <= *monthRows; row++ {
		contact := "Omar Haddad"
		if row == 2 || row == *monthRows {
			contact = "Mara Quill"
		}
		fmt.Fprintf(&table, "PO-%06d,2026-03-%02d,Fenwick Mills Ltd,%s,dock%[1]d@fenwick.example,%[4]d,%[1]d.50,DE89370400440532013000\n",
			row, row%28+1, contact, row%900+1)
	}
	book := excelize.NewFile()
	errs := []error{
		os.WriteFile(filepath.Join(dir, "orders.csv"), []byte(table.String()), 0o600),
		book.SetSheetRow("Sheet1", "A1", &[]any{"contact name", "amount"}),
		book.SetSheetRow("Sheet1", "A2", &[]any{"Ida Berg", 12.5}),
		book.SetSheetRow("Sheet1", "A3", &[]any{"Quill, Mara", 80}),
		book.SaveAs(filepath.Join(dir, "expenses.xlsx")),
	}
	for _, name := range []string{"ubl-invoice.xml", "edifact-invoic.edi", "x12-810.edi", "epcis-2.0.jsonld", "ledger-zh.csv"} {
		sample, err := os.ReadFile(filepath.Join("../../internal/document/testdata", name))
		errs = append(errs, err, os.WriteFile(filepath.Join(dir, name), sample, 0o600))
	}
	return errors.Join(errs...)
}
